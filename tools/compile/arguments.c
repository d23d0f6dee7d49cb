#include "compile/arguments.h"

#include "cli/message.h"
#include "compile/files.h"
#include "support/memory.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { MAX_RESPONSE_DEPTH = 100 };

/* Where CMake and Meson try out the compiler. */
#define CHECK_FOLDERS                                                                              \
  "*/@(CMakeFiles/@(*/CompilerId*|CMakeTmp|CMakeScratch|_CMakeLTOTest*)|meson-private)/*"

static void expand(struct words *expanded, const char *word, int depth) {
  FILE *file = word[0] == '@' ? fopen(word + 1, "r") : NULL;
  if (file && depth == MAX_RESPONSE_DEPTH)
    cli_fail("%s: response files are nested more than %d deep", word + 1, MAX_RESPONSE_DEPTH);
  char *text = NULL;
  bool was_read = file && getdelim(&text, &(size_t){0}, '\0', file) > 0 && feof(file);
  if (was_read) {
    struct words inner = {0};
    words_split(&inner, text + (starts_with(text, "\xef\xbb\xbf") ? 3 : 0));
    for (size_t i = 0; i < inner.count; i++)
      expand(expanded, inner.items[i], depth + 1);
    free((void *)inner.items);
  } else {
    WORDS_ADD(expanded, word);
    free(text);
  }
  if (file)
    fclose(file);
}

void arguments_expand(struct words *expanded, const char *word) { expand(expanded, word, 0); }

struct words arguments_expand_all(const struct words *arguments) {
  if (words_contain(arguments, "--rsp-quoting=windows"))
    return *arguments;
  struct words expanded = {0};
  for (size_t i = 0; i < arguments->count; i++)
    arguments_expand(&expanded, arguments->items[i]);
  return expanded;
}

const char *arguments_as_response_file(const struct words *words) {
  int descriptor = memfd_create("arguments", 0);
  FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
  for (size_t i = 0; file && i < words->count; i++) {
    putc('"', file);
    for (const char *next = words->items[i]; *next; next++)
      fprintf(file, strchr("\"\\", *next) ? "\\%c" : "%c", *next);
    fputs("\"\n", file);
  }
  if (!file || fflush(file) != 0)
    cli_fail("cannot write a response file: %s", strerror(errno));
  return memory_format("@/proc/self/fd/%d", descriptor);
}

bool argument_takes_value(const char *argument) {
  /* -Xlinker, -Xclang, -Xarch_host and the like hand the next word to another tool. */
  if (starts_with(argument, "-X"))
    return !is_among(argument, " -X -Xcompiler -Xparser ") &&
           (!strchr(argument, '=') || starts_with(argument, "-Xopenmp-target="));
  return is_among(
      argument,
      " -o -x -A -B -D -F -G -I -L -T -U -b -e -l -u -z -MF -MJ -MQ -MT -Tbss -Tdata -Ttext -arch"
      " -ccc-gcc-name -ccc-install-dir -cxx-isystem -dependency-dot -dependency-file -dumpdir"
      " -fdebug-compilation-dir -fmodules-user-build-path -gen-cdb-fragment-path -idirafter"
      " -iframework -imacros -imultilib -include -include-pch -iprefix -iquote -isysroot -isystem"
      " -isystem-after -ivfsoverlay -iwithprefix -iwithprefixbefore -iwithsysroot -meabi -mllvm"
      " -module-dependency-dir -mthread-model -resource-dir -rpath -serialize-diagnostics"
      " -stdlib++-isystem -target -vfsoverlay -working-directory --analyzer-output --assert"
      " --config --define-macro --for-linker --force-link --imacros --include --include-directory"
      " --include-directory-after --include-prefix --language --library-directory --output --param"
      " --prefix --rtlib --serialize-diagnostics --std --stdlib --sysroot --undefine-macro ");
}

static void remove_end_of_options(struct words *arguments, size_t index) {
  for (size_t i = index + 1; i < arguments->count; i++) {
    const char *input = arguments->items[i];
    arguments->items[i - 1] = input[0] == '-' && input[1] ? memory_format("./%s", input) : input;
  }
  arguments->items[--arguments->count] = NULL;
}

