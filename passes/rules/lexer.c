#include "rules/lexer.h"

#include "rules/memory.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_line_end(char c) { return c == '\n' || c == '\r'; }
static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }

static bool skip(struct tally_lexer *lexer, const char *text) {
  size_t length = strlen(text);
  if ((size_t)(lexer->end - lexer->position) < length || memcmp(lexer->position, text, length) != 0)
    return false;
  lexer->position += length;
  return true;
}

/* Files joined with `cat` have a byte-order mark on later lines too. */
static void start_line(struct tally_lexer *lexer) {
  skip(lexer, "\xEF\xBB\xBF");
  lexer->line_start = lexer->position;
  lexer->line++;
}

struct tally_lexer tally_lexer_open(const char *text, size_t length,
                                    struct tally_rules_error *error) {
  struct tally_lexer lexer = {.position = text, .end = text + length, .error = error};
  start_line(&lexer);
  return lexer;
}

void tally_lexer_close(struct tally_lexer *lexer) {
  for (size_t i = 0; i < lexer->count; i++)
    free(lexer->words[i].text);
  free(lexer->words);
  lexer->words = NULL;
  lexer->count = lexer->next = 0;
}

/* A backslash keeps the next character from ending a word or a quotation. */
static bool is_escape(const char *p, const char *end) {
  return *p == '\\' && p + 1 < end && p[1] != '\0' && !is_line_end(p[1]);
}

/* Copies at most `limit` bytes of the word's text to `out`, if given, and returns where it stopped.
 * Backslashes stay for the pattern to read, except before a quote. */
static const char *unquote(const struct tally_word *word, size_t limit, char *out) {
  size_t length = 0;
  bool escaped = false;
  for (const char *p = word->start; p < word->end; p++) {
    bool escapes = !escaped && is_escape(p, word->end);
    bool dropped = escapes ? p[1] == '"' : *p == '"' && !escaped;
    escaped = escapes;
    if (dropped)
      continue;
    if (length == limit)
      return p;
    if (out)
      out[length] = *p;
    length++;
  }
  return word->end;
}

const char *tally_word_source(const struct tally_word *word, size_t offset) {
  return unquote(word, offset, NULL);
}

static bool read_word(struct tally_lexer *lexer) {
  struct tally_word word = {.start = lexer->position};
  const char *p = word.start, *open_quote = NULL;
  for (; p < lexer->end && !is_line_end(*p) && (open_quote || !(is_blank(*p) || *p == ';')); p++) {
    if (*p == '\0')
      return tally_lexer_fail(lexer, p, "a NUL byte: rules must be text in UTF-8");
    if (!open_quote && p + 1 < lexer->end && memcmp(p, "\xC2\xA0", 2) == 0)
      return tally_lexer_fail(lexer, p, "a no-break space: type a plain one");
    if (is_escape(p, lexer->end)) {
      p++;
    } else if (*p == '"') {
      open_quote = open_quote ? NULL : p;
      word.quoted = true;
    }
  }
  if (open_quote)
    return tally_lexer_fail(lexer, open_quote, "'\"' is never closed");
  if (lexer->count == TALLY_MAX_RULE_WORDS)
    return tally_lexer_fail(lexer, word.start, "a rule has at most %d words", TALLY_MAX_RULE_WORDS);
  lexer->position = word.end = p;
  word.text = tally_rules_allocate((size_t)(word.end - word.start) + 1);
  unquote(&word, SIZE_MAX, word.text);
  lexer->words = tally_rules_extend(lexer->words, lexer->count, sizeof word);
  lexer->words[lexer->count++] = word;
  return true;
}

bool tally_lexer_read_statement(struct tally_lexer *lexer) {
  tally_lexer_close(lexer);
  while (lexer->position < lexer->end) {
    char c = *lexer->position;
    if (lexer->count > 0 && (is_line_end(c) || c == ';'))
      break;
    if (skip(lexer, "\r\n") || skip(lexer, "\n") || skip(lexer, "\r")) {
      start_line(lexer);
    } else if (c == '#') {
      while (lexer->position < lexer->end && !is_line_end(*lexer->position))
        lexer->position++;
    } else if (is_blank(c) || c == ';') {
      lexer->position++;
    } else if (!read_word(lexer)) {
      return false;
    }
  }
  return true;
}

const struct tally_word *tally_lexer_peek(const struct tally_lexer *lexer) {
  return lexer->next < lexer->count ? &lexer->words[lexer->next] : NULL;
}

const struct tally_word *tally_lexer_expect(struct tally_lexer *lexer, const char *what) {
  if (lexer->next < lexer->count)
    return &lexer->words[lexer->next++];
  const struct tally_word *last = &lexer->words[lexer->count - 1];
  tally_lexer_fail(lexer, last->end, "expected %s after '%.60s'", what, last->text);
  return NULL;
}

bool tally_word_is(const struct tally_word *word, const char *keyword) {
  return word && !word->quoted && strcmp(word->text, keyword) == 0;
}

struct tally_position tally_lexer_position(const struct tally_lexer *lexer, const char *place) {
  return (struct tally_position){lexer->line, (uint32_t)(place - lexer->line_start) + 1};
}

__attribute__((format(printf, 3, 0))) static void set_error(struct tally_rules_error *error,
                                                            struct tally_position position,
                                                            const char *format, va_list arguments) {
  error->position = position;
  vsnprintf(error->cause, sizeof error->cause, format, arguments);
  /* The cause quotes the user's text, and goes to a terminal. */
  for (char *p = error->cause; *p; p++)
    if ((unsigned char)*p < ' ' || *p == '\x7F')
      *p = '?';
}

bool tally_rules_fail(struct tally_rules_error *error, struct tally_position position,
                      const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  set_error(error, position, format, arguments);
  va_end(arguments);
  return false;
}

bool tally_lexer_fail(const struct tally_lexer *lexer, const char *place, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  set_error(lexer->error, tally_lexer_position(lexer, place), format, arguments);
  va_end(arguments);
  return false;
}

bool tally_parse_integer(const char *text, int64_t least, int64_t most, int64_t *number) {
  char *end;
  errno = 0;
  *number = strtoll(text, &end, 10);
  return end != text && *end == '\0' && errno == 0 && *number >= least && *number <= most;
}
