#include "cli/load.h"
#include "cli/message.h"
#include "cli/output.h"
#include "common/name.h"
#include "profile/name_match.h"
#include "query/query.h"
#include "query/short_names.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

extern const struct verb verb_get;

enum { OPTION_FIELD = OPTION_FIRST_FREE };

/* The one field that is a list, which it prints as JSON does. */
static const char buckets_field[] = "buckets";

/* These belong to a name on standby, whatever its kind. */
static const char on_field[] = "on_ns", off_field[] = "off_ns";

static bool has_field(enum kind kind, const char *field) {
  return !field || kind_field(kind, field) ||
         (kind == KIND_HIST && strcmp(field, buckets_field) == 0);
}

static void check_field(const char *name) {
  if (strcmp(name, "path") == 0 || strcmp(name, "context") == 0)
    cli_fail("get adds up over every %s; 'tally export --format json' lists them", name);
  const char *choices[MAX_FIELD_NAMES + 4] = {buckets_field, on_field, off_field};
  all_field_names(choices + 3);
  cli_parse_choice("--field", name, choices);
}

/* The total of the first kind of record that has the name and the field, or NULL. */
static const struct record *find_total(struct profile *profile, const char *name, const char *field,
                                       struct profile *totals) {
  const struct record *without_field = NULL;
  for (int kind = 0; kind < KINDS; kind++) {
    struct record *total = NULL;
    struct failure failure;
    if (!profile_total(profile, kind, name, totals, &total, &failure))
      cli_fail("%s", failure.text);
    if (total && has_field(kind, field))
      return total;
    if (total)
      without_field = total;
  }
  if (without_field)
    cli_fail("'%s' is a record of kind %s, which has no field '%s'; its first is '%s'", name,
             kind_name(without_field->kind), field, kind_fields(without_field->kind)->name);
  return NULL;
}

/* A name copied from a report or a dump has escapes for its control characters. */
static const struct record *find_unescaped(struct profile *profile, const char *name,
                                           const char *field, struct profile *totals) {
  char *bytes = memory_copy_text(name);
  const struct record *total =
      strchr(name, '\\') && text_unescape(bytes) ? find_total(profile, bytes, field, totals) : NULL;
  free(bytes);
  return total;
}

/* The full name that a shortened one stands for, which the caller frees. NULL if there is none, or
 * several, which it then says. */
static char *find_spelled(const struct profile *profile, const char *typed, bool *several) {
  struct remarks names = {0};
  for (size_t i = 0; i < profile->record_count; i++) {
    const char *name = profile->records[i]->name;
    size_t length = name_spelled(typed, name);
    /* Of other kinds, only a record has a number, and not what it is beneath. */
    if (length &&
        (!name[length] || (name[length] == '/' && profile->records[i]->kind == KIND_COUNT))) {
      char *whole = memory_format("%.*s", (int)length, name);
      remarks_add(&names, whole);
      free(whole);
    }
  }
  char *found = names.count == 1 ? memory_copy_text(names.items[0]->text) : NULL;
  *several = names.count > 1;
  if (*several) {
    struct short_names shortened = {.profiles = {profile}};
    char *first = short_name(&shortened, names.items[0]->text, strlen(names.items[0]->text));
    char *second = short_name(&shortened, names.items[1]->text, strlen(names.items[1]->text));
    cli_say("'%s' stands for %zu names, such as '%s' and '%s'; give one of them, or add them up "
            "with --match or --fold templates",
            typed, names.count, first, second);
    free(first);
    free(second);
    short_names_free(&shortened);
  }
  remarks_free(&names);
  return found;
}

static void report_missing(const struct profile *profile, const char *name) {
  struct suggestion suggestion = {.typed = name};
  for (size_t i = 0; i < profile->record_count; i++)
    suggestion_offer(&suggestion, profile->records[i]->name);
  if (suggestion.nearest)
    cli_say("no record is named '%s'; did you mean '%s'?", name, suggestion.nearest);
  else
    cli_say("no record is named '%s': it was never instrumented%s", name,
            strchr(name, '*') ? " (get takes a name, not a pattern)" : "");
}

static void print_buckets(FILE *stream, const struct hist *hist) {
  putc('[', stream);
  for (uint32_t i = 0; i < hist->bucket_count; i++)
    fprintf(stream, "%s[%" PRId64 ",%" PRId64 ",%" PRId64 "]", i ? "," : "", hist->buckets[i].low,
            bucket_high(hist, &hist->buckets[i]), hist->buckets[i].count);
  fputs("]\n", stream);
}

static void print_field(const struct profile *totals, const struct record *total,
                        const char *name) {
  const struct field *field = name ? kind_field(total->kind, name) : kind_fields(total->kind);
  struct output output = output_open(NULL);
  if (field)
    fprintf(output.stream, "%s\n", number_text(field->read(totals, total)).text);
  else
    print_buckets(output.stream, total->hist);
  output_close(&output);
  if (name && record_has_bounds(total) && (strcmp(name, "min") == 0 || strcmp(name, "max") == 0))
    cli_say("note: this is only a bound, as the dump covers a part of a run");
}

