/* A command line being put together. It borrows its words. */
#ifndef TALLY_COMPILE_WORDS_H
#define TALLY_COMPILE_WORDS_H

#include <stddef.h>

/* Starts as {0}. Once anything is added, `items` ends in NULL. */
struct words {
  const char **items;
  size_t count, capacity;
};

void words_append(struct words *words, const char *const *items, size_t count);

#define WORDS_ADD(words, ...)                                                                      \
  words_append(words, (const char *[]){__VA_ARGS__},                                               \
               sizeof(const char *[]){__VA_ARGS__} / sizeof(const char *))

#endif
