/* A line's count is its `line/` counter if it has one. Otherwise it is the hits of the line's
 * busiest site, added over the functions that share the line, as a template's instances do. */
#include "annotate/annotation.h"

#include "common/name.h"
#include "display/quantity.h"
#include "profile/name_parts.h"
#include "query/query.h"
#include "query/short_names.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_REMARKS = 8, SHOWN_CASES = 3 };

/* A piece of a name. */
struct piece {
  const char *text;
  int length;
};

/* A record with a location, and its name read as POINT/FUNCTION/ORDINAL/OUTCOME. */
struct site {
  const struct record *record;
  struct piece point, function, outcome;
  int prefix_length; /* of the name without its outcome */
  bool plain;        /* a counter with no `:` in its name */
  bool is_key;       /* one of the rows of a breakdown that share the line */
};

struct hit {
  struct piece function;
  int64_t count;
};

struct line_builder {
  struct pool *pool;
  struct short_names *names;
  const struct profile *profile;
  const char *remarks[MAX_REMARKS + 1];
  size_t remark_count; /* with those that did not fit */
  struct hit *hits;
  size_t hit_count, hit_capacity;
  bool has_own_count;
  int64_t own_count;
};

static bool is(struct piece piece, const char *word) {
  return strlen(word) == (size_t)piece.length && memcmp(piece.text, word, piece.length) == 0;
}

static struct site parse_site(const struct record *record) {
  struct site site = {.record = record, .plain = record->kind == KIND_COUNT};
  struct tally_name_walk walk = tally_name_walk(record->name, record->name_length);
  for (size_t start = 0, place = 0; start <= record->name_length; place++) {
    size_t end = tally_name_next_separator(&walk);
    struct piece piece = {record->name + start, (int)(end - start)};
    if (start > 0 && record->name[start - 1] == ':')
      site.plain = false;
    if (place == 0)
      site.point = piece;
    if (place == 1)
      site.function = piece;
    if (place == 3) {
      site.outcome = (struct piece){piece.text, (int)(record->name_length - start)};
      site.prefix_length = (int)start;
    }
    start = end + 1;
  }
  const char *key = strstr(record->name, ":by-");
  site.is_key = key && (record->kind == KIND_COUNT || record->kind == KIND_HIST) &&
                !starts_with(key, ":by-fn/") && !starts_with(key, ":by-site/");
  return site;
}

/* Takes and frees the text. */
static void add_remark(struct line_builder *line, char *text) {
  if (line->remark_count < MAX_REMARKS)
    line->remarks[line->remark_count] = pool_copy_text(line->pool, text, strlen(text));
  line->remark_count++;
  free(text);
}

static void add_hit(struct line_builder *line, struct piece function, int64_t count) {
  line->hits =
      memory_reserve(line->hits, &line->hit_capacity, line->hit_count + 1, sizeof *line->hits);
  line->hits[line->hit_count++] = (struct hit){function, count};
}

static int64_t sum(int64_t a, int64_t b) {
  bool overflow = false;
  return add_saturating(a, b, &overflow);
}

static int64_t value_of(const struct site *site) { return site->record->number.value; }

/* How many of the sites, from the first, are outcomes of one branch or switch. */
static size_t outcome_count(const struct site *sites, size_t count) {
  size_t outcomes = 0;
  while (outcomes < count && sites[outcomes].plain && sites[outcomes].outcome.text &&
         sites[outcomes].prefix_length == sites->prefix_length &&
         memcmp(sites[outcomes].point.text, sites->point.text, sites->prefix_length) == 0)
    outcomes++;
  return outcomes;
}

static void add_branch(struct line_builder *line, const struct site *if_false,
                       const struct site *if_true) {
  int64_t total = sum(value_of(if_false), value_of(if_true));
  add_hit(line, if_true->function, total);
  if (total == 0)
    add_remark(line, memory_copy_text("branch not reached"));
  else
    add_remark(line, memory_format("%s true of %" PRId64, share_text(value_of(if_true), total).text,
                                   total));
}

