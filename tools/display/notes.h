/* What a reader of a profile's numbers should know, in plain words. */
#ifndef TALLY_DISPLAY_NOTES_H
#define TALLY_DISPLAY_NOTES_H

#include "profile/profile.h"

enum note_level {
  NOTE_LOSS,   /* numbers are incomplete or inexact: notes in the dump, overflow */
  NOTE_ADVICE, /* rules that matched nothing, costly counting */
};

/* Calls `say` with each sentence, losses first. Sentences hold users' text, unescaped. */
void notes_describe(const struct profile *profile,
                    void (*say)(void *state, enum note_level level, const char *sentence),
                    void *state);

#endif
