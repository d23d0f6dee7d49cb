#include "display/joined.h"

#include "support/memory.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

void joined_write(FILE *stream, const char *text, size_t length, const char *separators) {
  char *copy = memcpy(memory_new(length + 1, 1), text, length);
  char *piece = copy;
  for (char *next = copy; *next; next++) {
    char byte = *next;
    if (!strchr(separators, byte) && !strchr("\\\t\n\r", byte))
      continue;
    *next = '\0';
    text_write(stream, piece, ESCAPE_CONTROLS);
    fprintf(stream, "\\x%02x", (unsigned char)byte);
    piece = next + 1;
  }
  text_write(stream, piece, ESCAPE_CONTROLS);
  free(copy);
}

static void write_path(FILE *stream, const struct record *timer) {
  if (timer->timer->parent) {
    write_path(stream, timer->timer->parent);
    fputc(';', stream);
  }
  joined_write(stream, timer->name, timer->name_length, ";");
}

static void write_context(FILE *stream, const struct context *context) {
  if (context->parent) {
    write_context(stream, context->parent);
    fputc(';', stream);
  }
  joined_write(stream, context->key, strlen(context->key), ";=");
  fputc('=', stream);
  joined_write(stream, context->value, strlen(context->value), ";");
}

static char *join(const struct record *timer, const struct context *context) {
  char *text = NULL;
  size_t size = 0;
  FILE *stream = memory_open_stream(&text, &size);
  if (timer)
    write_path(stream, timer);
  if (context)
    write_context(stream, context);
  if (fclose(stream) != 0)
    memory_exhausted();
  return text;
}

char *joined_path(const struct record *timer) { return join(timer, NULL); }

char *joined_context(const struct context *context) { return join(NULL, context); }
