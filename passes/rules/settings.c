#include "rules/settings.h"

#include "common/buckets.h"
#include "rules/bare.h"
#include "rules/memory.h"

#include <stdlib.h>
#include <string.h>

static bool choose(const char *value, const char *yes, const char *no, bool *choice) {
  *choice = strcmp(value, yes) == 0;
  return *choice || strcmp(value, no) == 0;
}

static bool set_update(struct tally_settings *settings, const char *value) {
  settings->update = strcmp(value, "auto") == 0      ? TALLY_SET_AUTO
                     : strcmp(value, "atomic") == 0  ? TALLY_SET_ATOMIC
                     : strcmp(value, "sharded") == 0 ? TALLY_SET_SHARDED
                                                     : TALLY_SET_NO_UPDATE;
  return settings->update != TALLY_SET_NO_UPDATE;
}

static bool set_optimize(struct tally_settings *settings, const char *value) {
  settings->optimize_given = true;
  return choose(value, "on", "off", &settings->optimize);
}

static bool set_runtime(struct tally_settings *settings, const char *value) {
  return choose(value, "bare", "hosted", &settings->bare);
}

static bool set_timer_paths(struct tally_settings *settings, const char *value) {
  int64_t number;
  bool valid = tally_parse_integer(value, 1, 10000, &number);
  settings->timer_paths = (uint32_t)number;
  return valid;
}

static bool set_buckets(struct tally_settings *settings, const char *value) {
  int64_t number;
  bool valid = tally_parse_integer(value, 1, TALLY_MAX_SPLIT, &number);
  settings->buckets = (uint32_t)number;
  return valid;
}

static bool set_fidelity(struct tally_settings *settings, const char *value) {
  int64_t number;
  bool valid = tally_parse_integer(value, INT32_MIN, INT32_MAX, &number);
  settings->fidelity = (int32_t)number;
  return valid;
}

static bool set_stats(struct tally_settings *settings, const char *value) {
  free(settings->stats);
  settings->stats = tally_rules_copy(value, strlen(value));
  return *value != '\0';
}

static const struct setting {
  const char *prefix;
  bool (*set)(struct tally_settings *settings, const char *value);
  const char *expected;
} known[] = {{"update=", set_update, "auto, atomic or sharded"},
             {"buckets=", set_buckets, "an integer from 1 to 64"},
             {"fidelity=", set_fidelity, "an integer of 32 bits"},
             {"stats=", set_stats, "a folder"},
             {"optimize=", set_optimize, "on or off"},
             {"runtime=", set_runtime, "hosted or bare"},
             {"timer-paths=", set_timer_paths, "an integer from 1 to 10000"}};

struct tally_settings tally_settings_default(void) {
  return (struct tally_settings){
      .optimize = true, .buckets = TALLY_DEFAULT_SPLIT, .fidelity = INT32_MIN, .timer_paths = 64};
}

static bool parse_setting(struct tally_lexer *lexer, struct tally_settings *settings) {
  const struct tally_word *word = tally_lexer_expect(lexer, "KEY=VALUE");
  if (!word)
    return false;
  for (const struct setting *s = known; s < known + sizeof known / sizeof *known; s++) {
    size_t length = strlen(s->prefix);
    if (strncmp(word->text, s->prefix, length) == 0)
      return s->set(settings, word->text + length) ||
             tally_lexer_fail(lexer, tally_word_source(word, length),
                              "expected %s after '%s', not '%.60s'", s->expected, s->prefix,
                              word->text + length);
  }
  if (!strchr(word->text, '='))
    return tally_lexer_fail(lexer, word->start, "expected KEY=VALUE, without spaces, not '%.60s'",
                            word->text);
  return tally_lexer_fail(
      lexer, word->start,
      "unknown setting '%.60s': there are update, buckets, fidelity, stats, optimize, runtime "
      "and timer-paths",
      word->text);
}

bool tally_settings_parse(struct tally_lexer *lexer, struct tally_settings *settings) {
  do {
    const struct tally_word *word = tally_lexer_peek(lexer);
    if (!parse_setting(lexer, settings) || !tally_settings_check_bare(lexer, word, settings))
      return false;
  } while (tally_lexer_peek(lexer));
  return true;
}
