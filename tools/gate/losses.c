#include "gate/losses.h"

#include "gate/mentions.h"
#include "rules/rules.h"

#include <errno.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A set of points has the bit 1 << name_point for each. */
enum { ANY_POINT = (2 << OWN_NAME) - 1 };

struct search {
  const struct profile *const *profiles;
  const struct pairing *pairing;
  struct remarks *losses, *notes;
  unsigned missing_points; /* of the old records that have gone */
  bool has_new_function;   /* by its name, among those whose entries or exits have records */
  unsigned emptied_points; /* of the rules that have nothing left to count */
};

void sentence_add(struct remarks *sentences, const char *format, ...) {
  char sentence[2048];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(sentence, sizeof sentence, format, arguments);
  va_end(arguments);
  remarks_add(sentences, sentence);
}

static bool has_gone(const struct pair *pair) { return !pair->records[AFTER] && !pair->rename; }

static bool names_function(int point) {
  return point != OWN_NAME && tally_points[point].naming == TALLY_NAMED_BY_FUNCTION;
}

struct rule_facts {
  unsigned points; /* that its records are named after */
  bool excludes, needs_function;
  bool lists_every_function;
};

static struct rule_facts facts_of(const char *text) {
  struct rule_facts facts = {.points = ANY_POINT};
  struct tally_rules *parsed =
      tally_rules_parse(text, strlen(text), &(struct tally_rules_error){0});
  if (parsed && parsed->count == 1) {
    const struct tally_rule *rule = parsed->rules;
    facts.points = 1U << (rule->name || rule->point == TALLY_POINT_MARK ? OWN_NAME : rule->point);
    facts.excludes = rule->action == TALLY_ACTION_EXCLUDE;
    facts.needs_function = names_function(rule->point);
    facts.lists_every_function = facts.needs_function && !facts.excludes && !rule->name &&
                                 !rule->in && !rule->file && !rule->lines.first &&
                                 tally_pattern_matches(rule->pattern, "any function");
  }
  if (parsed)
    tally_rules_free(parsed);
  return facts;
}

static bool lists_every_function(const struct profile *profile) {
  for (size_t i = 0; i < profile->rules.count; i++)
    if (facts_of(profile->rules.items[i]->text).lists_every_function)
      return true;
  return false;
}

/* Returns the points of the rules that only the new program has. */
static unsigned check_new_rules(struct search *search) {
  const struct remarks *rules = &search->profiles[AFTER]->rules;
  unsigned points = 0;
  for (size_t i = 0; i < rules->count; i++) {
    const struct remark *rule = rules->items[i];
    if (!rule->number || remarks_find(&search->profiles[BEFORE]->rules, rule->text))
      continue;
    struct rule_facts facts = facts_of(rule->text);
    if (facts.excludes)
      sentence_add(search->losses, "only the new program has the rule '%.900s'", rule->text);
    else
      points |= facts.points;
  }
  return points;
}

/* A rule may be reworded, as long as its records stay. One for calls or loops may run out of sites.
 * But if no function has the name in a rule, it may just as well have been renamed as removed,
 * unless the new dump lists every function and none is new. */
static void check_rules(struct search *search) {
  unsigned doubtful = search->missing_points;
  if (lists_every_function(search->profiles[AFTER]))
    doubtful = search->has_new_function ? ANY_POINT : 0;
  unsigned reworded = check_new_rules(search) & ~search->missing_points;
  const struct remarks *rules = &search->profiles[BEFORE]->rules;
  for (size_t i = 0; i < rules->count; i++) {
    const struct remark *old = rules->items[i];
    const struct remark *new = remarks_find(&search->profiles[AFTER]->rules, old->text);
    if (!old->number || (new && new->number))
      continue;
    struct rule_facts facts = facts_of(old->text);
    if (facts.excludes || (!new && facts.points & reworded))
      continue;
    if (!new) {
      sentence_add(search->losses, "the new program was built without the rule '%.900s'",
                   old->text);
    } else if (facts.needs_function && facts.points & doubtful) {
      sentence_add(search->losses,
                   "the rule '%.900s' no longer matches a function; if that was renamed or "
                   "removed, change the rule and build both sides with it",
                   old->text);
    } else {
      search->emptied_points |= facts.points;
      sentence_add(search->notes, "the rule '%.900s' has nothing left to count", old->text);
    }
  }
}

/* A header leaves the dump when nothing in it is used any more. */
static bool is_compiled_file(const char *path) {
  static const char *const suffixes[] = {".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".cppm",
                                         ".m", ".mm", ".cu", ".i",   ".ii",  ".ll",  ".rs"};
  const char *suffix = strrchr(path, '.');
  for (size_t i = 0; suffix && i < sizeof suffixes / sizeof *suffixes; i++)
    if (strcasecmp(suffix, suffixes[i]) == 0)
      return true;
  return false;
}

/* The length of the folders with which both paths begin. */
static size_t shared_folders(const char *a, const char *b) {
  size_t length = 0;
  for (size_t i = 0; a[i] && a[i] == b[i]; i++)
    length = a[i] == '/' ? i + 1 : length;
  return length;
}

