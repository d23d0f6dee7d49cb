/* Allocation that never returns NULL. Like the compiler around it, it aborts without memory. */
#ifndef TALLY_RULES_MEMORY_H
#define TALLY_RULES_MEMORY_H

#include <stddef.h>

/* Zeroed. */
void *tally_rules_allocate(size_t size);

char *tally_rules_copy(const char *text, size_t length);
char *tally_rules_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Returns `array` with a zeroed element at index `count`. Its room doubles at powers of two, so it
 * must only ever grow through this function. */
void *tally_rules_extend(void *array, size_t count, size_t element_size);

#endif
