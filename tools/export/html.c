/* The HTML report: the page in report/, with the profile as JSON in place of its marker. The JSON
 * is written a row at a time, so that it is never in memory as a whole. */
#include "export/html.h"

#include "annotate/annotation.h"
#include "display/notes.h"
#include "export/export.h"
#include "query/query.h"
#include "query/short_names.h"
#include "query/stacks.h"

#include <stdlib.h>
#include <string.h>

extern const char report_page[];

static const char data_marker[] = "@DATA@";
static const int64_t max_script_integer = (INT64_C(1) << 53) - 1;

struct page {
  FILE *stream;
  struct profile *profile;
  struct annotation annotation;
  struct short_names names;
  bool is_compared;
  bool list_is_empty;
};

/* Without a `<`, no text can end the script element or open a comment in it. */
void html_write_json(FILE *stream, json_object *value) { json_emit(stream, value, "<"); }

static void write_member(struct page *page, const char *key, json_object *value) {
  fprintf(page->stream, ",\n\"%s\":", key);
  html_write_json(page->stream, value);
}

static void open_list(struct page *page, const char *key) {
  fprintf(page->stream, ",\n\"%s\":[", key);
  page->list_is_empty = true;
}

static void write_item(struct page *page, json_object *value) {
  fputs(page->list_is_empty ? "\n" : ",\n", page->stream);
  page->list_is_empty = false;
  html_write_json(page->stream, value);
}

static void close_list(struct page *page) { fputc(']', page->stream); }

/* A script would round a larger integer, so that goes as a string. */
static json_object *exact_number(struct number number) {
  if (number.type == NUMBER_INTEGER &&
      (number.integer > max_script_integer || number.integer < -max_script_integer))
    return json_text(number_text(number).text);
  return json_number(number);
}

static json_object *exact(int64_t value) { return exact_number(number_integer(value)); }

static json_object *tuple(size_t count, json_object *const *items) {
  json_object *array = json_object_new_array_ext((int)count);
  for (size_t i = 0; i < count; i++)
    json_append(array, items[i]);
  return array;
}

static json_object *file_index(const struct page *page, const struct record *record) {
  if (!record || !record->file)
    return NULL;
  return exact((int64_t)annotation_file_index(&page->annotation, record->file));
}

static void append_note(void *notes, enum note_level level, const char *sentence) {
  (void)level;
  json_append(notes, json_shown_text(sentence));
}

static void write_summary(struct page *page, const char *title) {
  fputs("{\"title\":", page->stream);
  html_write_json(page->stream, json_shown_text(title));
  write_member(page, "runs", exact(page->profile->runs));
  write_member(page, "elapsed_ns", exact(profile_wall_ns(page->profile)));
  write_member(page, "cpu_ns", exact(page->profile->cpu_ns));
  json_object *notes = json_object_new_array();
  notes_describe(page->profile, append_note, notes);
  write_member(page, "notes", notes);
}

/* The node's counters, which are among its records and next to each other. */
static struct record **counters_of(const struct name_node *node, size_t *count) {
  *count = 0;
  while (*count < node->record_count && node->records[*count]->kind == KIND_COUNT)
    ++*count;
  return node->records;
}

static bool holds_counter(const struct name_node *node) {
  for (const struct name_node *below = node; below < node + node->size; below++)
    if (below->counted)
      return true;
  return false;
}

/* What few rows have goes in an object at the row's end, which is NULL until it has a member. */
static void add_extra(json_object **extras, const char *key, json_object *value) {
  if (!*extras)
    *extras = json_object_new_object();
  json_put(*extras, key, value);
}

static void add_flag(json_object **extras, const char *key, bool is_set) {
  if (is_set)
    add_extra(extras, key, json_object_new_boolean(true));
}

/* Returns the short text, and adds the full one under `key` if that differs. Frees the short one.
 */
static json_object *shortened(char *brief, const char *full, json_object **extras,
                              const char *key) {
  json_object *text = json_shown_text(brief);
  if (strcmp(brief, full) != 0)
    add_extra(extras, key, json_shown_text(full));
  free(brief);
  return text;
}

static json_object *name_of(struct page *page, const char *name, json_object **extras) {
  return shortened(short_name(&page->names, name, strlen(name)), name, extras, "fullName");
}

