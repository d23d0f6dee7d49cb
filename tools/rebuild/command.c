#include "rebuild/command.h"

#include "compile/files.h"
#include "support/memory.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define LATEST "%s/commands/latest"
#define BY_ID "%s/commands/%016" PRIx64

/* Any variable may steer a Makefile, so all are kept but these. */
static bool is_kept(const char *assignment) {
  static const char others[] =
      "@(*TOKEN*|*SECRET*|*PASS@(WORD|WD|PHRASE)*|*_PASS|*CREDENTIAL*|"
      "*AUTH*|?(*_)?(API)KEY*|*COOKIE*|*_PROXY|SSH_*|GPG_*|DBUS_*|XDG_RUNTIME_DIR|"
      "*DISPLAY|TERM|TMUX*|TMPDIR|TALLY_*)";
  char *name = memory_format("%.*s", (int)strcspn(assignment, "="), assignment);
  bool is_other = fnmatch(others, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
  free(name);
  return !is_other;
}

struct command command_given(char **arguments) {
  struct command command = {0};
  for (; *arguments; arguments++)
    WORDS_ADD(&command.arguments, *arguments);
  for (char **assignment = environ; *assignment; assignment++)
    WORDS_ADD(&command.environment, *assignment);
  command.id = words_hash(&command.arguments);
  return command;
}

void command_remember(const char *folder, const struct command *command) {
  struct words kept = {0}, fields = {0};
  for (size_t i = 0; i < command->environment.count; i++)
    if (is_kept(command->environment.items[i]))
      WORDS_ADD(&kept, command->environment.items[i]);
  fields_add(&fields, "argument", &command->arguments);
  fields_add(&fields, "variable", &kept);
  mkdir(memory_format("%s/commands", folder), S_IRWXU);
  fields_write(memory_format(BY_ID, folder, command->id), &fields);
  fields_write(memory_format(LATEST, folder), &fields);
}

struct command command_recall(const char *folder, uint64_t id) {
  struct words fields =
      fields_read(id ? memory_format(BY_ID, folder, id) : memory_format(LATEST, folder));
  struct command command = {.arguments = fields_values(&fields, "argument"),
                            .environment = fields_values(&fields, "variable"),
                            .is_remembered = true};
  for (char **assignment = environ; *assignment; assignment++)
    if (!is_kept(*assignment))
      WORDS_ADD(&command.environment, *assignment);
  command.id = words_hash(&command.arguments);
  return command;
}

const char *command_text(const struct command *command) {
  const char *text = "";
  for (size_t i = 0; i < command->arguments.count; i++) {
    const char *word = command->arguments.items[i], *quote = strchr(word, ' ') ? "\"" : "";
    text = memory_format("%s%s%s%s%s", text, i ? " " : "", quote, word, quote);
  }
  return text;
}
