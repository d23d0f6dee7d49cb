/* [NAME =] ACTION [VALUE at] POINT [CLAUSE...], or on|off PATTERN at POINT [CLAUSE...] */
#include "rules/rule.h"

#include "common/buckets.h"
#include "common/name.h"
#include "common/pattern_heap.h"
#include "rules/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define QUOTING_HINT "; a pattern with spaces needs quotes"

#define ROW(id, ...) {__VA_ARGS__},
const struct tally_point_info tally_points[] = {TALLY_POINTS(ROW)};
const struct tally_action_info tally_actions[] = {TALLY_ACTIONS(ROW)};
const struct tally_by_info tally_by_keys[] = {TALLY_BY_KEYS(ROW)};

/* The words of a list, for a message: " a, b, c,". */
#define LISTED(id, word, ...) " " word ","

struct parser {
  struct tally_lexer *lexer;
  struct tally_rule *rule;
  struct tally_places *places;
};

static const struct clause *find_clause(const struct tally_word *word);

static bool ends_operand(const struct tally_word *word) {
  unsigned char last = (unsigned char)word->end[-1];
  return isalnum(last) || last > 0x7f || strchr("_$)]\"'", last);
}

/* `buckets` and `standby` may also be variables, but no variable has a number after it, or an
 * operand before it. */
static bool ends_value(const struct tally_lexer *lexer, size_t index) {
  const struct tally_word *word = &lexer->words[index];
  if (tally_word_is(word, "buckets"))
    return index + 1 < lexer->count && isdigit((unsigned char)word[1].text[0]);
  if (tally_word_is(word, "standby"))
    return index > lexer->next && ends_operand(word - 1);
  return tally_word_is(word, "at") || find_clause(word);
}

/* How many words there are before the next keyword. */
static size_t value_words(const struct tally_lexer *lexer) {
  size_t end = lexer->next;
  while (end < lexer->count && !ends_value(lexer, end))
    end++;
  return end - lexer->next;
}

static bool parse_value(struct parser *p, struct tally_value *value) {
  size_t words = value_words(p->lexer);
  if (words > 0)
    return tally_value_parse(p->lexer, words, value, &p->places->mentions);
  const struct tally_word *keyword = tally_lexer_expect(p->lexer, "a value");
  return keyword && tally_lexer_fail(p->lexer, keyword->start,
                                     "expected a value, not the keyword '%s'; "
                                     "put a parameter of that name in quotes",
                                     keyword->text);
}

/* Compiles the word from `offset` on. A malformed glob is usually a mistake, but could be a name
 * copied from a report, so it is accepted in quotes if it is a mark's name or a C++ signature. */
static bool compile_pattern(struct parser *p, const struct tally_word *word, size_t offset,
                            struct tally_pattern **pattern) {
  struct tally_pattern_error error;
  *pattern = tally_pattern_compile(word->text + offset, &error);
  const struct tally_pattern_error *fault = *pattern ? tally_pattern_flaw(*pattern) : &error;
  bool may_be_name =
      word->quoted && (p->rule->point == TALLY_POINT_MARK || strchr(word->text, '('));
  if (!fault || (*pattern && may_be_name))
    return true;
  const struct tally_word *next = tally_lexer_peek(p->lexer);
  return tally_lexer_fail(p->lexer, tally_word_source(word, offset + fault->offset),
                          "bad pattern: %s%s", fault->cause,
                          next && !find_clause(next) ? QUOTING_HINT : "");
}

static bool parse_pattern(struct parser *p, struct tally_pattern **pattern) {
  const struct tally_word *word = tally_lexer_expect(p->lexer, "a pattern");
  return word && compile_pattern(p, word, 0, pattern);
}

/* A or A-B, from `offset` on. */
static bool parse_lines(struct parser *p, const struct tally_word *word, size_t offset,
                        struct tally_lines *lines) {
  const char *text = word->text + offset;
  size_t first_length = strcspn(text, "-");
  char *first_text = tally_rules_copy(text, first_length);
  int64_t first, last;
  bool valid = tally_parse_integer(first_text, 1, UINT32_MAX, &first) &&
               tally_parse_integer(text[first_length] ? text + first_length + 1 : text, first,
                                   UINT32_MAX, &last);
  free(first_text);
  if (!valid)
    return tally_lexer_fail(p->lexer, tally_word_source(word, offset),
                            "expected a line from 1 up, or a range such as 10-20, not '%.60s'",
                            text);
  *lines = (struct tally_lines){(uint32_t)first, (uint32_t)last};
  return true;
}

