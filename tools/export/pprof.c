/* pprof's gzipped protocol buffer. Messages that follow one another read as one with their lists
 * joined, so each string, frame and sample is written as it is found. */
#include "export/export.h"
#include "query/stacks.h"
#include "support/text.h"

#include "pprof.pb-c.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { MAPPING_ID = 1 };

/* A sample's first values; timers have the second and third. One follows for each graph of
 * `by stack`, and pprof shows the very last by default. */
enum { VALUE_HITS, VALUE_CALLS, VALUE_TIME };

struct writer {
  ProtobufCBuffer buffer; /* first, so that a pointer to it is one to the writer */
  gzFile file;
  int64_t *values; /* of the next sample */
  size_t value_count;
  int64_t string_count;
  uint64_t frame_count;
  const char *last_file; /* neighbours mostly share a file */
  int64_t last_file_string;
};

static void append(ProtobufCBuffer *buffer, size_t size, const uint8_t *bytes) {
  gzfwrite(bytes, 1, size, ((struct writer *)buffer)->file);
}

static void write_message(struct writer *writer, const Pprof__Profile *message) {
  pprof__profile__pack_to_buffer(message, &writer->buffer);
}

static int64_t add_string(struct writer *writer, const char *text) {
  char *escaped = text_escape(text, ESCAPE_CONTROLS);
  Pprof__Profile message = PPROF__PROFILE__INIT;
  message.n_string_table = 1;
  message.string_table = &escaped;
  write_message(writer, &message);
  free(escaped);
  return writer->string_count++;
}

static void add_value_type(struct writer *writer, const char *name, const char *unit) {
  Pprof__ValueType type = PPROF__VALUE_TYPE__INIT;
  type.type = add_string(writer, name);
  type.unit = add_string(writer, unit);
  Pprof__Profile message = PPROF__PROFILE__INIT;
  message.n_sample_type = 1;
  message.sample_type = (Pprof__ValueType *[]){&type};
  write_message(writer, &message);
  writer->value_count++;
}

static void write_heading(struct writer *writer, const struct profile *profile,
                          const struct stacks *stacks) {
  add_string(writer, "");
  add_value_type(writer, "hits", "count");
  if (profile_first_timer(profile) < profile->record_count) {
    add_value_type(writer, "calls", "count");
    add_value_type(writer, "time", "nanoseconds");
  }
  for (size_t i = 0, graph = 0; i < stacks->root_count; i++)
    if (stacks->roots[i].graph == graph)
      add_value_type(writer, stacks->graphs[graph++],
                     stacks->roots[i].node->nanoseconds ? "nanoseconds" : "count");
  writer->values = memory_new(writer->value_count, sizeof *writer->values);
  /* This tells pprof not to look for a binary. */
  Pprof__Mapping mapping = PPROF__MAPPING__INIT;
  mapping.id = MAPPING_ID;
  mapping.has_functions = true;
  Pprof__Profile message = PPROF__PROFILE__INIT;
  message.n_mapping = 1;
  message.mapping = (Pprof__Mapping *[]){&mapping};
  message.has_time_nanos = message.has_duration_nanos = true;
  message.time_nanos = profile->start_ns;
  message.duration_nanos = profile->elapsed_ns;
  write_message(writer, &message);
}

/* A function and its location, which share the ID that is returned. `site` may be NULL. */
static uint64_t add_frame(struct writer *writer, const char *name, const struct record *site) {
  const char *file = site ? site->file : NULL;
  if (file && file != writer->last_file) {
    writer->last_file = file;
    writer->last_file_string = add_string(writer, file);
  }
  Pprof__Function function = PPROF__FUNCTION__INIT;
  Pprof__Line line = PPROF__LINE__INIT;
  Pprof__Location location = PPROF__LOCATION__INIT;
  function.id = line.function_id = location.id = ++writer->frame_count;
  function.name = add_string(writer, name);
  function.filename = file ? writer->last_file_string : 0;
  line.line = file ? site->line : 0;
  location.mapping_id = MAPPING_ID;
  location.line = &line;
  Pprof__Profile message = PPROF__PROFILE__INIT;
  message.n_function = message.n_location = 1;
  message.function = (Pprof__Function *[]){&function};
  message.location = (Pprof__Location *[]){&location};
  write_message(writer, &message);
  return location.id;
}

