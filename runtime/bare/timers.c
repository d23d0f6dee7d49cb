#include "bare/timers.h"

#include "bare/updates.h"

#pragma weak tally_clock_ns

_Static_assert(sizeof(struct tally_bare_path) <= sizeof(uint64_t[TALLY_BARE_PATH_CELLS]),
               "the pass makes room for the paths");

enum { TASK_BITS = 8, MOST_CLOCK_READERS = 3 };

static uint32_t newest_path;

__attribute__((weak)) struct tally_task *tally_current_task(void) {
  static struct tally_task only;
  return &only;
}

/* The clock may call a function that is itself timed, which would recurse for ever. */
uint64_t __tally_clock(void) {
  struct tally_task *task = tally_current_task();
  uint64_t now = task->last_reading;
  if (tally_bare_add_word(&task->readers, 1) < MOST_CLOCK_READERS)
    task->last_reading = now = tally_clock_ns();
  else
    tally_bare_note(TALLY_BARE_CLOCK_BUSY);
  tally_bare_add_word(&task->readers, UINT32_MAX);
  return now;
}

int64_t __tally_elapsed(uint64_t start) { return (int64_t)(__tally_clock() - start); }

/* Stops the time of the task's path, and starts that of another. Returns the first. */
static uint32_t move_to(uint32_t id) {
  uint64_t start = 1 - (__tally_clock() << TASK_BITS);
  uint32_t *current = &tally_current_task()->path, left;
  do
    left = *current;
  while (!tally_bare_replace(current, left, id));
  tally_bare_add(&tally_bare_path(left)->time, -start);
  tally_bare_add(&tally_bare_path(id)->time, start);
  return left;
}

static uint32_t parent_of(uint32_t id) { return tally_bare_path(id)->parent; }

static bool ends_in(uint32_t id, const struct tally_bare_record *timer) {
  return tally_bare_path(id)->timer->cells == timer->cells;
}

/* The nearest path from this one upwards that ends in the timer, or 0. */
static uint32_t find_open(uint32_t id, const struct tally_bare_record *timer) {
  while (id && !ends_in(id, timer))
    id = parent_of(id);
  return id;
}

/* Returns 0 if there is no room. Two tasks may both add one path, and the reader merges the two. */
static uint32_t child_of(uint32_t parent, const struct tally_bare_record *timer) {
  uint32_t *children = &tally_bare_path(parent)->child, id, seen;
  for (id = *children; id; id = tally_bare_path(id)->sibling)
    if (ends_in(id, timer))
      return id;
  do {
    seen = newest_path;
    id = seen + TALLY_BARE_PATH_CELLS;
    if (id > __tally_bare_last_path)
      return 0;
  } while (!tally_bare_replace(&newest_path, seen, id));
  struct tally_bare_path *path = tally_bare_path(id);
  path->parent = (uint16_t)parent;
  path->timer = timer;
  do {
    seen = *children;
    path->sibling = (uint16_t)seen;
  } while (!tally_bare_replace(children, seen, id));
  return id;
}

uint64_t __tally_scope_level(void) { return tally_current_task()->path; }

/* Until start-up code has zeroed memory, the IDs are noise. */
static bool is_memory_ready(void) { return newest_path <= __tally_bare_last_path; }

/* Returns the token of a scope: its path, and the one that was left for it. Recursion is folded as
 * in scopes/timer.c. */
static uint64_t enter(const struct tally_bare_record *timer, uint32_t calls, bool folds) {
  if (!is_memory_ready())
    return 0;
  uint32_t id = tally_current_task()->path, open = folds ? find_open(id, timer) : 0;
  if (open && open != id && find_open(parent_of(id), tally_bare_path(id)->timer))
    id = parent_of(id);
  if (!open || open != id)
    id = child_of(id, timer);
  if (!id) {
    __tally_bare_count(timer->cells + TALLY_BARE_VALUES, calls);
    tally_bare_note(TALLY_BARE_NO_PATH);
    return 0;
  }
  __tally_bare_count(&tally_bare_path(id)->calls, calls);
  return (uint64_t)move_to(id) << 32 | id;
}

uint64_t __tally_bare_scope_begin(const struct tally_bare_record *timer, uint32_t calls) {
  return enter(timer, calls, true);
}

/* A scope may have been open while memory was zeroed. */
void __tally_scope_end(uint64_t token) {
  uint32_t id = (uint32_t)token;
  if (id && id <= newest_path && move_to(token >> 32) != id)
    tally_bare_note(TALLY_BARE_CUT_SHORT);
}

void tally_scope_close(uint64_t token) { __tally_scope_end(token); }

void __tally_scope_unwind(uint64_t level) {
  if (newest_path)
    move_to((uint32_t)level);
}

/* With no token to remember the way back, each level of a recursion needs its own path. */
void __tally_bare_begin(const struct tally_bare_record *timer) { enter(timer, 1, false); }

void __tally_bare_end(const struct tally_bare_record *timer) {
  uint32_t open = is_memory_ready() ? find_open(tally_current_task()->path, timer) : 0;
  if (!open)
    tally_bare_note(TALLY_BARE_UNMATCHED_END);
  else if (move_to(parent_of(open)) != open)
    tally_bare_note(TALLY_BARE_LEFT_OPEN);
}

uint32_t tally_bare_settle_paths(bool restart) {
  uint32_t last = newest_path;
  for (uint32_t id = last; id > 0; id -= TALLY_BARE_PATH_CELLS)
    tally_bare_path(id)->total_ns = 0;
  for (uint32_t id = last; id > 0; id -= TALLY_BARE_PATH_CELLS) {
    struct tally_bare_path *path = tally_bare_path(id);
    uint64_t stop = (__tally_clock() << TASK_BITS) - 1, time = tally_bare_read(&path->time);
    time += tally_bare_multiply(stop, time % (1 << TASK_BITS));
    /* An interrupt between a reading of the clock and its use can take too much from a path. */
    path->self_ns = time > INT64_MAX ? 0 : time >> TASK_BITS;
    tally_bare_path(path->parent)->total_ns += path->total_ns += path->self_ns;
    if (restart) {
      tally_bare_add(&path->time, -time);
      tally_bare_set(&path->calls, 0);
    }
  }
  return last;
}
