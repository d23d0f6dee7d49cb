/* A command line as a list of words. The list does not own them. */
#ifndef TALLY_COMPILE_WORDS_H
#define TALLY_COMPILE_WORDS_H

#include "support/text.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts as {0}. Once anything is added, `items` ends in NULL. */
struct words {
  const char **items;
  size_t count, capacity;
};

void words_append(struct words *words, const char *const *items, size_t count);

#define WORDS_ADD(words, ...)                                                                      \
  words_append(words, (const char *[]){__VA_ARGS__},                                               \
               sizeof(const char *[]){__VA_ARGS__} / sizeof(const char *))

bool words_contain(const struct words *words, const char *word);
void words_sort(struct words *words);
bool sorted_words_contain(const struct words *words, const char *word);
uint64_t words_hash(const struct words *words);

/* Appends the words of `text`, which it overwrites, by the rules of clang's response files: white
 * space separates, quotes group, and a backslash escapes, also within either kind of quotes. */
void words_split(struct words *words, char *text);

/* `list` has a space on both sides of each of its words. */
bool is_among(const char *word, const char *list);

#endif