/* What the node's name adds to the first `start` bytes, which end at or just after a separator. */
static json_object *label_of(struct page *page, const struct name_node *node, uint32_t start,
                             json_object **extras, const char *key) {
  char *brief = short_name(&page->names, node->name, node->length);
  if (node->parent) {
    char *above = short_name(&page->names, node->name, node->parent->length);
    const char *rest = brief + strlen(above) + (start - node->parent->length);
    memmove(brief, rest, strlen(rest) + 1);
    free(above);
  }
  char *full = memory_format("%.*s", (int)(node->length - start), node->name + start);
  json_object *label = shortened(brief, full, extras, key);
  free(full);
  return label;
}

static void add_time_on(json_object **extras, const struct standby *standby) {
  if (!standby || standby_was_never_on(standby) || standby_share(standby) == 1)
    return;
  add_extra(extras, "onShare", json_number(number_real(standby_share(standby))));
  add_extra(extras, "onTime", exact(standby->state.on_ns));
  add_flag(extras, "onTimeIsBound", standby->state.bounds);
}

/* What a record of any kind may have. `record` may be NULL. */
static void add_record_extras(const struct page *page, json_object **extras,
                              const struct record *record) {
  if (!record)
    return;
  add_flag(extras, "isOff", record_was_off(page->profile, record));
  add_time_on(extras, standby_of(&page->profile->standbys, record->name));
  if (page->is_compared) {
    add_extra(extras, "record", exact(record->index));
    add_flag(extras, "absent", !record->filled);
  }
}

static void write_row(struct page *page, json_object *row, json_object *extras) {
  if (extras)
    json_append(row, extras);
  write_item(page, row);
}

/* A row is [depth, label, total, sites, file, line, extras]; its end may be left out. */
static void write_counter_row(struct page *page, const struct name_node *node, json_object *label,
                              const struct record *site, json_object *extras) {
  json_object *row =
      tuple(4, (json_object *[]){exact(node->depth), label,
                                 node->counted ? exact(node->total) : NULL, exact(node->sites)});
  add_flag(&extras, "overflow", node->overflow);
  add_flag(&extras, "isTime", node->nanoseconds);
  add_record_extras(page, &extras, site);
  if (extras || (site && site->file)) {
    json_append(row, file_index(page, site));
    json_append(row, exact(site ? site->line : 0));
  }
  write_row(page, row, extras);
}

/* Functions of one name in several files each get a row beneath the name. */
static void write_counter(struct page *page, const struct name_node *node) {
  size_t count = 0;
  struct record **counters = counters_of(node, &count);
  const struct record *site = count == 1 ? counters[0] : NULL;
  json_object *extras = NULL;
  if (site && site->enumerator)
    add_extra(&extras, "enumerator", json_shown_text(site->enumerator));
  uint32_t start = node->parent ? node->parent->length : 0;
  json_object *label = label_of(page, node, start, &extras, "fullLabel");
  write_counter_row(page, node, label, site, extras);

  for (size_t i = 0; count > 1 && i < count; i++) {
    site = counters[i];
    struct name_node in_file = {.depth = node->depth + 1,
                                .counted = true,
                                .total = site->number.value,
                                .sites = record_sites(site),
                                .overflow = site->overflow,
                                .nanoseconds = site->nanoseconds};
    extras = NULL;
    add_flag(&extras, "isFile", true);
    write_counter_row(page, &in_file, json_shown_text(site->file ? site->file : "an unknown file"),
                      site, extras);
  }
}

/* A row is [depth, name, own count, extras]. One of depth 0 names a graph, and may recur. */
static void write_frame(struct page *page, const struct name_node *node, int depth,
                        json_object *name, json_object *extras) {
  size_t count = 0;
  struct record **counters = counters_of(node, &count);
  add_flag(&extras, "overflow", node->overflow);
  add_flag(&extras, "isTime", node->nanoseconds);
  add_record_extras(page, &extras, count ? counters[0] : NULL);
  write_row(page, tuple(3, (json_object *[]){exact(depth), name, exact(node->own)}), extras);
}

static void write_stacks(struct page *page, const struct name_tree *tree) {
  struct stacks stacks = stacks_find(tree);
  open_list(page, "stacks");
  for (size_t i = 0; i < stacks.root_count; i++) {
    const struct stack_root *root = &stacks.roots[i];
    write_frame(page, root->node, 0, json_shown_text(stacks.graphs[root->graph]), NULL);
    for (const struct name_node *node = root->node + 1; node < root->node + root->node->size;
         node++) {
      json_object *extras = NULL;
      json_object *name = label_of(page, node, node->component, &extras, "fullName");
      write_frame(page, node, node->depth - root->node->depth, name, extras);
    }
  }
  close_list(page);
  stacks_free(&stacks);
}

