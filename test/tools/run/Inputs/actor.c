/* Does what its arguments say, in order. Each is VERB, VERB:TEXT or VERB:TEXT:NUMBER. */
#define _GNU_SOURCE
#include <tally.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is(const char *verb, const char *word) { return strcmp(verb, word) == 0; }

static void await_line(void) {
  for (char byte = 0; byte != '\n' && read(STDIN_FILENO, &byte, 1) == 1;)
    continue;
}

static bool record(const char *verb, const char *name, int64_t number) {
  if (is(verb, "count"))
    tally_count(name, number);
  else if (is(verb, "hist"))
    tally_hist(name, number);
  else if (is(verb, "gauge"))
    tally_gauge(name, number);
  else if (is(verb, "event"))
    tally_event_int(name, number);
  else if (is(verb, "begin"))
    tally_begin(name);
  else if (is(verb, "end"))
    tally_end(name);
  else if (is(verb, "reset"))
    tally_reset();
  else
    return false;
  return true;
}

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    char *rest = argv[i];
    const char *verb = strsep(&rest, ":");
    const char *text = rest ? strsep(&rest, ":") : "";
    int64_t number = rest ? strtoll(rest, NULL, 10) : 0;
    if (record(verb, text, number))
      continue;
    if (is(verb, "say")) {
      puts(text);
    } else if (is(verb, "warn")) {
      fprintf(stderr, "%s\n", text);
    } else if (is(verb, "mumble")) {
      fputs(text, stdout);
      fflush(stdout);
    } else if (is(verb, "flush")) {
      fflush(stdout);
    } else if (is(verb, "await")) {
      await_line();
    } else if (is(verb, "fork")) { /* the child does the rest, and then the parent does */
      if (fork() > 0)
        wait(NULL);
    } else if (is(verb, "daemon")) {
      if (fork() > 0)
        return 0;
    } else if (is(verb, "exec")) {
      argv[i] = argv[0];
      execv(argv[0], argv + i);
    } else if (is(verb, "become")) { /* the program TEXT, with the rest as its arguments */
      execv(text, argv + i);
    } else if (is(verb, "spin")) {
      while (usleep(1000) == 0)
        tally_count(text, 1000);
    } else if (is(verb, "raise")) {
      raise((int)number);
    } else {
      return is(verb, "exit") ? (int)number : EXIT_FAILURE;
    }
  }
  return 0;
}
