#include "dumps.h"

#include "io/dump.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

static struct pool pool;
static struct owned_profile {
  struct profile profile;
  struct owned_profile *next;
} *profiles;

int dumps_release(void **state) {
  (void)state;
  for (; profiles; profiles = profiles->next)
    profile_free(&profiles->profile);
  pool_free(&pool);
  return 0;
}

static char *keep(char *text) {
  char *kept = pool_copy_text(&pool, text, strlen(text));
  free(text);
  return kept;
}

char *joined(const char *first, const char *second) {
  return keep(memory_format("%s%s", first, second));
}

char *tabbed(const char *text) {
  char *copy = joined(text, "");
  for (char *bar = strchr(copy, '|'); bar; bar = strchr(bar, '|'))
    *bar = '\t';
  return copy;
}

char *dump_of(int runs, const char *lines) {
  return tabbed(keep(memory_format("tally-dump|1\nruns|%d\n%send\n", runs, lines)));
}

struct profile *read_text_with(const char *text, const struct input_hooks *hooks) {
  struct owned_profile *owned = pool_new(&pool, sizeof *owned);
  owned->next = profiles;
  profiles = owned;
  struct failure failure;
  if (!input_read_memory(&owned->profile, text, strlen(text), hooks, &failure))
    fail_msg("%s", failure.text);
  return &owned->profile;
}

struct profile *read_text(const char *text) { return read_text_with(text, NULL); }

char *written(struct profile *profile) {
  char *text = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&text, &size);
  dump_write(stream, profile);
  fclose(stream);
  return keep(text);
}

char *merged(const char *text) { return written(read_text(text)); }

struct generator {
  FILE *stream;
  unsigned shape; /* the seed of what all runs share */
  unsigned *seed;
  int oddity;
};

static int pick(unsigned *seed, int count) { return rand_r(seed) % count; }
static bool is_odd(struct generator *generator) {
  return pick(generator->seed, 1000) < generator->oddity;
}

static void write_counter(struct generator *generator, int files) {
  static const char *const groups[] = {"a/", "a/b/", "a:", "c\\t\\xff", "d::e(x/y)/"};
  static const char *const extras[] = {"|static=3", "|module_static=2", "|value.loose=1", "|new=1"};
  static const int scales[] = {1, -1, 1000003};
  unsigned *shape = &generator->shape, *seed = generator->seed;
  const char *group = groups[pick(shape, COUNT_OF(groups))];
  int name = pick(shape, 30), file = pick(shape, files + 1), line = pick(shape, 3);
  int value = pick(shape, 3) ? 0 : pick(shape, 200);
  const char *key = pick(shape, 4) ? "at" : "in";
  if (pick(seed, value ? 2 : 20) == 0)
    value = pick(seed, 200) * scales[pick(seed, 10) ? 0 : 1 + pick(seed, 2)];
  for (int copies = is_odd(generator) ? pick(seed, 3) : 1; copies > 0; copies--) {
    fprintf(generator->stream, "count|%s%d|%d", group, name + is_odd(generator), value);
    if (file)
      fprintf(generator->stream, "|%s=%d:%d", key, file, line + is_odd(generator));
    fprintf(generator->stream, "%s\n", is_odd(generator) ? extras[pick(seed, 4)] : "");
  }
}

static void write_trees(struct generator *generator) {
  enum { NODES = 6 };
  unsigned *seed = generator->seed;
  for (int id = 1; id <= NODES; id++) {
    int parent = pick(seed, id), name = pick(seed, 3), value = pick(seed, 50) - 10;
    fprintf(generator->stream, "timer|t/%d|%d|id=%d|parent=%d|total_ns=%d|self_ns=%d|cost_ns=1\n",
            name, 1 + name, id, parent, 100 + value, 50 + value);
    fprintf(generator->stream, "context|%d|%d|k%d|%d\n", id, parent, name, pick(seed, 2));
    /* Quarters add exactly. */
    if (pick(seed, 2))
      fprintf(generator->stream, "event|e|1|context=%d|sum=%d|min=%d|max=%d\n", id, value, value,
              value);
    else if (pick(seed, 2))
      fprintf(generator->stream, "event|e|1|context=%d|real_sum=%g|real_min=%g|real_max=%g\n", id,
              value / 4.0, value / 4.0, value / 4.0);
  }
}

static void write_others(struct generator *generator) {
  unsigned *seed = generator->seed;
  int value = pick(seed, 7) - 3, count = pick(seed, 3), other = pick(seed, 9);
  if (count)
    fprintf(generator->stream, "hist|a:h|%d|sum=%d|min=%d|max=%d|buckets=%d:%d\n", count,
            value * count, value, value, value, count);
  else
    fputs("hist|a:h|0\n", generator->stream);
  fprintf(generator->stream, "gauge|g|%d|max=%d|inherited=%d|ticks=%d|level_sum=%d|capacity=%d\n",
          value, other - 3, -value, count, other, other % 2);
  fprintf(generator->stream, "rule|r%d|%d\nnote|n%d|1\n", count, other % 2, count);
  fprintf(generator->stream, "meta|start_ns|%d\nmeta|stop_ns|%d\nmeta|cpu_ns|5\n", other,
          9 + other);
}

char *random_dump(unsigned program, unsigned *seed, int oddity) {
  enum { FILES = 3, COUNTERS_PER_FILE = 25 };
  char *text = NULL;
  size_t size = 0;
  struct generator generator = {open_memstream(&text, &size), program, seed, oddity};
  for (int file = 1; file <= FILES; file++) {
    for (int i = 0; i < COUNTERS_PER_FILE; i++)
      write_counter(&generator, file - 1);
    fprintf(generator.stream, "file|%d|/src/%d.c\n", file, pick(seed, 20) ? file : 9);
    (file == 1 ? write_trees : write_others)(&generator);
  }
  fclose(generator.stream);
  return dump_of(pick(seed, 4) ? 1 : pick(seed, 3), keep(text));
}
