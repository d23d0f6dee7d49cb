#include "compile/rustc_arguments.h"

#include "compile/files.h"
#include "support/memory.h"

#include <fnmatch.h>
#include <string.h>

/* A file holds one argument on each line. One that cannot be read is left for rustc to refuse. */
static struct words expand(const struct words *given) {
  struct words all = {0};
  for (size_t i = 0; i < given->count; i++) {
    char *rest = given->items[i][0] == '@' ? file_read(given->items[i] + 1, NULL) : NULL;
    if (!rest)
      WORDS_ADD(&all, given->items[i]);
    while (rest && *rest) {
      char *line = strsep(&rest, "\n");
      line[strcspn(line, "\r")] = '\0';
      WORDS_ADD(&all, line);
    }
  }
  return all;
}

static bool takes_value(const char *option) {
  return is_among(option, " -A -C -D -F -L -W -Z -l -o --allow --cap-lints --cfg --check-cfg "
                          "--codegen --color --crate-name --crate-type --deny --diagnostic-width "
                          "--edition --emit --env-set --error-format --explain --extern --forbid "
                          "--force-warn --json --out-dir --print --remap-path-prefix "
                          "--remap-path-scope --sysroot --target --warn ");
}

/* Whether a list with commas has an item that matches. */
static bool lists(const char *list, const char *pattern) {
  return fnmatch(memory_format("?(*,)@(%s)?([,=]*)", pattern), list, FNM_EXTMATCH) == 0;
}

static void note_option(struct rustc_request *request, const char *option, const char *value) {
  if (strcmp(option, "--target") == 0)
    request->target = value;
  else if (strcmp(option, "--out-dir") == 0)
    request->out_dir = value;
  else if (strcmp(option, "-o") == 0)
    request->output = value;
  else if (strcmp(option, "-g") == 0)
    request->debug_info = "2";
  else if (is_among(option, " -C --codegen ") && starts_with(value, "debuginfo="))
    request->debug_info = value + strlen("debuginfo=");
  request->drops_libc |= lists(value, "link[-_]arg?(s)=*-nost@(dlib|artfiles)*");
  request->names_mangling |= lists(value, "symbol[-_]mangling[-_]version");
  request->runs_in_build |= strcmp(option, "--crate-name") == 0 && lists(value, "build_script_*");
}

struct rustc_request rustc_arguments_examine(const struct words *given) {
  struct rustc_request request = {.debug_info = "0"};
  const struct words all = expand(given);
  const char *types = NULL, *emits = NULL;
  bool only_prints = false, is_test = false;
  for (size_t i = 0, count; i < all.count; i += count) {
    const char *word = all.items[i], *value = "";
    size_t length = starts_with(word, "--") ? strcspn(word, "=") : strnlen(word, 2);
    const char *option = memory_format("%.*s", (int)length, word);
    count = takes_value(word) && i + 1 < all.count ? 2 : 1;
    if (takes_value(option))
      value = count == 2 ? all.items[i + 1] : word + length + (word[length] == '=');
    if (word[0] != '-')
      request.source = word;
    else if (strcmp(option, "--crate-type") == 0)
      types = memory_format("%s,%s", types ? types : "", value);
    else if (strcmp(option, "--emit") == 0)
      emits = memory_format("%s,%s", emits ? emits : "", value);
    only_prints |=
        is_among(option, " -h -V --help --version --explain ") ||
        (strcmp(option, "--print") == 0 && !lists(value, "link-args|native-static-libs"));
    is_test |= strcmp(word, "--test") == 0;
    note_option(&request, option, value);
    if (!is_among(option, " -C --codegen ") || !starts_with(value, "incremental="))
      words_append(&request.arguments, all.items + i, count);
  }
  request.asks_version = words_contain(&all, "-vV");
  request.makes_code = request.source && !only_prints && (!emits || lists(emits, "link|obj"));
  request.is_program = is_test || !types || lists(types, "bin");
  request.runs_in_build |= !is_test && types && lists(types, "proc-macro");
  request.links = (!emits || lists(emits, "link")) &&
                  (request.is_program || lists(types, "dylib|cdylib|proc-macro"));
  return request;
}
