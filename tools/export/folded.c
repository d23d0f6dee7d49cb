/* Folded stacks, as flame graph tools read them: `root;child;leaf WEIGHT`. The format has one
 * unit, so it holds the timers if there are any, and else the counters. */
#include "display/joined.h"
#include "export/export.h"
#include "query/name_tree.h"

#include <inttypes.h>

/* A ratio adds nothing to what it is measured against, so it starts a stack of its own. */
static void write_name_stack(FILE *stream, const struct name_node *node) {
  size_t start = 0;
  if (node->separator == '/') {
    write_name_stack(stream, node->parent);
    fputc(';', stream);
    start = node->component;
  }
  joined_write(stream, node->name + start, node->length - start, ";");
}

static void write_counters(FILE *stream, struct profile *profile) {
  struct name_tree tree = name_tree_build(profile);
  for (size_t place = 0; place < tree.count; place++) {
    const struct name_node *node = &tree.nodes[place];
    if (node->own == 0)
      continue;
    write_name_stack(stream, node);
    fprintf(stream, " %" PRId64 "\n", node->own);
  }
  name_tree_free(&tree);
}

static bool finish(struct export_job *job, struct profile *profile, struct failure *failure) {
  (void)failure;
  size_t first_timer = profile_first_timer(profile);
  if (first_timer == profile->record_count)
    write_counters(job->stream, profile);
  for (size_t i = first_timer; i < profile->record_count; i++) {
    const struct record *timer = profile->records[i];
    if (timer->timer->self_ns.value == 0)
      continue;
    joined_write_path(job->stream, timer);
    fprintf(job->stream, " %" PRId64 "\n", timer->timer->self_ns.value);
  }
  return true;
}

const struct export_format export_folded = {.name = "folded", .finish = finish};
