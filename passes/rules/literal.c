#include "rules/literal.h"

#include "common/name.h"
#include "rules/memory.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const struct {
  const char *name;
  uint64_t factor;
} suffixes[] = {{"", 1},   {"k", 1 << 10}, {"M", 1 << 20},  {"G", 1 << 30},
                {"ns", 1}, {"us", 1000},   {"ms", 1000000}, {"s", 1000000000}};

bool tally_is_identifier_character(char c) {
  return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

/* 0 for an unknown suffix. */
static uint64_t factor_of(const char *suffix) {
  for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++)
    if (strcmp(suffix, suffixes[i].name) == 0)
      return suffixes[i].factor;
  return 0;
}

/* Returns what is wrong with the number, or NULL. */
static const char *convert_number(const char *text, struct tally_expr *leaf) {
  static const char *const too_large = "is not an integer of 64 bits";
  char *suffix;
  errno = 0;
  uint64_t whole = strtoull(text, &suffix, 0);
  bool is_real = *suffix == '.' || *suffix == 'e' || *suffix == 'E';
  if (is_real) {
    errno = 0;
    leaf->real = strtod(text, &suffix);
  }
  uint64_t factor = factor_of(suffix);
  if (factor == 0)
    return "is not a number: the suffixes are k, M, G, ns, us, ms and s";
  if (errno != 0)
    return is_real ? "is out of range" : too_large;
  leaf->kind = is_real && !*suffix ? TALLY_EXPR_REAL : TALLY_EXPR_CONSTANT;
  if (leaf->kind == TALLY_EXPR_REAL)
    return NULL;
  if (is_real ? leaf->real * (double)factor >= 0x1p63 : whole > UINT64_MAX / factor)
    return too_large;
  /* NOLINTNEXTLINE(bugprone-incorrect-roundings): it is not negative */
  leaf->number = is_real ? (int64_t)(leaf->real * (double)factor + 0.5) : (int64_t)(whole * factor);
  return NULL;
}

const char *tally_read_number(const struct tally_lexer *lexer, const char *start, const char *end,
                              struct tally_expr *leaf) {
  bool is_hex = end - start > 1 && tolower((unsigned char)start[1]) == 'x';
  const char *p = start + 1;
  while (p < end && (tally_is_identifier_character(*p) || *p == '.' ||
                     (!is_hex && (*p == '-' || *p == '+') && (p[-1] == 'e' || p[-1] == 'E'))))
    p++;
  char *text = tally_rules_copy(start, (size_t)(p - start));
  const char *fault = convert_number(text, leaf);
  if (fault)
    tally_lexer_fail(lexer, start, "'%.60s' %s", text, fault);
  free(text);
  return fault ? NULL : p;
}

/* Reads a byte, or one of C's escapes. */
static const char *read_byte(const struct tally_lexer *lexer, const char *p, const char *end,
                             char *byte) {
  static const char letters[] = "0abtnvfre\\'\"", meanings[] = "\0\a\b\t\n\v\f\r\x1b\\'\"";
  *byte = *p;
  if (*p != '\\' || p + 1 == end)
    return p + 1;
  if (end - p >= 4 && p[1] == 'x' && isxdigit((unsigned char)p[2]) &&
      isxdigit((unsigned char)p[3])) {
    *byte = (char)strtol((char[]){p[2], p[3], '\0'}, NULL, 16);
    return p + 4;
  }
  const char *letter = strchr(letters, p[1]);
  if (!letter) {
    tally_lexer_fail(lexer, p, "unknown escape '\\%c': write \\\\ for a backslash", p[1]);
    return NULL;
  }
  *byte = meanings[letter - letters];
  return p + 2;
}

const char *tally_read_character(const struct tally_lexer *lexer, const char *start,
                                 const char *end, struct tally_expr *leaf) {
  char byte = 0;
  const char *p = start + 1 < end ? read_byte(lexer, start + 1, end, &byte) : end;
  if (!p)
    return NULL;
  if (p == end || *p != '\'') {
    tally_lexer_fail(lexer, start, "expected one character between ' and '; text goes in \"...\"");
    return NULL;
  }
  leaf->kind = TALLY_EXPR_CONSTANT;
  leaf->number = (unsigned char)byte;
  return p + 1;
}

const char *tally_read_string(const struct tally_lexer *lexer, const char *start, const char *end,
                              struct tally_expr *leaf) {
  leaf->kind = TALLY_EXPR_STRING;
  char *out = leaf->name = tally_rules_allocate(TALLY_MAX_TEXT + 1);
  for (const char *p = start + 1; p < end; out++) {
    if (*p == '"')
      return p + 1;
    if (!(p = read_byte(lexer, p, end, out)))
      return NULL;
    if (*out == '\0' || out - leaf->name == TALLY_MAX_TEXT - 1) {
      tally_lexer_fail(lexer, start, "a text has at most %d bytes, none of them 0",
                       TALLY_MAX_TEXT - 1);
      return NULL;
    }
  }
  tally_lexer_fail(lexer, start, "'\"' is never closed");
  return NULL;
}
