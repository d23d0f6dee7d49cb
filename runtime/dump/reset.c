#include "dump/reset.h"

#include "core/arena.h"
#include "core/lock.h"
#include "records/gauge.h"
#include "records/pulse.h"

int tally_reset_counts(struct tally_resets *resets, struct tally_snapshot *snapshot) {
  struct tally_totals *totals = &snapshot->totals;
  uint64_t count = tally_arena_header()->resets;
  struct tally_kept_baseline *next = &resets->baselines[count % 2];
  for (size_t i = 0; i < totals->count; i++)
    if (totals->rules[i] == TALLY_RULE_LEVEL || totals->rules[i] == TALLY_RULE_REAL)
      totals->words[i] = 0;
  int error = tally_snapshot_keep(snapshot, next);
  if (error)
    return error;
  tally_lock(TALLY_LOCK_STATE);
  TALLY_ARENA_SET(baseline, (uintptr_t)next->baseline);
  TALLY_ARENA_SET(resets, count + 1);
  TALLY_ARENA_SET(start_ns, snapshot->moment.wall_ns);
  tally_unlock(TALLY_LOCK_STATE);
  tally_totals_clear_cells(totals, &snapshot->image);
  tally_gauge_restart_peaks();
  tally_pulse_discard_pending();
  return 0;
}
