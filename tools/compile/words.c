#include "compile/words.h"

#include "support/memory.h"

void words_append(struct words *words, const char *const *items, size_t count) {
  words->items = memory_reserve(words->items, &words->capacity, words->count + count + 1,
                                sizeof *words->items);
  for (size_t i = 0; i < count; i++)
    words->items[words->count++] = items[i];
  words->items[words->count] = NULL;
}
