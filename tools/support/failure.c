#include "support/failure.h"

#include <stdarg.h>
#include <stdio.h>

bool fail(struct failure *failure, const char *format, ...) {
  struct failure result;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(result.text, sizeof result.text, format, arguments);
  va_end(arguments);
  *failure = result;
  return false;
}

bool fail_at(struct failure *failure, const char *path, unsigned long line) {
  return fail(failure, "%s:%lu: %s", path, line, failure->text);
}