static int get_time(const struct profile *profile, const char *name, const char *field) {
  const struct standby *standby = standby_of(&profile->standbys, name);
  if (!standby) {
    cli_say("no record on standby is named '%s'", name);
    return EXIT_FINDING;
  }
  struct output output = output_open(NULL);
  fprintf(output.stream, "%" PRId64 "\n",
          strcmp(field, on_field) == 0 ? standby->state.on_ns : standby->state.off_ns);
  output_close(&output);
  if (standby->state.bounds)
    cli_say("note: this is only a bound, as a process was killed");
  return EXIT_DONE;
}

/* Of the records that the name's total is made of. */
struct parts {
  size_t measured, off;
};

static bool is_part(const struct record *record, const char *name) {
  size_t length = strlen(name);
  if (strncmp(record->name, name, length) != 0)
    return false;
  struct tally_name_walk walk = tally_name_walk(record->name, record->name_length);
  bool divides = length == record->name_length;
  for (size_t end; (end = tally_name_next_separator(&walk)) < record->name_length;) {
    if (end >= length && (record->name[end] != '/' || record->kind != KIND_COUNT))
      return false;
    divides |= end == length;
  }
  return divides;
}

static struct parts count_parts(const struct profile *profile, const char *name) {
  struct parts parts = {0, 0};
  for (size_t i = 0; profile->standbys.count && i < profile->record_count; i++) {
    const struct record *record = profile->records[i];
    if (!is_part(record, name))
      continue;
    bool off = record_was_off(profile, record);
    parts.off += off;
    parts.measured += !off;
  }
  /* A breakdown has no rows until it has been on. */
  parts.off +=
      parts.off + parts.measured == 0 && standby_was_never_on(standby_of(&profile->standbys, name));
  return parts;
}

static int get(struct profile *profile, const char *name, const char *field) {
  if (field && (strcmp(field, on_field) == 0 || strcmp(field, off_field) == 0))
    return get_time(profile, name, field);
  struct parts parts =
      field && strcmp(field, "static") == 0 ? (struct parts){0, 0} : count_parts(profile, name);
  if (parts.off && !parts.measured) {
    cli_say("'%s' is on standby and was never switched on, so it has no number", name);
    return EXIT_FINDING;
  }
  if (parts.off)
    cli_say("note: %zu of its %zu parts were never switched on", parts.off,
            parts.off + parts.measured);
  struct profile totals = {0};
  const struct record *total = find_total(profile, name, field, &totals);
  if (!total)
    total = find_unescaped(profile, name, field, &totals);
  bool several = false;
  char *spelled = total ? NULL : find_spelled(profile, name, &several);
  if (spelled)
    total = find_total(profile, spelled, field, &totals);
  free(spelled);
  if (total)
    print_field(&totals, total, field);
  else if (!several)
    report_missing(profile, name);
  for (size_t i = 0; i < profile->notes.count; i++)
    profile_add_note(&totals, profile->notes.items[i]->text, profile->notes.items[i]->number);
  cli_warn_of_losses(&totals);
  profile_free(&totals);
  return total ? EXIT_DONE : EXIT_FINDING;
}

static int run_get(int argc, char **argv) {
  struct view view = {0};
  const char *field = NULL;
  for (int key; (key = cli_next_option(&verb_get, argc, argv)) != -1;) {
    if (!cli_take_view_option(&view, key))
      field = optarg;
  }
  if (field)
    check_field(field);
  if (optind == argc)
    cli_fail_usage(&verb_get, "no NAME");
  struct profile profile = cli_load(&verb_get, argv + optind + 1, argc - optind - 1, NULL);
  int status = cli_select(&profile, &view) ? get(&profile, argv[optind], field) : EXIT_FINDING;
  profile_free(&profile);
  cli_free_view(&view);
  return status;
}

const struct verb verb_get = {
    .name = "get",
    .summary = "print one exact number, for scripts",
    .synopsis = "NAME FILE... [OPTION...]",
    .description =
        "NAME is no pattern. The number is a total: over a counter's parts, over files, over\n"
        "an event's contexts and over a timer's paths. The fields, the default first:\n"
        "  count   value static\n"
        "  hist    count sum min max buckets\n"
        "  gauge   level max mean capacity full\n"
        "  timer   calls total_ns self_ns\n"
        "  event   count sum min max\n"
        "A record on standby also has on_ns and off_ns.",
    .options = (const struct cli_option[]){{"field", OPTION_FIELD, "F", "which number to print"},
                                           CLI_MATCH_OPTION,
                                           CLI_FILE_OPTION,
                                           CLI_FOLD_OPTION,
                                           {0}},
    .examples = "tally get entry/parse_expr all.tally\n"
                "tally get call/realloc:arg1 all.tally --field max",
    .run = run_get,
};
