#include "cli/verb.h"

#include "cli/message.h"
#include "cli/output.h"
#include "support/number.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 32, HELP_COLUMN = 24 };

static const struct cli_option help_option = {"help", 'h', NULL, "print this help"};

/* The verb's options and then --help; NULL after that. */
static const struct cli_option *next_option(const struct verb *verb,
                                            const struct cli_option *option) {
  if (option == &help_option)
    return NULL;
  option = option ? option + 1 : verb->options;
  return option && option->name ? option : &help_option;
}

static void print_option(const struct cli_option *option) {
  int width = option->key < CLI_LONG_ONLY ? printf("  -%c, ", option->key) : printf("      ");
  width += printf("--%s", option->name);
  if (option->argument)
    width += printf(" %s", option->argument);
  if (width + 2 > HELP_COLUMN) {
    putchar('\n');
    width = 0;
  }
  printf("%*s%s\n", HELP_COLUMN - width, "", option->help);
}

void cli_print_help(const struct verb *verb) {
  struct output output = output_open(NULL);
  printf("tally %s: %s\n\nUsage: tally %s %s\n", verb->name, verb->summary, verb->name,
         verb->synopsis);
  if (verb->description)
    printf("\n%s\n", verb->description);
  puts("\nOptions:");
  for (const struct cli_option *each = next_option(verb, NULL); each;
       each = next_option(verb, each))
    print_option(each);
  puts("\nExamples:");
  for (const char *line = verb->examples; *line;) {
    int length = (int)strcspn(line, "\n");
    printf("  %.*s\n", length, line);
    line += length + (line[length] == '\n');
  }
  output_close(&output);
}

void cli_fail_usage(const struct verb *verb, const char *format, ...) {
  char message[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  cli_say("%s", message);
  fprintf(stderr, "Usage: tally %s %s\nSee 'tally %s --help'.\n", verb->name, verb->synopsis,
          verb->name);
  exit(EXIT_ERROR);
}

_Noreturn static void refuse_option(const struct verb *verb, const char *word) {
  char typed[128];
  const char *name = word + strspn(word, "-");
  snprintf(typed, sizeof typed, "%.*s", (int)strcspn(name, "="), name);
  struct suggestion suggestion = {.typed = typed};
  for (const struct cli_option *each = next_option(verb, NULL); each;
       each = next_option(verb, each))
    suggestion_offer(&suggestion, each->name);
  int length = (int)strcspn(word, "=");
  if (!suggestion.nearest)
    cli_fail_usage(verb, "unknown option '%.*s'", length, word);
  if (suggestion.distance == 0 && name - word == 2)
    cli_fail_usage(verb, "--%s takes no value", typed);
  cli_fail_usage(verb, "unknown option '%.*s'; did you mean '--%s'?", length, word,
                 suggestion.nearest);
}

/* getopt_long moves on from a word only after its last letter. */
static const char *refused_word(char **argv, int index_before) {
  bool finished = optind > index_before && argv[optind - 1][0] == '-' && argv[optind - 1][1];
  return finished ? argv[optind - 1] : argv[optind];
}

int cli_next_option(const struct verb *verb, int argc, char **argv) {
  struct option options[MOST_OPTIONS + 1] = {{0}}, *option = options;
  char letters[2 * MOST_OPTIONS + 3] = "";
  char *letter = stpcpy(letters, verb->runs_command ? "+:" : ":");
  for (const struct cli_option *each = next_option(verb, NULL); each;
       each = next_option(verb, each)) {
    *option++ = (struct option){each->name, each->argument ? required_argument : no_argument, NULL,
                                each->key};
    if (each->key < CLI_LONG_ONLY) {
      *letter++ = (char)each->key;
      letter = stpcpy(letter, each->argument ? ":" : "");
    }
  }
  int index_before = optind ? optind : 1;
  int key = getopt_long(argc, argv, letters, options, NULL);
  if (key == ':')
    cli_fail_usage(verb, "%s needs a value", argv[optind - 1]);
  if (key == '?')
    refuse_option(verb, refused_word(argv, index_before));
  if (key == help_option.key) {
    cli_print_help(verb);
    exit(EXIT_DONE);
  }
  return key;
}

int64_t cli_parse_count(const char *option, const char *text) {
  int64_t count = 0;
  if (!parse_int64(text, &count) || count < 0)
    cli_fail("%s takes a whole number, not '%s'", option, text);
  return count;
}

size_t cli_parse_top(const char *text) {
  int64_t top = cli_parse_count("--top", text);
  return top ? (size_t)top : SIZE_MAX;
}

double cli_parse_percentage(const char *option, const char *text) {
  double share = 0;
  if (!parse_percentage(text, &share))
    cli_fail("%s takes a percentage such as 5%%, not '%s'", option, text);
  return share;
}

size_t cli_parse_choice(const char *option, const char *text, const char *const *choices) {
  struct suggestion suggestion = {.typed = text};
  char all[512] = "";
  for (size_t i = 0; choices[i]; i++) {
    if (strcmp(text, choices[i]) == 0)
      return i;
    suggestion_offer(&suggestion, choices[i]);
    size_t used = strlen(all);
    snprintf(all + used, sizeof all - used, "%s%s", i ? ", " : "", choices[i]);
  }
  if (suggestion.nearest)
    cli_fail("unknown %s '%s'; did you mean '%s'?", option, text, suggestion.nearest);
  cli_fail("unknown %s '%s'; choose from %s", option, text, all);
}