static bool parse_line_point(struct parser *p, const struct tally_word *word, size_t offset) {
  char *colon = strrchr(word->text + offset, ':');
  if (!colon)
    return tally_lexer_fail(p->lexer, word->end, "expected ':LINE' after the file of 'line:'");
  if (strcmp(colon, ":*") != 0 &&
      !parse_lines(p, word, (size_t)(colon + 1 - word->text), &p->rule->point_lines))
    return false;
  *colon = '\0';
  return compile_pattern(p, word, offset, &p->rule->pattern);
}

static bool parse_point(struct parser *p) {
  const struct tally_word *word = tally_lexer_expect(p->lexer, "a function or another point");
  if (!word)
    return false;
  p->places->point = word->start;
  const char *text = word->text;
  size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz");
  bool prefixed = text[length] == ':' && text[length + 1] != ':' && strncmp(text, "re:", 3) != 0;
  for (size_t i = 0; prefixed && i < TALLY_POINT_KINDS; i++) {
    if (strlen(tally_points[i].name) == length && memcmp(tally_points[i].name, text, length) == 0) {
      p->rule->point = (enum tally_point)i;
      return i == TALLY_POINT_LINE ? parse_line_point(p, word, length + 1)
                                   : compile_pattern(p, word, length + 1, &p->rule->pattern);
    }
  }
  if (prefixed)
    return tally_lexer_fail(
        p->lexer, word->start,
        "unknown point '%.*s:': there are" TALLY_POINTS(LISTED) " and a function needs no prefix",
        length < 60 ? (int)length : 60, text);
  p->rule->bare = true;
  return compile_pattern(p, word, 0, &p->rule->pattern);
}

static bool parse_in(struct parser *p) { return parse_pattern(p, &p->rule->in); }
static bool parse_file(struct parser *p) { return parse_pattern(p, &p->rule->file); }
static bool parse_if(struct parser *p) { return parse_value(p, &p->rule->condition); }

static bool parse_late(struct parser *p) {
  p->rule->late = true;
  return true;
}

static bool parse_standby(struct parser *p) {
  p->rule->standby = true;
  return true;
}

static bool parse_line(struct parser *p) {
  const struct tally_word *word = tally_lexer_expect(p->lexer, "a line or a range of lines");
  return word && parse_lines(p, word, 0, &p->rule->lines);
}

static bool parse_number(struct parser *p, int64_t least, int64_t most, const char *what,
                         int64_t *number) {
  const struct tally_word *word = tally_lexer_expect(p->lexer, what);
  return word &&
         (tally_parse_integer(word->text, least, most, number) ||
          tally_lexer_fail(p->lexer, word->start, "expected %s, not '%.60s'", what, word->text));
}

static bool parse_capacity(struct parser *p) {
  return parse_number(p, 1, INT64_MAX, "a positive integer", &p->rule->capacity);
}

static bool parse_buckets(struct parser *p) {
  int64_t buckets;
  if (!parse_number(p, 1, TALLY_MAX_SPLIT, "an integer from 1 to 64", &buckets))
    return false;
  p->rule->buckets = (uint32_t)buckets;
  return true;
}

static bool parse_fidelity(struct parser *p) {
  int64_t fidelity;
  if (!parse_number(p, INT32_MIN, INT32_MAX, "an integer of 32 bits", &fidelity))
    return false;
  p->rule->fidelity = (int32_t)fidelity;
  return true;
}

static bool parse_key(struct parser *p, struct tally_breakdown *breakdown) {
  for (size_t i = 0; i < TALLY_BY_KINDS; i++) {
    const char *name = tally_by_keys[i].name;
    if (name && tally_word_is(tally_lexer_peek(p->lexer), name)) {
      p->lexer->next++;
      breakdown->by = (enum tally_by)i;
      breakdown->value.text = tally_rules_copy(name, strlen(name));
      return true;
    }
  }
  breakdown->by = TALLY_BY_VALUE;
  const char *earlier_name = p->places->mentions.name;
  if (!parse_value(p, &breakdown->value))
    return false;
  /* These are keys of their own unless a parameter has the name, so they work without -g. */
  if (strcmp(breakdown->value.text, "caller") == 0 || strcmp(breakdown->value.text, "stack") == 0)
    p->places->mentions.name = earlier_name;
  return true;
}

