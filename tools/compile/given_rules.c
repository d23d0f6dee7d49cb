#include "compile/given_rules.h"

#include "cli/message.h"
#include "compile/files.h"
#include "support/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

void given_rules_take_option(struct given_rules *rules, int key, const char *value) {
  if (key == OPTION_RULES) {
    char *earlier = rules->text;
    rules->text = earlier ? memory_format("%s\n%s", earlier, value) : memory_copy_text(value);
    free(earlier);
  } else if (rules->path && !paths_name_one_file(rules->path, value)) {
    cli_fail("rules are given as the file '%s' and as the file '%s': give one", rules->path, value);
  } else {
    rules->path = value;
  }
}

static void take_environment(struct given_rules *rules, int key, const char *variable) {
  const char *value = getenv(variable);
  if (value && *value)
    given_rules_take_option(rules, key, value);
}

/* Stops just past the parser's limit, for the parser to refuse. Returns the length. */
static size_t read_file(struct given_rules *rules) {
  FILE *file = fopen(rules->path, "rb");
  size_t length = 0, capacity = 0;
  while (file && !feof(file) && !ferror(file) && length <= TALLY_MAX_RULES_TEXT) {
    rules->text = memory_reserve(rules->text, &capacity, length + BUFSIZ + 1, 1);
    length += fread(rules->text + length, 1, BUFSIZ, file);
    rules->text[length] = '\0';
  }
  struct stat status;
  if (!file || ferror(file) || fstat(fileno(file), &status) != 0)
    cli_fail("cannot read the rules in '%s': %s", rules->path, strerror(errno));
  fclose(file);
  /* A pipe can be read only once. */
  rules->path = S_ISREG(status.st_mode) ? realpath(rules->path, NULL) : NULL;
  return length;
}

void given_rules_load(struct given_rules *rules) {
  const char *origin = "--rules";
  if (!rules->text && !rules->path) {
    origin = "TALLY_RULES";
    take_environment(rules, OPTION_RULES, origin);
    take_environment(rules, OPTION_RULES_FILE, "TALLY_RULES_FILE");
  }
  if (rules->text && rules->path)
    cli_fail("rules are given both as text and as the file '%s': give one", rules->path);
  if (!rules->text && !rules->path)
    return;
  if (rules->path)
    origin = rules->path;
  size_t length = rules->text ? strlen(rules->text) : read_file(rules);
  struct tally_rules_error error;
  rules->parsed = tally_rules_parse(rules->text, length, &error);
  if (!rules->parsed)
    cli_fail("%s:%u:%u: error: %s", origin, error.position.line, error.position.column,
             error.cause);
  const Bytef *bytes = (const Bytef *)rules->text;
  rules->hash = (uint64_t)crc32_z(0, bytes, length) << 32 | adler32_z(1, bytes, length);
}