static void write_counters(struct page *page) {
  struct name_tree tree = name_tree_build(page->profile);
  open_list(page, "counters");
  for (size_t i = 0; i < tree.count; i++)
    if (holds_counter(&tree.nodes[i]))
      write_counter(page, &tree.nodes[i]);
  close_list(page);
  write_stacks(page, &tree);
  name_tree_free(&tree);
}

static json_object *buckets_of(const struct hist *hist) {
  json_object *buckets = json_object_new_array();
  for (uint32_t i = 0; i < hist->bucket_count; i++) {
    const struct bucket *bucket = &hist->buckets[i];
    json_append(buckets,
                tuple(3, (json_object *[]){exact(bucket->low), exact(bucket_high(hist, bucket)),
                                           exact(bucket->count)}));
  }
  return buckets;
}

static json_object *percentiles_of(const struct record *record) {
  static const int percents[] = {50, 90, 99};
  json_object *percentiles = json_object_new_array();
  for (size_t i = 0; record->number.value > 0 && i < sizeof percents / sizeof *percents; i++) {
    struct percentile percentile = hist_percentile(record, percents[i] / 100.0);
    json_append(percentiles,
                tuple(3, (json_object *[]){exact(percents[i]), exact(percentile.value),
                                           json_object_new_boolean(percentile.exact)}));
  }
  return percentiles;
}

static json_object *context_index(const struct context *context) {
  return context ? exact(context->index) : NULL;
}

static json_object *describe_record(struct page *page, const struct record *record) {
  json_object *object = json_object_new_object();
  char *title = record_title(record);
  json_put(object, "name",
           shortened(short_title(&page->names, record), title, &object, "fullName"));
  free(title);
  json_put(object, "file", file_index(page, record));
  json_put(object, "line", exact(record->line));
  add_flag(&object, "overflow", record->overflow);
  add_flag(&object, "isTime", record->nanoseconds);
  add_flag(&object, "bounds", record_has_bounds(record));
  add_record_extras(page, &object, record);
  for (const struct field *field = kind_fields(record->kind); field->name; field++)
    json_put(object, field->name, exact_number(field->read(page->profile, record)));
  if (record->kind == KIND_HIST) {
    json_put(object, "ticks", json_object_new_boolean(record->hist->ticks));
    json_put(object, "buckets", buckets_of(record->hist));
    json_put(object, "percentiles", percentiles_of(record));
  } else if (record->kind == KIND_GAUGE) {
    json_put(object, "ticks", exact(record->gauge->ticks));
  } else {
    json_put(object, "context", context_index(record->event->context));
  }
  return object;
}

static void write_records(struct page *page, const char *key, enum kind kind) {
  open_list(page, key);
  for (size_t i = 0; i < page->profile->record_count; i++)
    if (page->profile->records[i]->kind == kind)
      write_item(page, describe_record(page, page->profile->records[i]));
  close_list(page);
}

/* A row is [depth, name, calls, total, self, file, line, extras]. */
static void write_timers(struct page *page) {
  open_list(page, "timers");
  for (size_t i = profile_first_timer(page->profile); i < page->profile->record_count; i++) {
    const struct record *record = page->profile->records[i];
    const struct timer *timer = record->timer;
    json_object *extras = NULL;
    json_object *name = name_of(page, record->name, &extras);
    add_flag(&extras, "overflow", record->overflow);
    add_flag(&extras, "isTooShort", timer_is_too_short(record));
    add_record_extras(page, &extras, record);
    write_row(page,
              tuple(7, (json_object *[]){exact(timer->depth), name, exact(record->number.value),
                                         exact(timer->total_ns.value), exact(timer->self_ns.value),
                                         file_index(page, record), exact(record->line)}),
              extras);
  }
  close_list(page);
}

static void write_contexts(struct page *page) {
  open_list(page, "contexts");
  for (size_t i = 0; i < page->profile->context_count; i++) {
    const struct context *context = page->profile->contexts[i];
    json_object *object = json_object_new_object();
    json_put(object, "parent", context_index(context->parent));
    json_put(object, "key", json_shown_text(context->key));
    char *text = short_context(&page->names,
                               &(struct context){.key = context->key, .value = context->value});
    json_put(object, "text", json_shown_text(text));
    free(text);
    write_item(page, object);
  }
  close_list(page);
}