static bool parse_by(struct parser *p) {
  struct tally_rule *rule = p->rule;
  const char *place = p->lexer->words[p->lexer->next - 1].start;
  if (rule->breakdown_count == TALLY_MAX_BREAKDOWNS)
    return tally_lexer_fail(p->lexer, place, "a rule has at most %d breakdowns",
                            TALLY_MAX_BREAKDOWNS);
  rule->breakdowns =
      tally_rules_extend(rule->breakdowns, rule->breakdown_count, sizeof *rule->breakdowns);
  struct tally_breakdown *added = &rule->breakdowns[rule->breakdown_count++];
  if (!parse_key(p, added))
    return false;
  for (const struct tally_breakdown *earlier = rule->breakdowns; earlier < added; earlier++)
    if (strcmp(earlier->value.text, added->value.text) == 0)
      return tally_lexer_fail(p->lexer, place, "'by %.60s' is given twice", added->value.text);
  if (!p->places->by[added->by])
    p->places->by[added->by] = place;
  return true;
}

#define REPEATABLE SIZE_MAX

static const struct clause {
  const char *keyword;
  bool (*parse)(struct parser *parser);
  size_t place; /* the offset of its member in struct tally_places */
} clauses[] = {{"in", parse_in, offsetof(struct tally_places, in)},
               {"file", parse_file, offsetof(struct tally_places, file)},
               {"line", parse_line, offsetof(struct tally_places, line)},
               {"if", parse_if, offsetof(struct tally_places, condition)},
               {"by", parse_by, REPEATABLE},
               {"late", parse_late, offsetof(struct tally_places, late)},
               {"standby", parse_standby, offsetof(struct tally_places, standby)},
               {"buckets", parse_buckets, offsetof(struct tally_places, buckets)},
               {"capacity", parse_capacity, offsetof(struct tally_places, capacity)},
               {"fidelity", parse_fidelity, offsetof(struct tally_places, fidelity)}};

static const struct clause *find_clause(const struct tally_word *word) {
  for (size_t i = 0; i < sizeof clauses / sizeof *clauses; i++)
    if (tally_word_is(word, clauses[i].keyword))
      return &clauses[i];
  return NULL;
}

static bool parse_clause(struct parser *p) {
  const struct tally_word *word = &p->lexer->words[p->lexer->next++];
  const struct clause *clause = find_clause(word);
  if (!clause)
    return tally_lexer_fail(
        p->lexer, word->start,
        "expected in, file, line, if, by, late, standby, buckets, capacity or fidelity, not "
        "'%.60s'" QUOTING_HINT,
        word->text);
  if (clause->place != REPEATABLE) {
    const char **place = (const char **)((char *)p->places + clause->place);
    if (*place)
      return tally_lexer_fail(p->lexer, word->start, "'%s' is given twice", clause->keyword);
    *place = word->start;
  }
  return clause->parse(p);
}

static bool parse_name(struct parser *p) {
  struct tally_lexer *lexer = p->lexer;
  if (lexer->count < 2 || !tally_word_is(&lexer->words[1], "="))
    return true;
  const struct tally_word *word = &lexer->words[0];
  size_t length = strlen(word->text);
  if (length == 0 || length > TALLY_MAX_NAME)
    return tally_lexer_fail(lexer, word->start, "a name has from 1 to %d bytes", TALLY_MAX_NAME);
  p->rule->name = tally_rules_copy(word->text, length);
  p->places->name = word->start;
  lexer->next = 2;
  return true;
}

static bool parse_action(struct parser *p) {
  const struct tally_word *word = tally_lexer_expect(p->lexer, "an action");
  if (!word)
    return false;
  p->places->action = word->start;
  for (size_t i = 0; i < TALLY_ACTION_KINDS; i++) {
    if (tally_word_is(word, tally_actions[i].name)) {
      p->rule->action = (enum tally_action)i;
      return true;
    }
  }
  const struct tally_word *next = tally_lexer_peek(p->lexer);
  if (!p->rule->name && (strchr(word->text, '=') || (next && next->text[0] == '=')))
    return tally_lexer_fail(p->lexer, word->start,
                            "expected 'NAME = ACTION', with spaces around the '='");
  return tally_lexer_fail(p->lexer, word->start,
                          "unknown action '%.60s': there are" TALLY_ACTIONS(LISTED) " and set",
                          word->text);
}