static int compare_busiest_first(const void *a, const void *b) {
  const struct record *x = ((const struct site *)a)->record;
  const struct record *y = ((const struct site *)b)->record;
  if (x->number.value != y->number.value)
    return x->number.value > y->number.value ? -1 : 1;
  return x->index < y->index ? -1 : 1;
}

static char *describe_case(const struct site *site) {
  const char *enumerator = site->record->enumerator;
  return memory_format("%s%s%s%s: %s", site->outcome.text, enumerator ? " (" : "",
                       enumerator ? enumerator : "", enumerator ? ")" : "",
                       value_of(site) ? integer_text(value_of(site)).text : "never chosen");
}

/* The labels of a computed goto stand on their own lines, which a plain goto or the code above may
 * also enter. So how often one was chosen is not how often its line ran. */
static void add_switch(struct line_builder *line, struct site *cases, size_t count) {
  qsort(cases, count, sizeof *cases, compare_busiest_first);
  size_t shown = count <= SHOWN_CASES + 1 ? count : SHOWN_CASES;
  int64_t total = 0;
  int64_t rest = 0;
  for (size_t i = 0; i < count; i++) {
    total = sum(total, value_of(&cases[i]));
    if (i < shown)
      add_remark(line, describe_case(&cases[i]));
    else
      rest = sum(rest, value_of(&cases[i]));
  }
  if (shown < count)
    add_remark(line, memory_format("%zu more cases: %" PRId64, count - shown, rest));
  if (starts_with(cases->outcome.text, "case=") || is(cases->outcome, "default"))
    add_hit(line, cases->function, total);
}

/* A line is in only one function, so `:by-fn/FUNCTION` would say nothing. */
static char *title_of(struct line_builder *line, const struct record *record) {
  const char *key = strstr(record->name, ":by-fn/");
  return key ? short_name(line->names, record->name, (size_t)(key - record->name))
             : short_title(line->names, record);
}

/* `arg1` for `entry/FUNCTION:arg1`, as the line shows the function. */
static const char *without_entry(const char *title) {
  struct tally_name_walk walk = tally_name_walk(title, strlen(title));
  tally_name_next_separator(&walk);
  size_t end = tally_name_next_separator(&walk);
  return starts_with(title, "entry/") && title[end] == ':' ? title + end + 1 : title;
}

static char *describe_histogram(const struct site *site, const char *title) {
  const struct record *record = site->record;
  if (record->number.value == 0)
    return memory_format("%s: no samples", title);
  struct number_text mean = average_text(
      (double)record->hist->sum.value / (double)record->number.value, record->nanoseconds);
  const char *ratio = strrchr(record->name, ':');
  if (is(site->point, "loop") && ratio && strcmp(ratio, ":trips") == 0)
    return memory_format("%s trips a visit, at most %" PRId64, mean.text, record->hist->max);
  return memory_format("%s: mean %s, at most %s", title, mean.text,
                       amount_text(number_integer(record->hist->max), record->nanoseconds).text);
}

static char *describe(const struct site *site, const char *title) {
  const struct record *record = site->record;
  if (record->overflow)
    return memory_format("%s: overflowed", title);
  if (record->kind == KIND_HIST)
    return describe_histogram(site, title);
  if (record->kind == KIND_GAUGE)
    return memory_format("%s: at most %" PRId64, title, record->gauge->max);
  return memory_format("%s: %s", title,
                       amount_text(number_integer(record->number.value), record->nanoseconds).text);
}

static bool is_recursive(const struct record *timer) {
  for (const struct record *outer = timer->timer->parent; outer; outer = outer->timer->parent)
    if (outer->file == timer->file && strcmp(outer->name, timer->name) == 0)
      return true;
  return false;
}

/* Starts a remark with the record's name, unless that only says which function the line starts. */
static char *label_of(struct line_builder *line, const struct record *record) {
  for (struct name_part part = name_parts(record->name, record->name_length);
       name_part_next(&part);)
    if (part.role == ROLE_HOLDER && !part.text[part.length] &&
        !starts_with(record->name, "event/exit/"))
      return memory_copy_text("");
  char *title = title_of(line, record);
  char *label = memory_format("%s: ", title);
  free(title);
  return label;
}

