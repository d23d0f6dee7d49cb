/* The texts that rules use as keys or contexts. Each is kept once, and stands in probes as a
 * number.
 */
#ifndef TALLY_MODULES_TEXT_KEYS_H
#define TALLY_MODULES_TEXT_KEYS_H

#include "common/out.h"

/* The number of every text past a breakdown's limit. No text has the number 0. */
enum { TALLY_OTHER_TEXT = 1 };

/* The length of the text: up to its NUL, but at most `limit`. */
size_t tally_text_length(const char *text, size_t limit);

uintptr_t tally_text_key(uint64_t breakdown, const char *text, size_t length);

/* One that was cut at TALLY_MAX_TEXT ends in `...`. */
const char *tally_text_of_key(uintptr_t key);

/* Writes what tally_name_component is to make a row's name of. No two texts give the same row, and
 * none gives `other`. */
void tally_text_key_spell(struct tally_out *out, uintptr_t key);

#endif
