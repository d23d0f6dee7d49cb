#include "compile/words.h"

#include "common/bytes.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

void words_append(struct words *words, const char *const *items, size_t count) {
  words->items = memory_reserve(words->items, &words->capacity, words->count + count + 1,
                                sizeof *words->items);
  for (size_t i = 0; i < count; i++)
    words->items[words->count++] = items[i];
  words->items[words->count] = NULL;
}

bool words_contain(const struct words *words, const char *word) {
  for (size_t i = 0; i < words->count; i++)
    if (strcmp(words->items[i], word) == 0)
      return true;
  return false;
}

static int compare(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void words_sort(struct words *words) {
  if (words->count > 0)
    qsort((void *)words->items, words->count, sizeof *words->items, compare);
}

bool sorted_words_contain(const struct words *words, const char *word) {
  return words->count > 0 && bsearch((const void *)&word, (const void *)words->items, words->count,
                                     sizeof word, compare);
}

uint64_t words_hash(const struct words *words) {
  uint64_t hash = words->count;
  for (size_t i = 0; i < words->count; i++)
    hash = tally_bytes_hash(hash, words->items[i], strlen(words->items[i]) + 1);
  return hash;
}

void words_split(struct words *words, char *text) {
  while (*text) {
    char *word = text, *end = text, quote = '\0';
    for (; *text && (quote || !strchr(" \t\r\n", *text)); text++) {
      if (*text == '\\' && text[1])
        *end++ = *++text;
      else if (*text == quote)
        quote = '\0';
      else if (!quote && strchr("'\"", *text))
        quote = *text;
      else
        *end++ = *text;
    }
    if (*text)
      text++;
    *end = '\0';
    if (*word)
      WORDS_ADD(words, word);
  }
}

bool is_among(const char *word, const char *list) {
  size_t length = strlen(word);
  if (length == 0 || strchr(word, ' '))
    return false;
  for (const char *found = list; (found = strstr(found + 1, word));)
    if (found[-1] == ' ' && found[length] == ' ')
      return true;
  return false;
}
