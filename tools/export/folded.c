/* Folded stacks, as flame graph tools read them: `root;child;leaf WEIGHT`. The format has one
 * unit, so it holds the counters of `by stack` if there are any, else the timers, and else all
 * counters. */
#include "display/joined.h"
#include "export/export.h"
#include "query/stacks.h"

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

/* The frames beneath the root, after the name of its graph unless that is NULL. */
static void write_call_stack(FILE *stream, const struct name_node *node,
                             const struct name_node *root, const char *graph) {
  if (node->parent != root)
    write_call_stack(stream, node->parent, root, graph);
  else if (graph)
    write_frame(stream, graph, strlen(graph));
  if (node->parent != root || graph)
    fputc(';', stream);
  write_frame(stream, node->name + node->component, node->length - node->component);
}

static bool has_line(struct export_job *job, const struct name_node *node) {
  if (node->own < 0)
    job->warning = "negative counters are left out, as a flame graph cannot show them";
  return node->own > 0;
}

static void write_stacks(struct export_job *job, const struct stacks *stacks) {
  for (size_t i = 0; i < stacks->root_count; i++) {
    const struct name_node *root = stacks->roots[i].node;
    const char *graph = stacks->graph_count > 1 ? stacks->graphs[stacks->roots[i].graph] : NULL;
    for (const struct name_node *node = root + 1; node < root + root->size; node++) {
      if (!has_line(job, node))
        continue;
      write_call_stack(job->stream, node, root, graph);
      fprintf(job->stream, " %" PRId64 "\n", node->own);
    }
  }
}

static void write_counters(struct export_job *job, const struct name_tree *tree) {
  for (const struct name_node *node = tree->nodes; node < tree->nodes + tree->count; node++) {
    if (!has_line(job, node))
      continue;
    write_counter_stack(job->stream, node);
    fprintf(job->stream, " %" PRId64 "\n", node->own);
  }
}

static void write_timers(struct export_job *job, const struct profile *profile) {
  for (size_t i = profile_first_timer(profile); i < profile->record_count; i++) {
    const struct record *timer = profile->records[i];
    if (timer->timer->self_ns.value == 0)
      continue;
    write_timer_stack(job->stream, timer);
    fprintf(job->stream, " %" PRId64 "\n", timer->timer->self_ns.value);
  }
}

static bool finish(struct export_job *job, struct profile *profile, struct failure *failure) {
  (void)failure;
  struct name_tree tree = name_tree_build(profile);
  struct stacks stacks = stacks_find(&tree);
  if (stacks.root_count)
    write_stacks(job, &stacks);
  else if (profile_first_timer(profile) < profile->record_count)
    write_timers(job, profile);
  else
    write_counters(job, &tree);
  stacks_free(&stacks);
  name_tree_free(&tree);
  return true;
}

const struct export_format export_folded = {.name = "folded", .finish = finish};
