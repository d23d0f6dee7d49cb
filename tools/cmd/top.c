#include "cli/clock.h"
#include "cli/load.h"
#include "cli/message.h"
#include "io/live_switch.h"
#include "top/top_screen.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OPTION_SORT = OPTION_FIRST_FREE, OPTION_EVERY };

/* The first rates come this soon, however long the interval. */
static const int64_t first_interval_ns = 250 * NS_PER_MS;

struct request {
  struct view view;
  enum rate_order order;
  int64_t every_ns;
  char **operands;
  int operand_count;
};

extern const struct verb verb_top;

static struct request parse(int argc, char **argv) {
  static const char *const orders[] = {
      [ORDER_RATE] = "rate", [ORDER_TOTAL] = "total", [ORDER_NAME] = "name", NULL};
  struct request request = {.view.wildcards = WILDCARDS_SEE_ALL_SPELLINGS,
                            .every_ns = NS_PER_SECOND};
  for (int key; (key = cli_next_option(&verb_top, argc, argv)) != -1;) {
    if (key == OPTION_SORT)
      request.order = cli_parse_choice("--sort", optarg, orders);
    else if (key == OPTION_EVERY)
      request.every_ns = cli_parse_duration("--every", optarg, 10 * NS_PER_MS);
    else
      cli_take_view_option(&request.view, key);
  }
  request.operands = argv + optind;
  request.operand_count = argc - optind;
  if (request.operand_count == 0)
    cli_fail_usage(&verb_top, "no file to watch");
  for (int i = 0; i < request.operand_count; i++)
    if (strcmp(request.operands[i], "-") == 0 || strcmp(request.operands[i], "@-") == 0)
      cli_fail("top reads its input again and again, so that cannot be standard input");
  return request;
}

static const char *state_of(const struct profile *snapshot) {
  if (profile_note(snapshot, "running"))
    return "running";
  return profile_note(snapshot, "killed") ? "killed" : "ended, or not run with TALLY_LIVE=1";
}

/* Folders are listed each time, as processes come and go. */
static bool list_inputs(const struct request *request, struct input_list *inputs,
                        struct failure *failure) {
  bool listed = true;
  for (int i = 0; listed && i < request->operand_count; i++)
    listed = input_list_add(inputs, request->operands[i], failure);
  return listed;
}

/* Returns what to tell the user, which the caller frees. */
static char *switch_records(const struct request *request, const char *text, bool on) {
  struct tally_pattern_error error;
  struct tally_pattern *pattern = tally_pattern_compile(text, &error);
  if (!pattern)
    return memory_format("bad pattern: %s", error.cause);
  struct input_list inputs = {0};
  struct switch_result result = {0};
  struct failure failure;
  bool done = list_inputs(request, &inputs, &failure) &&
              live_switch(&inputs, &(struct switch_request){text, pattern, on}, &result, &failure);
  char *message = done ? memory_format("switched %s %zu of %zu on standby", on ? "on" : "off",
                                       result.selected, result.names.count)
                       : memory_copy_text(failure.text);
  remarks_free(&result.names);
  input_list_free(&inputs);
  tally_pattern_free(pattern);
  return message;
}

static bool update(struct top_screen *screen, const struct request *request,
                   struct failure *failure) {
  struct input_list inputs = {0};
  struct profile snapshot = {0};
  int64_t now = clock_now();
  bool read =
      list_inputs(request, &inputs, failure) && input_read(&snapshot, &inputs, NULL, failure);
  screen->state = read ? state_of(&snapshot) : failure->text;
  if (read) {
    cli_apply_view(&snapshot, &request->view);
    rates_update(&screen->rates, &snapshot, now);
    rates_sort(&screen->rates, screen->order, screen->reversed);
  }
  profile_free(&snapshot);
  input_list_free(&inputs);
  return read;
}

static int run(int argc, char **argv) {
  struct request request = parse(argc, argv);
  struct top_screen screen = {.title = request.operands[0], .order = request.order};
  struct failure failure;
  if (!update(&screen, &request, &failure))
    cli_fail("%s", failure.text);
  if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
    cli_fail("top needs a terminal; in a script, use 'tally show --rate --since OLD'");
  if (!top_screen_open())
    cli_fail("the terminal's type is unknown; set TERM");

  int64_t due =
      clock_now() + (request.every_ns < first_interval_ns ? request.every_ns : first_interval_ns);
  while (!screen.quit) {
    top_screen_draw(&screen);
    if (!top_screen_take_key(&screen, clock_timeout_ms(screen.paused ? NEVER : due)))
      break;
    if (screen.entered) {
      screen.message = switch_records(&request, *screen.pattern ? screen.pattern : "*",
                                      screen.entered == PROMPT_ON);
      screen.entered = PROMPT_NONE;
      update(&screen, &request, &failure); /* the next rates start from here */
      due = clock_now() + request.every_ns;
    } else if (!screen.paused && clock_now() >= due) {
      update(&screen, &request, &failure);
      due = clock_now() + request.every_ns;
    }
  }
  top_screen_close();
  free(screen.message);
  rates_free(&screen.rates);
  return EXIT_DONE;
}

const struct verb verb_top = {
    .name = "top",
    .summary = "watch the rates of a running program",
    .synopsis = "[OPTION...] FILE...",
    .description =
        "FILE is the live file of a program that runs with TALLY_LIVE=1, or a folder of\n"
        "them. Keys: r, t and n sort, / filters, p pauses, q quits; o and O switch records\n"
        "of 'standby' rules on and off.",
    .options =
        (const struct cli_option[]){
            {"every", OPTION_EVERY, "TIME", "how often to refresh (default 1s)"},
            {"sort", OPTION_SORT, "KEY", "rate (the default), total or name"},
            CLI_MATCH_OPTION,
            CLI_FILE_OPTION,
            CLI_FOLD_OPTION,
            {0},
        },
    .examples = "TALLY_LIVE=1 TALLY_FILE=server.tally ./server &\n"
                "tally top server.tally --match 'entry/*'",
    .run = run,
};