/* Takes the writer's values, and clears them. */
static void add_sample(struct writer *writer, uint64_t *stack, size_t depth) {
  Pprof__Sample sample = PPROF__SAMPLE__INIT;
  sample.n_location_id = depth;
  sample.location_id = stack;
  sample.n_value = writer->value_count;
  sample.value = writer->values;
  Pprof__Profile message = PPROF__PROFILE__INIT;
  message.n_sample = 1;
  message.sample = (Pprof__Sample *[]){&sample};
  write_message(writer, &message);
  memset(writer->values, 0, writer->value_count * sizeof *writer->values);
}

/* Stacks grow downwards from the end of an array, as pprof wants the leaf first. */
enum { STACK_SIZE = PROFILE_MAX_DEPTH + 1 };

/* A counter's callers are the names that it is a part of. A name after `:` starts a new stack. */
static void write_counters(struct writer *writer, const struct name_tree *tree,
                           uint64_t *stack_end) {
  for (const struct name_node *node = tree->nodes; node < tree->nodes + tree->count; node++) {
    if (is_stack_root(node)) {
      node += node->size - 1;
      continue;
    }
    if (!node->counted)
      continue;
    char *name = memory_format("%.*s", (int)node->length, node->name);
    uint64_t *stack = stack_end - 1 - node->depth;
    size_t depth = 1;
    for (const struct name_node *part = node; part->separator == '/'; part = part->parent)
      depth++;
    size_t frames = 0;
    for (uint32_t i = 0; i < node->record_count; i++) {
      const struct record *record = node->records[i];
      if (record->kind != KIND_COUNT || record->number.value == 0)
        continue;
      *stack = add_frame(writer, name, record);
      frames++;
      writer->values[VALUE_HITS] = record->number.value;
      add_sample(writer, stack, depth);
    }
    /* Parts belong to the name, and not to one of several files that have a counter of it. */
    if (frames != 1 && node->size > 1)
      *stack = add_frame(writer, name, NULL);
    free(name);
  }
}

static void write_stacks(struct writer *writer, const struct stacks *stacks, uint64_t *stack_end) {
  int64_t *graph_values = writer->values + writer->value_count - stacks->graph_count;
  for (size_t i = 0; i < stacks->root_count; i++) {
    const struct name_node *root = stacks->roots[i].node;
    for (const struct name_node *node = root + 1; node < root + root->size; node++) {
      size_t depth = node->depth - root->depth;
      char *name = memory_format("%.*s", (int)(node->length - node->component),
                                 node->name + node->component);
      *(stack_end - depth) = add_frame(writer, name, NULL);
      free(name);
      graph_values[stacks->roots[i].graph] = node->own;
      if (node->own)
        add_sample(writer, stack_end - depth, depth);
    }
  }
}

static void write_timers(struct writer *writer, const struct profile *profile,
                         uint64_t *stack_end) {
  for (size_t i = profile_first_timer(profile); i < profile->record_count; i++) {
    const struct record *record = profile->records[i];
    size_t depth = (size_t)record->timer->depth + 1;
    uint64_t *stack = stack_end - depth;
    *stack = add_frame(writer, record->name, record);
    writer->values[VALUE_CALLS] = record->number.value;
    writer->values[VALUE_TIME] = record->timer->self_ns.value;
    add_sample(writer, stack, depth);
  }
}

static bool finish(struct export_job *job, struct profile *profile, struct failure *failure) {
  struct writer writer = {.buffer = {append}, .file = gzdopen(dup(fileno(job->stream)), "wb")};
  if (!writer.file)
    return fail(failure, "cannot write the profile: %s", strerror(errno));
  uint64_t stack[STACK_SIZE];
  struct name_tree tree = name_tree_build(profile);
  struct stacks stacks = stacks_find(&tree);
  write_heading(&writer, profile, &stacks);
  write_counters(&writer, &tree, stack + STACK_SIZE);
  write_stacks(&writer, &stacks, stack + STACK_SIZE);
  write_timers(&writer, profile, stack + STACK_SIZE);
  free(writer.values);
  stacks_free(&stacks);
  name_tree_free(&tree);
  int earlier = Z_OK;
  gzerror(writer.file, &earlier);
  if ((gzclose(writer.file) != Z_OK || earlier != Z_OK) && errno != EPIPE)
    return fail(failure, "cannot write the profile: %s", strerror(errno));
  return true;
}

const struct export_format export_pprof = {.name = "pprof", .binary = true, .finish = finish};