static void add_timer(struct line_builder *line, const struct site *site,
                      const struct record *total, const char *label) {
  int64_t calls = total->number.value, total_ns = total->timer->total_ns.value;
  int64_t self_ns = total->timer->self_ns.value;
  if (!*label)
    add_hit(line, site->function, calls);
  add_remark(line,
             memory_format("%s%s in %" PRId64 " %s%s", label, duration_text((double)total_ns).text,
                           calls, starts_with(total->name, "time/loop/") ? "visit" : "call",
                           calls == 1 ? "" : "s"));
  if (self_ns != total_ns)
    add_remark(line, memory_format("%s of it self time", duration_text((double)self_ns).text));
}

static void add_event(struct line_builder *line, const struct record *total, const char *label) {
  int64_t count = total->number.value;
  add_remark(line, memory_format("%s%" PRId64 " event%s", label, count, count == 1 ? "" : "s"));
  struct number sum = kind_field(KIND_EVENT, "sum")->read(NULL, total);
  if (count && number_as_double(sum) != 0)
    add_remark(line,
               memory_format(
                   "sum %s, mean %s", amount_text(sum, total->nanoseconds).text,
                   average_text(number_as_double(sum) / (double)count, total->nanoseconds).text));
}

/* A timer or an event has a record for each path or context. Adds up those of the first site's
 * name, and returns how many they are. */
static size_t add_paths(struct line_builder *line, const struct site *sites, size_t count) {
  const struct record *first = sites->record;
  union any_details details;
  memset(&details, 0, sizeof details);
  struct record total = {.name = first->name, .kind = first->kind, .details = &details};
  size_t paths = 0;
  for (; paths < count && sites[paths].record->kind == first->kind &&
         strcmp(sites[paths].record->name, first->name) == 0;
       paths++) {
    const struct record *record = sites[paths].record;
    record_add(&total, record, NULL);
    if (record->kind == KIND_TIMER && is_recursive(record) && !total.overflow)
      total.timer->total_ns.value -= record->timer->total_ns.value;
  }
  if (record_sites(&total) > 1)
    return paths;
  char *label = label_of(line, first);
  if (total.overflow)
    add_remark(line, memory_format("%soverflowed", label));
  else if (total.kind == KIND_TIMER)
    add_timer(line, sites, &total, label);
  else
    add_event(line, &total, label);
  free(label);
  return paths;
}

/* `call/F:by-site/FUNCTION/N` is one call. Its label is its name up to the colon. */
static bool add_call_site(struct line_builder *line, const struct site *site) {
  const char *rest = site->function.text + site->function.length;
  const char *prefix = ":by-site/";
  if (site->record->kind != KIND_COUNT || strncmp(rest, prefix, strlen(prefix)) != 0)
    return false;
  const char *function = rest + strlen(prefix);
  const char *ordinal = strrchr(function, '/');
  if (!ordinal)
    return false;
  add_hit(line, (struct piece){function, (int)(ordinal - function)}, value_of(site));
  char *callee = short_name(line->names, site->point.text, (size_t)(rest - site->point.text));
  add_remark(line, memory_format("%s: %" PRId64, callee, value_of(site)));
  free(callee);
  return true;
}

