#include "inventory/refusal.h"

#include "cli/message.h"
#include "common/pattern_parts.h"
#include "inventory/names.h"
#include "rules/nearest.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_EXPLAINED = 10, MOST_NEAREST = 3, PART_OF_NAME = 100 };

struct build_names {
  const struct inventory *inventories;
  size_t count;
};

static struct name_cursor names_of(struct build_names build, uint32_t role) {
  return (struct name_cursor){build.inventories, build.count, role, 0};
}

/* How far a name is from a pattern's longest run of plain characters; SIZE_MAX if it is not near.
 * The name may also have scopes before that, and anything where the pattern has a wildcard. */
static size_t distance_to(const char *stem, bool is_prefix, char *name) {
  size_t length = strlen(stem), best = SIZE_MAX;
  bool holds_stem = length > 1 && strcasestr(name, stem);
  for (char *part = name; part; part = strstr(part, "::")) {
    part += strspn(part, ":");
    char *end = part + (is_prefix ? strnlen(part, length) : strlen(part)), kept = *end;
    *end = '\0';
    best = MIN(best, tally_misspelling(stem, part));
    *end = kept;
  }
  return best == SIZE_MAX && holds_stem ? PART_OF_NAME : best;
}

static char *longest_run(const char *pattern, bool *is_prefix) {
  const char *best = pattern;
  size_t best_length = 0;
  for (const char *run = pattern; *run; run += strspn(run, "*?[](),!")) {
    size_t length = strcspn(run, "*?[](),!");
    if (length > best_length) {
      best = run;
      best_length = length;
    }
    run += length;
  }
  *is_prefix = best[best_length] == '*';
  return memory_format("%.*s", (int)best_length, best);
}

struct near_name {
  char *text;
  size_t distance;
};

static int compare_near(const struct near_name *a, const struct near_name *b) {
  if (a->distance != b->distance)
    return a->distance < b->distance ? -1 : 1;
  int longer = (int)strlen(a->text) - (int)strlen(b->text);
  return longer ? longer : strcmp(a->text, b->text);
}

/* Keeps the nearest in order, and frees the name that falls out. */
static void rank(struct near_name nearest[MOST_NEAREST], struct near_name name) {
  for (size_t i = 0; i < MOST_NEAREST && name.text && name.distance != SIZE_MAX; i++) {
    int order = nearest[i].text ? compare_near(&name, &nearest[i]) : -1;
    if (order == 0)
      break;
    if (order < 0) {
      struct near_name displaced = nearest[i];
      nearest[i] = name;
      name = displaced;
    }
  }
  free(name.text);
}

static void print_nearest(FILE *message, struct name_cursor names, const char *pattern) {
  bool is_prefix;
  char *stem = longest_run(names.role == TALLY_ROLE_FILE ? basename(pattern) : pattern, &is_prefix);
  struct near_name nearest[MOST_NEAREST] = {0};
  while (name_cursor_next(&names)) {
    char *typed = name_cursor_typed(&names);
    rank(nearest, (struct near_name){typed, distance_to(stem, is_prefix, typed)});
  }
  for (size_t i = 0; i < MOST_NEAREST && nearest[i].text; i++) {
    bool is_last = i + 1 == MOST_NEAREST || !nearest[i + 1].text;
    fprintf(message, "%s'%s'%s",
            i == 0    ? "; did you mean "
            : is_last ? " or "
                      : ", ",
            nearest[i].text, is_last ? "?" : "");
    free(nearest[i].text);
  }
  free(stem);
}

static const char *noun_for(uint32_t role) {
  return role == TALLY_ROLE_FILE           ? "file"
         : role == 1U << TALLY_POINT_THROW ? "type that is thrown"
         : role == 1U << TALLY_POINT_CALL  ? "function that is called"
                                           : "function";
}

/* Returns false if the pattern does match a name. */
static bool explain_pattern(FILE *message, struct build_names build, uint32_t role,
                            const struct tally_pattern *pattern) {
  if (!pattern || name_cursor_matches(names_of(build, role), pattern))
    return false;
  if (role == TALLY_ROLE_FUNCTION &&
      name_cursor_matches(names_of(build, 1U << TALLY_POINT_CALL), pattern)) {
    fprintf(message, "'%s' is not compiled in this build; 'call:%s' has its calls", pattern->text,
            pattern->text);
  } else if (role == 1U << TALLY_POINT_CALL &&
             name_cursor_matches(names_of(build, TALLY_ROLE_FUNCTION), pattern)) {
    fprintf(message, "'%s' is never called by its name; leave out 'call:' for its entries",
            pattern->text);
  } else {
    fprintf(message, "no %s is named '%s'", noun_for(role), pattern->text);
    print_nearest(message, names_of(build, role), pattern->text);
  }
  return true;
}

static void explain(const struct tally_rule *rule, struct build_names build) {
  for (size_t i = 0; i < build.count; i++) {
    const char *reason = inventory_reason_for_miss(&build.inventories[i], rule->text);
    if (reason) {
      cli_say("'%s' counts nothing: %s", rule->text, reason);
      return;
    }
  }
  char *why;
  size_t length;
  FILE *message = memory_open_stream(&why, &length);
  bool is_listed = !rule_is_unforeseeable(rule) || role_after(rule->point) == TALLY_ROLE_FUNCTION;
  if (!(is_listed && explain_pattern(message, build, role_after(rule->point), rule->pattern)) &&
      !explain_pattern(message, build, TALLY_ROLE_FUNCTION, rule->in) &&
      !explain_pattern(message, build, TALLY_ROLE_FILE, rule->file))
    fprintf(message, "there is no '%s:' site there", tally_points[rule->point].name);
  fclose(message);
  cli_say("'%s' matches nothing: %s", rule->text, why);
  free(why);
}

bool explain_unmatched_rules(const struct tally_rules *rules, const struct selection *selection,
                             const struct inventory *inventories, size_t count) {
  size_t unmatched = 0;
  for (size_t i = 0; (i = selection_next_unmatched(selection, i)) < rules->count; i++)
    if (++unmatched <= MOST_EXPLAINED)
      explain(&rules->rules[i], (struct build_names){inventories, count});
  if (unmatched > MOST_EXPLAINED)
    cli_say("%zu more rules match nothing", unmatched - MOST_EXPLAINED);
  return unmatched > 0;
}