/* Where an old file would lie among the new sources, going by the nearest file that is still there.
 * NULL if those are not on this machine. */
static char *place_in_new_sources(const struct paths *paths, const char *path) {
  const char *nearest = NULL;
  size_t shared = 0;
  for (size_t i = 0; i < paths->sides[BEFORE].count; i++) {
    const struct remark *other = paths->sides[BEFORE].items[i];
    if (other->number && shared_folders(path, other->text) > shared)
      shared = shared_folders(path, nearest = other->text);
  }
  if (!nearest)
    return NULL;
  const char *partner = paths_partner(paths, nearest), *tail = nearest + shared;
  int root = (int)strlen(partner) - (int)strlen(tail);
  if (root < 0 || strcmp(partner + root, tail) != 0 || access(partner, F_OK) != 0)
    return NULL;
  return memory_format("%.*s%s", root, partner, path + shared);
}

/* Its folder must be there, or it may have been built elsewhere. */
static bool was_deleted(const struct paths *paths, const char *path) {
  char *place = place_in_new_sources(paths, path);
  bool deleted =
      place && access(place, F_OK) != 0 && errno == ENOENT && access(dirname(place), F_OK) == 0;
  free(place);
  return deleted;
}

/* A file is lost if the new dump has nothing from it, not even under another file's name. */
static void check_files(struct search *search, const struct tally_pattern *removed) {
  enum { HAS_GONE = 1, LIVES_ON = 2 };
  const struct pairing *pairing = search->pairing;
  struct remarks files = {0};
  for (const struct pair *pair = pairing->pairs; pair < pairing->pairs + pairing->count; pair++) {
    const struct record *old = pair->records[BEFORE];
    if (!old || !old->file || paths_partner(pairing->paths, old->file))
      continue;
    int point = name_point(old);
    if ((has_gone(pair) || pair->uncertain) && !(search->emptied_points >> point & 1))
      remarks_add(&files, old->file)->number |= HAS_GONE;
    else if (pair->records[AFTER] && point != TALLY_POINT_CALL && point != TALLY_POINT_THROW)
      remarks_add(&files, old->file)->number |= LIVES_ON;
  }
  for (size_t i = 0; i < files.count; i++) {
    const char *path = files.items[i]->text;
    if (files.items[i]->number != HAS_GONE || !is_compiled_file(path) ||
        (removed && tally_pattern_matches_file(removed, path)))
      continue;
    if (was_deleted(pairing->paths, path))
      sentence_add(search->notes, "%.900s was deleted", path);
    else
      sentence_add(search->losses,
                   "nothing in %.900s is counted any more; if it left the program, name it with "
                   "--removed, and if it only lost its last site, add the rule 'static *'",
                   path);
  }
  remarks_free(&files);
}

/* A file without sites leaves no trace, so nothing shows why sites have gone from it. */
static void admit_doubt(struct search *search) {
  if (lists_every_function(search->profiles[AFTER]))
    return;
  bool lost_sites = false;
  for (size_t i = 0; i < search->pairing->count; i++) {
    const struct pair *pair = &search->pairing->pairs[i];
    const struct record *old = pair->records[BEFORE], *new = pair->records[AFTER];
    lost_sites |= old && (new ? record_sites(new) < record_sites(old)
                              : has_gone(pair) && (search->emptied_points || !old->file) &&
                                    record_sites(old));
  }
  if (lost_sites && !search->losses->count)
    sentence_add(search->notes, "some sites have gone, as they also would if a file was compiled "
                                "without Tally; with the rule 'static *', the gate can tell");
}

static void check_notes(struct search *search) {
  static const char *const keys[] = {"lost-process", "skipped-input", "mixed-rules", "other-abi"};
  for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
    if (profile_note(search->profiles[AFTER], keys[i]) &&
        !profile_note(search->profiles[BEFORE], keys[i]))
      sentence_add(search->losses, "only the new dump has the note '%s'", keys[i]);
}

void losses_find(const struct profile *const profiles[SIDES], const struct pairing *pairing,
                 const struct tally_pattern *removed, struct remarks *losses,
                 struct remarks *notes) {
  struct search search = {
      .profiles = profiles, .pairing = pairing, .losses = losses, .notes = notes};
  if (profiles[BEFORE]->record_count && !profiles[AFTER]->record_count &&
      !profiles[AFTER]->rules.count) {
    sentence_add(losses, "the new dump has no rule and no record");
    return;
  }
  for (const struct pair *pair = pairing->pairs; pair < pairing->pairs + pairing->count; pair++) {
    if (has_gone(pair))
      search.missing_points |= 1U << name_point(pair->records[BEFORE]);
    else if (!pair->records[BEFORE] || pair->rename)
      search.has_new_function |= names_function(name_point(pair_record(pair)));
  }
  check_rules(&search);
  check_files(&search, removed);
  check_notes(&search);
  admit_doubt(&search);
}