/* Adds the first of the sites, with any that belong to it. Returns how many that took. */
static size_t add_site(struct line_builder *line, struct site *sites, size_t count) {
  if (sites->record->kind == KIND_TIMER || sites->record->kind == KIND_EVENT)
    return add_paths(line, sites, count);
  struct piece point = sites->point;
  bool known = sites->function.text && !sites->record->overflow;
  bool plain = known && sites->plain;
  size_t outcomes = plain ? outcome_count(sites, count) : 0;
  if (is(point, "branch") && outcomes == 2 && is(sites[0].outcome, "false") &&
      is(sites[1].outcome, "true")) {
    add_branch(line, &sites[0], &sites[1]);
    return outcomes;
  }
  if (is(point, "switch") && outcomes > 0) {
    add_switch(line, sites, outcomes);
    return outcomes;
  }
  if (plain && is(point, "line")) {
    line->has_own_count = true;
    line->own_count = sum(line->own_count, value_of(sites));
  } else if (plain && (is(point, "entry") || is(point, "block"))) {
    add_hit(line, sites->function, value_of(sites));
  } else if (plain && (is(point, "loop") || is(point, "icall") || is(point, "exit"))) {
    const char *unit = is(point, "loop") ? "trips" : is(point, "exit") ? "exits" : "indirect calls";
    add_hit(line, sites->function, value_of(sites));
    add_remark(line, memory_format("%" PRId64 " %s", value_of(sites), unit));
  } else if (!(known && is(point, "call") && add_call_site(line, sites))) {
    /* A record that several sites feed is not about this line alone. */
    if (record_sites(sites->record) > 1)
      return 1;
    if (plain && is(point, "call"))
      add_hit(line, (struct piece){"", 0}, value_of(sites));
    char *title = title_of(line, sites->record);
    add_remark(line, describe(sites, without_entry(title)));
    free(title);
  }
  return 1;
}

static int compare_hits(const void *a, const void *b) {
  const struct piece *x = &((const struct hit *)a)->function;
  const struct piece *y = &((const struct hit *)b)->function;
  return x->length != y->length ? x->length - y->length : memcmp(x->text, y->text, x->length);
}

/* Adds up each function's busiest site. A `call/` counter does not name its caller, which may be
 * one of those functions, so it is used only if it is greater than their sum. */
static int64_t line_hits(struct line_builder *line) {
  qsort(line->hits, line->hit_count, sizeof *line->hits, compare_hits);
  int64_t of_functions = 0;
  int64_t of_calls = 0;
  for (size_t i = 0; i < line->hit_count;) {
    struct hit busiest = line->hits[i];
    for (; i < line->hit_count && compare_hits(&line->hits[i], &busiest) == 0; i++)
      if (line->hits[i].count > busiest.count)
        busiest = line->hits[i];
    if (busiest.function.length == 0)
      of_calls = busiest.count;
    else
      of_functions = sum(of_functions, busiest.count);
  }
  return of_calls > of_functions ? of_calls : of_functions;
}

/* Drops the sites that were never switched on, and returns how many are left. Lowers `*least_on` to
 * the share of the time for which each of those was on. */
static size_t keep_measured(const struct line_builder *line, struct site *sites, size_t count,
                            double *least_on) {
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    const struct standby *standby = standby_of(&line->profile->standbys, sites[i].record->name);
    if (record_was_off(line->profile, sites[i].record))
      continue;
    if (standby && standby_share(standby) < *least_on)
      *least_on = standby_share(standby);
    sites[kept++] = sites[i];
  }
  return kept;
}

static struct line_mark mark_line(struct line_builder *line, struct site *sites, size_t count) {
  *line = (struct line_builder){.pool = line->pool,
                                .names = line->names,
                                .profile = line->profile,
                                .hits = line->hits,
                                .hit_capacity = line->hit_capacity};
  double least_on = 1;
  size_t measured = keep_measured(line, sites, count, &least_on);
  for (size_t i = 0; i < measured;)
    i += add_site(line, sites + i, measured - i);
  if (measured == 0)
    add_remark(line, memory_copy_text("off"));
  else if (least_on < 1)
    add_remark(line, memory_format("on for %s of the time", share_text(least_on, 1).text));
  if (line->remark_count > MAX_REMARKS) {
    char *text = memory_format("and %zu more", line->remark_count - MAX_REMARKS);
    line->remarks[MAX_REMARKS] = pool_copy_text(line->pool, text, strlen(text));
    line->remark_count = MAX_REMARKS + 1;
    free(text);
  }
  struct line_mark mark = {.line = sites->record->line,
                           .counted = line->has_own_count || line->hit_count > 0,
                           .remark_count = line->remark_count};
  if (mark.counted)
    mark.count = line->has_own_count ? line->own_count : line_hits(line);
  if (mark.remark_count > 0) {
    size_t size = mark.remark_count * sizeof *mark.remarks;
    mark.remarks = memcpy(pool_new(line->pool, size), line->remarks, size);
  }
  return mark;
}

