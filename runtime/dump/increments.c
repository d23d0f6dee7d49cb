#include "dump/increments.h"

#include "core/arena.h"
#include "core/process.h"
#include "files/append.h"

#include <errno.h>

/* On success, remembers how far it got. */
static int write_news(int fd, void *context) {
  struct tally_increments *increments = context;
  struct tally_dump_span span = {.runs = increments->has_written ? 0 : tally_arena_header()->runs};
  struct tally_snapshot snapshot;
  int error = tally_snapshot_take(&snapshot);
  if (!error)
    error = tally_snapshot_keep(&snapshot, &increments->next);
  if (!error)
    error =
        tally_snapshot_write(&snapshot, fd, increments->written.baseline, increments->since, span);
  tally_pool_free(&snapshot.pool);
  if (!error)
    *increments =
        (struct tally_increments){true, snapshot.moment, increments->next, increments->written};
  return error;
}

static const char *complaint_about(int error) {
  return error == EBADMSG       ? "writing a file of its own, as this is no dump:"
         : error == EWOULDBLOCK ? "writing a file of its own, as this one stays locked:"
         : error == ENOLCK      ? "writing a file of its own, as this one cannot be locked:"
                                : NULL;
}

int tally_increments_append(struct tally_increments *increments, struct tally_target *target) {
  if (target->stream)
    return tally_target_write(target, write_news, increments);
  uint64_t size = 0;
  int fd = tally_append_open(target, &size);
  if (complaint_about(-fd)) {
    tally_warn(complaint_about(-fd), target->path, 0);
    tally_target_make_per_process(target);
    return tally_target_write(target, write_news, increments);
  }
  return fd < 0 ? -fd : tally_append_close(fd, size, write_news(fd, increments));
}

/* A gauge's level outlasts a reset, and so does the part of it that was appended. */
int tally_increments_skip(struct tally_increments *increments, struct tally_snapshot *snapshot) {
  const struct tally_baseline *written = increments->written.baseline;
  for (size_t i = 0; written && i < written->count; i++)
    if (snapshot->totals.rules[i] == TALLY_RULE_LEVEL)
      snapshot->totals.words[i] = written->words[i];
  increments->since = snapshot->moment;
  return tally_snapshot_keep(snapshot, &increments->written);
}
