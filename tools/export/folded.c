/* Folded stacks, as flame graph tools read them: `root;child;leaf WEIGHT`. The format has one
 * unit, so it holds the timers if there are any, and else the counters. */
#include "display/joined.h"
#include "export/export.h"
#include "query/name_tree.h"

#include <inttypes.h>
#include <string.h>

/* The byte that flamegraph.pl would take for the start of its own syntax, or the name's length. A
 * last word that is a number is a second weight to it, and `_[k]` marks a kernel's frame. */
static size_t misread_byte(const char *name, size_t length) {
  if (length >= 4 && memcmp(name + length - 4, "_[", 2) == 0 && name[length - 1] == ']' &&
      strchr("kwij", name[length - 2]))
    return length - 4;
  size_t word = length;
  while (word > 0 && strchr("0123456789.", name[word - 1]))
    word--;
  return word > 0 && name[word - 1] == ' ' ? word - 1 : length;
}

static void write_frame(FILE *stream, const char *name, size_t length) {
  size_t plain = misread_byte(name, length);
  joined_write(stream, name, plain, ";");
  joined_write(stream, name + plain, length - plain, "; _");
}

/* A name after `:` is no part of what it is measured against, so it starts a stack of its own. */
static void write_counter_stack(FILE *stream, const struct name_node *node) {
  size_t start = 0;
  if (node->separator == '/') {
    write_counter_stack(stream, node->parent);
    fputc(';', stream);
    start = node->component;
  }
  write_frame(stream, node->name + start, node->length - start);
}

static void write_timer_stack(FILE *stream, const struct record *timer) {
  if (timer->timer->parent) {
    write_timer_stack(stream, timer->timer->parent);
    fputc(';', stream);
  }
  write_frame(stream, timer->name, timer->name_length);
}

static void write_counters(struct export_job *job, struct profile *profile) {
  struct name_tree tree = name_tree_build(profile);
  for (size_t place = 0; place < tree.count; place++) {
    const struct name_node *node = &tree.nodes[place];
    if (node->own < 0)
      job->warning = "negative counters are left out, as a flame graph cannot show them";
    if (node->own <= 0)
      continue;
    write_counter_stack(job->stream, node);
    fprintf(job->stream, " %" PRId64 "\n", node->own);
  }
  name_tree_free(&tree);
}

static bool finish(struct export_job *job, struct profile *profile, struct failure *failure) {
  (void)failure;
  size_t first_timer = profile_first_timer(profile);
  if (first_timer == profile->record_count)
    write_counters(job, profile);
  for (size_t i = first_timer; i < profile->record_count; i++) {
    const struct record *timer = profile->records[i];
    if (timer->timer->self_ns.value == 0)
      continue;
    write_timer_stack(job->stream, timer);
    fprintf(job->stream, " %" PRId64 "\n", timer->timer->self_ns.value);
  }
  return true;
}

const struct export_format export_folded = {.name = "folded", .finish = finish};