static int compare_locations(const void *a, const void *b) {
  const struct record *x = ((const struct site *)a)->record;
  const struct record *y = ((const struct site *)b)->record;
  if (x->file != y->file)
    return strcmp(x->file, y->file);
  if (x->line != y->line)
    return x->line < y->line ? -1 : 1;
  /* Keys may be many, so they get the room that is left, the busiest first. */
  int keys = ((const struct site *)a)->is_key - ((const struct site *)b)->is_key;
  if (keys || ((const struct site *)a)->is_key)
    return keys ? keys : compare_busiest_first(a, b);
  /* Timers come in the order of their tree, in which those of one name are apart. */
  if (x->kind == KIND_TIMER && y->kind == KIND_TIMER && strcmp(x->name, y->name) != 0)
    return strcmp(x->name, y->name);
  return x->index < y->index ? -1 : 1;
}

static struct site *located_sites(struct profile *profile, size_t *count) {
  profile_sort(profile);
  struct site *sites = memory_new(profile->record_count + 1, sizeof *sites);
  *count = 0;
  for (size_t i = 0; i < profile->record_count; i++)
    if (profile->records[i]->file)
      sites[(*count)++] = parse_site(profile->records[i]);
  qsort(sites, *count, sizeof *sites, compare_locations);
  return sites;
}

struct annotation annotation_build(struct profile *profile) {
  size_t count = 0;
  struct site *sites = located_sites(profile, &count);
  struct annotation annotation = {.marks = memory_new(count + 1, sizeof *annotation.marks)};
  struct short_names names = {.profiles = {profile}};
  struct line_builder line = {.pool = &annotation.pool, .names = &names, .profile = profile};
  struct line_mark *next_mark = annotation.marks;
  struct marked_file *file = NULL;
  size_t file_capacity = 0;
  for (size_t first = 0, end = 0; first < count; first = end) {
    const struct record *record = sites[first].record;
    if (!file || file->path != record->file) {
      annotation.files =
          memory_reserve(annotation.files, &file_capacity, annotation.file_count + 1, sizeof *file);
      file = &annotation.files[annotation.file_count++];
      *file = (struct marked_file){.path = record->file, .marks = next_mark};
    }
    while (end < count && sites[end].record->file == record->file &&
           sites[end].record->line == record->line)
      end++;
    if (record->line == 0)
      continue;
    *next_mark = mark_line(&line, sites + first, end - first);
    if (next_mark->counted || next_mark->remark_count > 0)
      file->mark_count = (size_t)(++next_mark - file->marks);
  }
  free(line.hits);
  short_names_free(&names);
  free(sites);
  return annotation;
}

static int compare_path(const void *path, const void *file) {
  return strcmp(path, ((const struct marked_file *)file)->path);
}

size_t annotation_file_index(const struct annotation *annotation, const char *path) {
  const struct marked_file *file =
      bsearch(path, annotation->files, annotation->file_count, sizeof *file, compare_path);
  return (size_t)(file - annotation->files);
}

void annotation_free(struct annotation *annotation) {
  free(annotation->files);
  free(annotation->marks);
  pool_free(&annotation->pool);
}

const char *annotation_warning(const struct profile *profile, const struct marked_file *file,
                               const struct source_text *text) {
  if (text->problem || file->mark_count == 0)
    return NULL;
  if (file->marks[file->mark_count - 1].line > text->line_count)
    return "this file is shorter than the one that was compiled, so counts may be on wrong lines";
  if (profile->stop_ns && text->changed_ns > profile->stop_ns)
    return "this file is newer than the run; if it was edited, counts may be on wrong lines";
  return NULL;
}
