/* The web report of a comparison. Its data are the two profiles, aligned, and what the gate says.
 */
#include "export/html.h"
#include "gate/aligned.h"
#include "gate/formats.h"
#include "gate/wording.h"

#include <stdlib.h>
#include <string.h>

struct page {
  FILE *stream;
  const struct diff *diff;
  struct aligned aligned;
  struct short_names names;
};

static void put_text(json_object *object, const char *key, char *text) {
  json_put(object, key, json_shown_text(text));
  free(text);
}

static void put_flag(json_object *object, const char *key, bool is_set) {
  if (is_set)
    json_put(object, key, json_object_new_boolean(true));
}

static void put_real(json_object *object, const char *key, double value) {
  json_put(object, key, json_number(number_real(value)));
}

/* Names the pair's row in the aligned profiles, and says how it was paired. */
static void put_pair(struct page *page, json_object *object, const struct pair *pair) {
  enum side side = pair->records[AFTER] ? AFTER : BEFORE;
  const struct record *copy = page->aligned.copies[side][pair->records[side]->index];
  json_put(object, "record", json_number(number_integer(copy->index)));
  if (copy->line) {
    json_put(object, "path", json_shown_text(copy->file));
    json_put(object, "line", json_number(number_integer(copy->line)));
  }
  put_flag(object, "isUncertain", pair->uncertain);
  if (pair_is_renamed(pair))
    put_text(object, "oldName", short_title(&page->names, pair->records[BEFORE]));
}

static json_object *describe_side(const struct change *change, enum side side) {
  json_object *object = json_object_new_object();
  const struct estimate *estimate = &change->row.sides[side];
  bool is_absent = !change->pair.records[side] && !change->off[side];
  put_real(object, "mean", estimate->mean);
  if (estimate->deviation >= 0)
    put_real(object, "deviation", estimate->deviation);
  put_flag(object, "absent", is_absent);
  put_flag(object, "isOff", change->off[side]);
  put_flag(object, "overflow", !is_absent && !change->off[side] && !change_has_mean(change, side));
  return object;
}

/* Besides a timer's times, there are the sums of `elapsed`. */
static bool is_time(const struct change *change) {
  bool is_sum = !change->field || strcmp(change->field, "sum") == 0;
  return change->row.is_time || (is_sum && change_record(change)->nanoseconds);
}

static json_object *describe_change(struct page *page, const struct change *change) {
  static const struct terminal whole_paths;
  json_object *object = json_object_new_object();
  put_text(object, "name", change_label(&page->names, &whole_paths, change));
  json_put(object, "kind", json_text(kind_name(change_record(change)->kind)));
  if (change->field)
    json_put(object, "field", json_text(change->field));
  if (!change->family)
    put_pair(page, object, &change->pair);
  json_put(object, "old", describe_side(change, BEFORE));
  json_put(object, "new", describe_side(change, AFTER));
  if (!change_is_unknown(change))
    put_real(object, "amount", change->amount);
  json_put(object, "verdict", json_text(change_cells(page->diff, change).verdict));
  put_flag(object, "isTime", is_time(change));
  put_flag(object, "isNoisy", change->evidence == EVIDENCE_NOISY);
  put_flag(object, "fails", change->fails);
  return object;
}

static void append_sentence(void *sentences, enum tone tone, const char *sentence) {
  static const char *const tones[] = {[TONE_PLAIN] = "plain",
                                      [TONE_NOTE] = "note",
                                      [TONE_LOSS] = "failed",
                                      [TONE_PASSED] = "passed",
                                      [TONE_FAILED] = "failed"};
  json_object *object = json_object_new_object();
  json_put(object, "tone", json_text(tones[tone]));
  json_put(object, "text", json_shown_text(sentence));
  json_append(sentences, object);
}

static void write_verdicts(struct page *page, const struct diff_options *options) {
  const struct diff *diff = page->diff;
  fputs(",\n\"changes\":[", page->stream);
  for (size_t i = 0; i < diff->change_count; i++) {
    fputs(i ? ",\n" : "\n", page->stream);
    html_write_json(page->stream, describe_change(page, diff->changes[i]));
  }

  json_object *pairings = json_object_new_array();
  for (const struct pair *pair = diff->pairs; pair < diff->pairs + diff->pair_count; pair++) {
    if (!pair_is_renamed(pair) && !pair->uncertain)
      continue;
    json_object *object = json_object_new_object();
    put_pair(page, object, pair);
    json_append(pairings, object);
  }
  fputs("],\n\"pairings\":", page->stream);
  html_write_json(page->stream, pairings);

  json_object *sentences = json_object_new_array();
  diff_describe(diff, options, append_sentence, sentences);
  fputs(",\n\"sentences\":", page->stream);
  html_write_json(page->stream, sentences);
}

void diff_write_page(FILE *stream, const struct diff *diff, const struct diff_options *options,
                     char *const titles[SIDES], const struct source_options *sources) {
  struct page page = {.stream = stream,
                      .diff = diff,
                      .aligned = aligned_build(diff->profiles, diff->pairs, diff->pair_count),
                      .names.profiles = {diff->profiles[BEFORE], diff->profiles[AFTER]}};
  const struct source_options no_text = {.left_out = true};
  html_write_start(stream);
  for (int side = 0; side < SIDES; side++) {
    fputs(side == BEFORE ? "{\"old\":" : ",\n\"new\":", stream);
    html_write_profile(stream, &(struct html_profile){.profile = &page.aligned.profiles[side],
                                                      .title = titles[side],
                                                      .sources = side == AFTER ? sources : &no_text,
                                                      .windows = &(struct timeline){0},
                                                      .is_compared = true});
  }
  write_verdicts(&page, options);
  fputc('}', stream);
  html_write_end(stream);
  short_names_free(&page.names);
  aligned_free(&page.aligned);
}