/* `value` is the word after the argument, if that takes one, and else the argument itself. */
static void note_header_folder(struct request *request, const char *argument, const char *value) {
  static const char *const options[] = {"-I", "-iquote", "-isystem"};
  for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
    if (!starts_with(argument, options[i]))
      continue;
    const char *folder = value == argument ? argument + strlen(options[i]) : value;
    WORDS_ADD(&request->header_folders, folder);
    if (starts_with(argument, "-isystem"))
      WORDS_ADD(&request->system_folders, folder);
  }
}

static bool is_source(const char *input, const char *language) {
  const char *dot = strrchr(input, '.');
  return strcmp(language, "none") != 0 ||
         (dot &&
          is_among(dot + 1, " c i cc cp cpp cxx c++ C CC CPP CXX C++ ii cppm m mm M cu hip cl"
                            " ll bc s S sx asm h hh hpp hxx H "));
}

static void note_files(struct request *request, const struct words *arguments) {
  const char *language = "none";
  bool compiles = false, stops_at_assembly = false, emits_llvm = false;
  for (size_t i = 0; i < arguments->count; i++) {
    const char *argument = arguments->items[i];
    const char *value = argument_takes_value(argument) ? arguments->items[++i] : NULL;
    if (is_among(argument, " -o --output "))
      request->output = value;
    else if (starts_with(argument, "--output="))
      request->output = strchr(argument, '=') + 1;
    else if (starts_with(argument, "-o") && !starts_with(argument, "-obj"))
      request->output = argument + strlen("-o");
    else if (starts_with(argument, "-x") || strcmp(argument, "--language") == 0)
      language = value ? value : argument + strlen("-x");
    else if ((argument[0] != '-' || !argument[1]) && is_source(argument, language))
      WORDS_ADD(&request->sources, argument);
    request->makes_no_code |= is_among(argument, " -E -M -MM -fsyntax-only --analyze -### --help ");
    compiles |= strcmp(argument, "-c") == 0;
    stops_at_assembly |= strcmp(argument, "-S") == 0;
    emits_llvm |= strcmp(argument, "-emit-llvm") == 0;
  }
  if (stops_at_assembly)
    request->object_suffix = emits_llvm ? ".ll" : ".s";
  else if (compiles)
    request->object_suffix = emits_llvm ? ".bc" : ".o";
}

struct request arguments_examine(struct words *arguments) {
  struct request request = {0};
  if (arguments->count > 0 && starts_with(arguments->items[0], "-cc1"))
    return request;
  bool preprocesses = false, omits_line_markers = false;
  for (size_t i = 0; i < arguments->count; i++) {
    if (strcmp(arguments->items[i], "--") == 0)
      remove_end_of_options(arguments, i);
    if (i == arguments->count)
      break;
    const char *argument = arguments->items[i];
    if (argument_takes_value(argument) && ++i == arguments->count)
      return (struct request){0};
    note_header_folder(&request, argument, arguments->items[i]);
    request.remaps_paths |=
        starts_with(argument, "-ffile-prefix-map=") || starts_with(argument, "-fdebug-prefix-map=");
    /* `main` may come from a library, and any input from a configuration file. */
    request.reads_config_file |= starts_with(argument, "--config");
    request.needs_tally |= argument[0] != '-' || is_among(argument, " - -Xlinker ") ||
                           starts_with(argument, "-l") || starts_with(argument, "-Wl,") ||
                           starts_with(argument, "--for-linker") || request.reads_config_file;
    request.stops_before_link |= is_among(argument, " -c -S -E -M -MM -fsyntax-only ");
    request.drops_libc |= is_among(argument, " -nostdlib -nodefaultlibs -nolibc ");
    request.is_configure_check |= is_among(argument, " conftest.c conftest.cc conftest.cpp ");
    if (starts_with(argument, "-fsave-optimization-record") ||
        strcmp(argument, "-fno-save-optimization-record") == 0)
      request.names_remark_format = starts_with(argument, "-fsave");
    preprocesses |= strcmp(argument, "-E") == 0;
    omits_line_markers |= strcmp(argument, "-P") == 0;
  }
  note_files(&request, arguments);
  request.is_configure_check |=
      fnmatch(CHECK_FOLDERS, path_absolute(request.output ? request.output : "a.out"),
              FNM_EXTMATCH) == 0;
  request.preprocesses_to_file = preprocesses && request.output && !omits_line_markers;
  return request;
}
