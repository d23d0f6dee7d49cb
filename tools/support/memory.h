/* Allocation that never returns NULL, and pools whose contents are freed together. */
#ifndef TALLY_SUPPORT_MEMORY_H
#define TALLY_SUPPORT_MEMORY_H

#include <obstack.h>
#include <stddef.h>
#include <stdio.h>

/* `handler` is called when memory runs out, and must not return. */
void memory_on_exhaustion(void (*handler)(void));
_Noreturn void memory_exhausted(void);

/* Zeroed. */
void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull));
char *memory_copy_text(const char *text) __attribute__((returns_nonnull));
char *memory_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
/* open_memstream. */
FILE *memory_open_stream(char **text, size_t *length) __attribute__((returns_nonnull));

/* Returns the array `items` with room for `needed` elements, doubling `*capacity` as required. */
void *memory_reserve(void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

/* The C library's obstack, but it starts as {0} and needs no setting up. */
struct pool {
  struct obstack obstack;
};

/* Zeroed, and aligned for any type. */
void *pool_new(struct pool *pool, size_t size) __attribute__((returns_nonnull));
char *pool_copy_text(struct pool *pool, const char *text, size_t length);
void pool_free(struct pool *pool);

#endif
