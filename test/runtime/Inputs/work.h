/* The unit of work that the tests count: by the rules in work.rules, and by a name that the pass
 * cannot see. */
#ifndef TALLY_TEST_WORK_H
#define TALLY_TEST_WORK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <tally.h>
#include <unistd.h>

#define REQUIRE(condition)                                                                         \
  ((condition) ? (void)0 : (dprintf(2, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

#define CASE(name) if (strcmp(argv[1], name) == 0)

static inline void work(int size) {
  const char *volatile name = "by-name";
  tally_count(name, size);
}

static inline void work_times(int count) {
  while (count-- > 0)
    work(3);
}

static inline void await_child(pid_t child) {
  int status;
  REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

#endif
