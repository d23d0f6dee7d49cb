#include "support/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { POOL_CHUNK_SIZE = 32 << 10, FIRST_CAPACITY = 16 };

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

FILE *memory_open_stream(char **text, size_t *length) {
  return checked(open_memstream(text, length));
}

void *memory_reserve(void *items, size_t *capacity, size_t needed, size_t size) {
  if (items && needed <= *capacity)
    return items;
  *capacity = *capacity ? 2 * *capacity : FIRST_CAPACITY;
  if (*capacity < needed)
    *capacity = needed;
  return checked(reallocarray(items, *capacity, size));
}

static void *new_chunk(size_t size) { return checked(malloc(size)); }

/* glibc's macro aligns an address by subtracting NULL from it. */
__attribute__((no_sanitize("pointer-overflow"))) void *pool_new(struct pool *pool, size_t size) {
  if (!pool->obstack.chunk)
    obstack_specify_allocation(&pool->obstack, POOL_CHUNK_SIZE, 0, new_chunk, free);
  /* NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm) */
  return memset(obstack_alloc(&pool->obstack, size), 0, size);
}

char *pool_copy_text(struct pool *pool, const char *text, size_t length) {
  return memcpy(pool_new(pool, length + 1), text, length);
}

void pool_free(struct pool *pool) {
  if (pool->obstack.chunk)
    obstack_free(&pool->obstack, NULL);
  *pool = (struct pool){0};
}
