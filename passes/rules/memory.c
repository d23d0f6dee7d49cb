#include "rules/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *require(void *memory) {
  if (!memory) {
    fputs("tally: out of memory while reading rules\n", stderr);
    abort();
  }
  return memory;
}

void *tally_rules_allocate(size_t size) { return require(calloc(1, size)); }

char *tally_rules_copy(const char *text, size_t length) { return require(strndup(text, length)); }

char *tally_rules_format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text;
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  return require(length < 0 ? NULL : text);
}

void *tally_rules_extend(void *array, size_t count, size_t element_size) {
  char *extended = array;
  if ((count & (count - 1)) == 0)
    extended = require(reallocarray(array, count ? 2 * count : 1, element_size));
  memset(extended + count * element_size, 0, element_size);
  return extended;
}
