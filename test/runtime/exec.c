// Counts survive exec, and a failed exec does not double them.
// RUN: rm -rf %t && mkdir %t && cd %t && %modes cc p %s
// RUN: %each --work 10 --files 1 p other
// RUN: %each --work 15 --files 1 p failed
// RUN: %each --work 15 --only plain --env TALLY_FILE=all.tally --env TALLY_APPEND=1 p failed
// RUN: %each --work 15 --files 1 --env TALLY_FILE=out.tally p failed
// RUN: %each --work 65 --files 1 p execv
// RUN: %each --work 65 --files 1 --env TALLY_FILE=out.tally p execv
// RUN: %each --work 25 --files 2 --env TALLY_FILE=out.tally p forked
// RUN: %each --work 15 --files 2 --runs 2 p spawned
// RUN: %each --work 15 --files 2 --runs 2 --only live --env TALLY_FILE=out.tally p spawned
// RUN: %each --work 10 --files 1 --only plain --note replaced --env TALLY_FILE=out.tally p spawned
//
// The search of PATH is libc's: a script without #!, a file that may not be run, an empty entry.
// RUN: mkdir a b && echo 'exit 9' > a/script && echo 'exit $1' > b/script && chmod +x b/script
// RUN: if has glibc; then %each --work 10 --status 7 --env PATH=/none::%t/a:%t/b p script; fi
// RUN: %each --work 10 --status 13 --env PATH=%t/a:/none p script
// RUN: %each --work 10 --status 2 --env PATH=/none p script
//
// RUN: %modes cc static %s -static
// RUN: %each --work 65 --files 1 static execv
// RUN: %each --work 10 --files 1 static other
// RUN: if has glibc; then %each --work 10 --status 7 --env PATH=/none::%t/a:%t/b static script; fi
// RUN: %each --work 10 --status 13 --env PATH=%t/a:/none static script
// RUN: %each --work 10 --status 2 --env PATH=/none static script

#include "work.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>

/* Each form starts the next, and the last starts "last". */
static void chain(char **argv) {
  char *self = argv[0];
  CASE("execv") execv(self, (char *[]){self, "execl", NULL});
  CASE("execl") execl(self, self, "execle", NULL);
  CASE("execle") execle(self, self, "execvp", NULL, environ);
  CASE("execvp") execvp(self, (char *[]){self, "execve", NULL});
  CASE("execve") execve(self, (char *[]){self, "fexecve", NULL}, environ);
  CASE("fexecve") {
    fexecve(open(self, O_RDONLY), (char *[]){self, "last", NULL}, environ);
    /* riscv64's glibc needs execveat for that, which qemu 7 lacks. */
    if (errno == ENOSYS && getenv("EMULATOR"))
      execv(self, (char *[]){self, "last", NULL});
  }
}

int main(int argc, char **argv) {
  pid_t child;
  CASE("last") {
    work_times(5);
    return 0;
  }
  work_times(10);
  chain(argv);
  CASE("other") execlp("true", "true", NULL);
  CASE("script") {
    execlp("script", "script", "7", NULL);
    return errno;
  }
  CASE("failed") {
    REQUIRE(execl("/no/such/program", "program", NULL) == -1 && errno == ENOENT);
    work_times(5);
  }
  CASE("forked") {
    if ((child = fork()) == 0) {
      work_times(10);
      execl(argv[0], argv[0], "last", NULL);
    }
    await_child(child);
  }
  CASE("spawned") {
    char *arguments[] = {argv[0], "last", NULL};
    REQUIRE(posix_spawn(&child, argv[0], NULL, NULL, arguments, environ) == 0);
    await_child(child);
  }
}
