#include "show/questions.h"

#include "profile/name_parts.h"
#include "rules/matcher.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

/* A record's name, read as [time/ or event/]POINT/SUBJECT[/...] and then the ratios after `:`. */
struct reading {
  const struct record *record;
  struct name_part point, subject;
  const char *ratios;
};

static struct reading read_name(const struct record *record) {
  struct reading reading = {.record = record, .ratios = ""};
  struct name_part part = name_parts(record->name, record->name_length), before = {0};
  while (name_part_next(&part) && part.separator != ':') {
    if (!reading.subject.text && before.text && (part.role || name_part_is(&before, "line"))) {
      reading.point = before;
      reading.subject = part;
    }
    before = part;
  }
  if (part.separator == ':')
    reading.ratios = part.text - 1;
  return reading;
}

static const char *choices_of(void *state) {
  struct questions *questions = state;
  if (!questions->choices) {
    struct tally_cxx_name name = cxx_name_of(questions->function, strlen(questions->function));
    questions->choices = tally_cxx_choices(&name);
  }
  return questions->choices;
}

static void forget_function(struct questions *questions) {
  free(questions->function);
  free(questions->unadorned);
  free(questions->choices);
  questions->choices = NULL;
}

static bool selects_subject(struct questions *questions, const struct tally_rule *rule,
                            const struct name_part *subject) {
  struct tally_cxx_name name = cxx_name_of(subject->text, subject->length);
  const char *last = questions->function;
  if (!last || strncmp(last, name.text, name.length) != 0 || last[name.length]) {
    forget_function(questions);
    questions->function = memcpy(memory_new(name.length + 1, 1), name.text, name.length);
    questions->unadorned = memcpy(memory_new(name.parameters + 1, 1), name.text, name.parameters);
  }
  if (rule->point == TALLY_POINT_LINE)
    return tally_pattern_matches_file(rule->pattern, questions->function);
  struct tally_spellings spellings = {.listed = {questions->function, questions->unadorned},
                                      .count = 2,
                                      .choices = choices_of,
                                      .closure = questions};
  return tally_spellings_match(&spellings, rule->pattern);
}

/* What follows the name that the rule's sites have, or NULL if the record is not of those sites. */
static const char *ratios_after(struct questions *questions, const struct tally_rule *rule,
                                const struct reading *reading) {
  const struct record *record = reading->record;
  if (rule->name) {
    const char *rest =
        starts_with(record->name, rule->name) ? record->name + strlen(rule->name) : NULL;
    return rest && (!*rest || *rest == ':') ? rest : NULL;
  }
  if (!reading->subject.text ||
      !(name_part_is(&reading->point, tally_points[rule->point].name) ||
        (rule->point == TALLY_POINT_ENTRY && name_part_is(&reading->point, "time"))))
    return NULL;
  if (rule->file && record->file && !tally_pattern_matches_file(rule->file, record->file))
    return NULL;
  return selects_subject(questions, rule, &reading->subject) ? reading->ratios : NULL;
}

static bool has_ratio(const char *ratios, const char *text) {
  return !text || strstr(ratios, text);
}

/* Are these the ratios that the rule's value, condition, `late` and key add to a name? */
static bool are_ratios_of(const struct question *question, const char *ratios) {
  const struct tally_rule *rule = question->parsed->rules;
  const char *value = !rule->name && tally_actions[rule->action].infix ? rule->value.text : NULL;
  const char *condition = rule->name ? NULL : rule->condition.text;
  bool late = !rule->name && rule->late && rule->point != TALLY_POINT_OP;
  int missing = !!value + !!condition + late + !!question->key;
  for (struct name_part part = name_parts(ratios, strlen(ratios)); name_part_next(&part);)
    missing -= part.separator == ':';
  const char *key = strstr(ratios, ":by-");
  return missing == 0 && has_ratio(ratios, value) && has_ratio(ratios, condition) &&
         (key ? question->key && has_ratio(key, question->key) : !question->key);
}

static struct answers answered(struct questions *questions, const struct record *record,
                               uint64_t among) {
  struct answers answers = {0};
  struct reading reading = read_name(record);
  for (; among; among &= among - 1) {
    int index = __builtin_ctzll(among);
    const struct question *question = &questions->items[index];
    const char *ratios = ratios_after(questions, question->parsed->rules, &reading);
    answers.is_incidental |= ratios && record->kind == KIND_COUNT;
    if (ratios && question->kind == record->kind && are_ratios_of(question, ratios))
      answers.questions |= UINT64_C(1) << index;
  }
  answers.is_incidental &= !answers.questions;
  return answers;
}

struct answers questions_answered(struct questions *questions, const struct record *record) {
  if (questions->count == 0)
    return (struct answers){0};
  return answered(questions, record, UINT64_MAX >> (MAX_QUESTIONS - questions->count));
}

/* False if there is no room. A rule that this release cannot read asks nothing. */
static bool add_rule(struct questions *questions, const char *text) {
  struct tally_rules *parsed =
      tally_rules_parse(text, strlen(text), &(struct tally_rules_error){0});
  const struct tally_rule *rule = parsed && parsed->count == 1 ? parsed->rules : NULL;
  bool asks = rule && tally_actions[rule->action].record && tally_action_adds_code(rule->action);
  if (!asks || questions->count + 1 + rule->breakdown_count > MAX_QUESTIONS) {
    tally_rules_free(parsed);
    return !asks;
  }
  int kind = tally_op_kind(tally_actions[rule->action].op);
  questions->zero |= UINT64_C(1) << questions->count;
  questions->items[questions->count++] = (struct question){parsed, NULL, kind};
  for (size_t i = 0; i < rule->breakdown_count; i++)
    questions->items[questions->count++] =
        (struct question){parsed, rule->breakdowns[i].value.text, kind};
  return true;
}

void questions_read(struct questions *questions, const struct profile *profile) {
  for (size_t i = 0; i < profile->rules.count; i++)
    if (profile->rules.items[i]->number && !add_rule(questions, profile->rules.items[i]->text)) {
      questions_free(questions);
      return;
    }
  for (size_t i = 0; questions->zero && i < profile->record_count; i++)
    if (profile->records[i]->number.value)
      questions->zero &= ~answered(questions, profile->records[i], questions->zero).questions;
}

void questions_free(struct questions *questions) {
  for (size_t i = 0; i < questions->count; i++)
    if (!questions->items[i].key)
      tally_rules_free(questions->items[i].parsed);
  forget_function(questions);
  *questions = (struct questions){0};
}