/* The word after the action may be a function that is named like a keyword, so only a later `at`
 * shows that there is a value. */
static bool has_value(const struct tally_lexer *lexer) {
  struct tally_lexer rest = *lexer;
  if (rest.next == rest.count)
    return false;
  size_t words = value_words(&rest);
  rest.next += words > 0 ? words : 1;
  return tally_word_is(tally_lexer_peek(&rest), "at");
}

/* The runtime matches the pattern, so only its text is kept. */
static bool parse_switched_at(struct parser *p, const char *action) {
  struct tally_lexer *lexer = p->lexer;
  const struct tally_word *word = tally_lexer_peek(lexer);
  if (lexer->count - lexer->next < 2 || !tally_word_is(word + 1, "at"))
    return tally_lexer_fail(
        lexer, p->places->action,
        "'%s' needs the records to switch: write '%s PATTERN at POINT'" QUOTING_HINT, action,
        action);
  struct tally_pattern *pattern = NULL;
  lexer->next += 2;
  p->rule->switched = tally_rules_copy(word->text, strlen(word->text));
  bool valid = compile_pattern(p, word, 0, &pattern);
  tally_pattern_free(pattern);
  return valid;
}

static bool parse_value_at(struct parser *p) {
  const char *action = tally_actions[p->rule->action].name;
  if (tally_action_switches(p->rule->action))
    return parse_switched_at(p, action);
  if (!has_value(p->lexer))
    return tally_actions[p->rule->action].value != TALLY_REQUIRED_VALUE ||
           tally_lexer_fail(p->lexer, p->places->action,
                            "'%s' needs a value: write '%s VALUE at POINT'", action, action);
  if (tally_actions[p->rule->action].value == TALLY_NO_VALUE)
    return tally_lexer_fail(p->lexer, tally_lexer_peek(p->lexer)->start,
                            "'%s' takes no value: write '%s POINT'", action, action);
  if (!parse_value(p, &p->rule->value))
    return false;
  p->lexer->next++;
  return true;
}

/* Calls, marks and opcodes are in any number of files, whatever their pattern. */
static bool names_one_place(const struct tally_rule *rule, const struct tally_lexer *lexer,
                            const char *point) {
  const struct tally_word *word = lexer->words;
  while (word->start != point)
    word++;
  switch (tally_points[rule->point].naming) {
  case TALLY_NAMED_BY_FUNCTION:
  case TALLY_NAMED_BY_ORDINAL:
    return !strpbrk(word->text, "*?[,!") && strncmp(word->text, "re:", 3) != 0 &&
           !strstr(word->text, ":re:");
  case TALLY_NAMED_BY_LINE:
    return rule->point_lines.last != 0 && !strpbrk(word->text, "*?[,!");
  default:
    return false;
  }
}

bool tally_rule_parse(struct tally_lexer *lexer, struct tally_rule *rule,
                      struct tally_places *places) {
  struct parser parser = {lexer, rule, places};
  const char *start = lexer->words[0].start;
  rule->position = tally_lexer_position(lexer, start);
  rule->text = tally_rules_copy(start, (size_t)(lexer->words[lexer->count - 1].end - start));
  if (!parse_name(&parser) || !parse_action(&parser) || !parse_value_at(&parser) ||
      !parse_point(&parser))
    return false;
  while (tally_lexer_peek(lexer))
    if (!parse_clause(&parser))
      return false;
  rule->late |= rule->point == TALLY_POINT_OP;
  rule->names_one_place = names_one_place(rule, lexer, places->point);
  rule->uses_ret = places->mentions.ret != NULL;
  rule->uses_trips = places->mentions.trips != NULL;
  rule->uses_before = places->mentions.before != NULL;
  rule->uses_elapsed = places->mentions.elapsed != NULL;
  rule->uses_name = places->mentions.name != NULL;
  rule->uses_types = places->mentions.types != NULL;
  return true;
}

void tally_rule_free(struct tally_rule *rule) {
  free(rule->text);
  free(rule->name);
  free(rule->switched);
  tally_value_free(&rule->value);
  tally_value_free(&rule->condition);
  tally_pattern_free(rule->pattern);
  tally_pattern_free(rule->in);
  tally_pattern_free(rule->file);
  for (size_t i = 0; i < rule->breakdown_count; i++)
    tally_value_free(&rule->breakdowns[i].value);
  free(rule->breakdowns);
}
