#include "support/memory.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BLOCK_SIZE = 4 << 10, LAST_BLOCK_SIZE = 1 << 20, FIRST_CAPACITY = 16 };

struct pool_block {
  struct pool_block *previous;
  max_align_t bytes[];
};

static void (*exhaustion_handler)(void) = abort;

void memory_on_exhaustion(void (*handler)(void)) { exhaustion_handler = handler; }

void memory_exhausted(void) {
  exhaustion_handler();
  abort();
}

static void *checked(void *allocation) {
  if (!allocation)
    memory_exhausted();
  return allocation;
}

void *memory_new(size_t count, size_t size) { return checked(calloc(count ? count : 1, size)); }

char *memory_copy_text(const char *text) { return checked(strdup(text)); }

char *memory_format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = NULL;
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  return checked(length < 0 ? NULL : text);
}

void *memory_reserve(void *items, size_t *capacity, size_t needed, size_t size) {
  if (items && needed <= *capacity)
    return items;
  *capacity = *capacity ? 2 * *capacity : FIRST_CAPACITY;
  if (*capacity < needed)
    *capacity = needed;
  return checked(reallocarray(items, *capacity, size));
}

static void add_block(struct pool *pool, size_t needed) {
  if (pool->block_size < LAST_BLOCK_SIZE)
    pool->block_size = pool->block_size ? 2 * pool->block_size : FIRST_BLOCK_SIZE;
  pool->left = needed > pool->block_size ? needed : pool->block_size;
  struct pool_block *block = memory_new(1, sizeof *block + pool->left);
  block->previous = pool->blocks;
  pool->blocks = block;
  pool->next = (char *)block->bytes;
}

void *pool_new(struct pool *pool, size_t size) {
  size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
  if (!pool->next || size > pool->left)
    add_block(pool, size);
  void *allocation = pool->next;
  pool->next += size;
  pool->left -= size;
  return allocation;
}

char *pool_copy_text(struct pool *pool, const char *text, size_t length) {
  return memcpy(pool_new(pool, length + 1), text, length);
}

void pool_free(struct pool *pool) {
  while (pool->blocks) {
    struct pool_block *block = pool->blocks;
    pool->blocks = block->previous;
    free(block);
  }
  *pool = (struct pool){0};
}
