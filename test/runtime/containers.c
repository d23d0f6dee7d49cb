// Programs that are each process 1 of a container, and share a folder.
// REQUIRES: root, kernel
// RUN: rm -rf %t && mkdir %t && cd %t && %modes cc p %s
//
// None takes another's dump for its own from before an exec, whichever /proc it sees.
// RUN: for proc in --mount-proc ''; do rm -f *.tally; \
// RUN:   for i in $(seq 12); do unshare --pid --fork $proc ./p.atomic exec; done; \
// RUN:   test "$(tally merge *.tally -o - | grep ^runs | cut -f2) $(tally get entry/work *.tally)" = '12 120'; \
// RUN: done
//
// One that starts while another runs leaves that one's log alone.
// RUN: export TALLY_FILE= TALLY_EVENTS=shared.log && mkfifo started go
// RUN: unshare --pid --fork --mount-proc ./p.atomic wait & \
// RUN:   cat started; unshare --pid --fork --mount-proc ./p.atomic nothing; : > go; wait $!
// RUN: test "$(tally get event/entry/work shared.log) $(tally get event/entry/work shared.1.log)" = '20 10'
//
// `tally run` gathers them, even without its environment.
// RUN: tally run -q -o run.tally -- sh -c \
// RUN:   'for i in 1 2 3; do env -i unshare --pid --fork --mount-proc ./p.sharded nothing & done; wait'
// RUN: test $(tally get entry/work run.tally) = 30 && not grep ^note run.tally

#include "work.h"

#include <fcntl.h>

int main(int argc, char **argv) {
  REQUIRE(getpid() == 1);
  work_times(10);
  CASE("exec") execlp("true", "true", NULL);
  CASE("wait") {
    close(open("started", O_WRONLY));
    close(open("go", O_RDONLY));
    work_times(10);
  }
}
