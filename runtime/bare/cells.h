/* Updates that an interrupt or another core cannot tear or lose. All that depends on the processor
 * is behind this header. */
#ifndef TALLY_BARE_CELLS_H
#define TALLY_BARE_CELLS_H

#include "tally/bare.h"
#include "tally_abi_bare.h"

#define TALLY_BARE_NOTES(NOTE)                                                                     \
  NOTE(UNLOCKED, "unlocked")                                                                       \
  NOTE(NO_PATH, "no-timer-path")                                                                   \
  NOTE(CLOCK_BUSY, "clock-busy")                                                                   \
  NOTE(CUT_SHORT, "cut-short")                                                                     \
  NOTE(LEFT_OPEN, "left-open")                                                                     \
  NOTE(UNMATCHED_END, "unmatched-end")
#define TALLY_BARE_NOTE_CONSTANT(name, key) TALLY_BARE_##name,
enum { TALLY_BARE_NOTES(TALLY_BARE_NOTE_CONSTANT) TALLY_BARE_NOTE_COUNT };

extern uint32_t tally_bare_notes[TALLY_BARE_NOTE_COUNT];

/* Both return the value from before. */
uint64_t tally_bare_add(uint64_t *cell, uint64_t delta);
uint32_t tally_bare_add_word(uint32_t *word, uint32_t delta);

uint64_t tally_bare_read(uint64_t *cell);
void tally_bare_set(uint64_t *cell, uint64_t value);
/* Sets the cell to `value` if that is greater. */
void tally_bare_raise(uint64_t *cell, uint64_t value);
/* Sets the word to `value` if it still holds `seen`. */
bool tally_bare_replace(uint32_t *word, uint32_t seen, uint32_t value);

static inline void tally_bare_note(int note) { tally_bare_add_word(&tally_bare_notes[note], 1); }

#endif