static json_object *describe_mark(const struct line_mark *mark) {
  json_object *remarks = json_object_new_array();
  for (size_t i = 0; i < mark->remark_count; i++)
    json_append(remarks, json_shown_text(mark->remarks[i]));
  return tuple(
      3, (json_object *[]){exact(mark->line), mark->counted ? exact(mark->count) : NULL, remarks});
}

static void write_source(struct page *page, const struct marked_file *file,
                         const struct source_options *options) {
  struct source_text text = source_text_read(file->path, options);
  const char *problem =
      text.problem ? text.problem : annotation_warning(page->profile, file, &text);
  if (problem)
    write_member(page, "problem", json_shown_text(problem));
  if (!text.problem) {
    open_list(page, "lines");
    for (size_t i = 0; i < text.line_count; i++)
      write_item(page, json_text(text.lines[i]));
    close_list(page);
  }
  source_text_free(&text);
}

static void write_files(struct page *page, const struct source_options *options) {
  open_list(page, "files");
  for (size_t i = 0; i < page->annotation.file_count; i++) {
    const struct marked_file *file = &page->annotation.files[i];
    fputs(i ? ",\n{\"path\":" : "\n{\"path\":", page->stream);
    html_write_json(page->stream, json_shown_text(file->path));
    open_list(page, "marks");
    for (size_t j = 0; j < file->mark_count; j++)
      write_item(page, describe_mark(&file->marks[j]));
    close_list(page);
    write_source(page, file, options);
    fputc('}', page->stream);
  }
  close_list(page);
}

static json_object *seconds_between(int64_t from_ns, int64_t to_ns) {
  return json_number(number_real((double)((int128)to_ns - from_ns) / 1e9));
}

static json_object *points_of(const struct series *series) {
  json_object *points = json_object_new_array();
  for (size_t i = 0; i < series->point_count; i++)
    json_append(points, tuple(2, (json_object *[]){exact((int64_t)series->points[i].step),
                                                   exact(series->points[i].value)}));
  return points;
}

static void write_timeline(struct page *page, const struct timeline *timeline) {
  int64_t origin = INT64_MAX;
  for (size_t i = 0; i < timeline->step_count; i++)
    if (timeline->steps[i].start_ns < origin)
      origin = timeline->steps[i].start_ns;
  open_list(page, "windows");
  for (size_t i = 0; i < timeline->step_count; i++) {
    const struct step *step = &timeline->steps[i];
    write_item(page, tuple(2, (json_object *[]){seconds_between(origin, step->start_ns),
                                                seconds_between(origin, step->stop_ns)}));
  }
  close_list(page);

  open_list(page, "series");
  for (size_t i = 0; i < timeline->series_count; i++) {
    const struct series *series = timeline->series[i];
    json_object *object = json_object_new_object();
    json_put(object, "kind", json_text(kind_name(series->kind)));
    json_put(object, "name", name_of(page, series->name, &object));
    json_put(object, "points", points_of(series));
    if (series->on)
      json_put(object, "on", points_of(series->on));
    add_time_on(&object, standby_of(&page->profile->standbys, series->name));
    write_item(page, object);
  }
  close_list(page);
}

void html_write_start(FILE *stream) {
  fwrite(report_page, 1, (size_t)(strstr(report_page, data_marker) - report_page), stream);
}

void html_write_end(FILE *stream) {
  fputs(strstr(report_page, data_marker) + strlen(data_marker), stream);
}

void html_write_profile(FILE *stream, const struct html_profile *shown) {
  struct page page = {.stream = stream,
                      .profile = shown->profile,
                      .annotation = annotation_build(shown->profile),
                      .names.profiles = {shown->profile},
                      .is_compared = shown->is_compared};
  write_summary(&page, shown->title);
  write_counters(&page);
  write_records(&page, "histograms", KIND_HIST);
  write_records(&page, "gauges", KIND_GAUGE);
  write_records(&page, "events", KIND_EVENT);
  write_timers(&page);
  write_contexts(&page);
  write_files(&page, shown->sources);
  write_timeline(&page, shown->windows);
  fputc('}', stream);
  short_names_free(&page.names);
  annotation_free(&page.annotation);
}

static bool finish(struct export_job *job, struct profile *profile, struct failure *failure) {
  (void)failure;
  timeline_link_switches(&job->windows, profile);
  html_write_start(job->stream);
  html_write_profile(job->stream, &(struct html_profile){.profile = profile,
                                                         .title = job->title,
                                                         .sources = &job->sources,
                                                         .windows = &job->windows});
  html_write_end(job->stream);
  return true;
}

const struct export_format export_html = {.name = "html", .plots_windows = true, .finish = finish};
