// REQUIRES: kernel
// RUN: rm -rf %t && mkdir %t && cd %t && %modes cc library.so %s -Dmain=unused -shared -fPIC
// RUN: %modes cc p %s -Wl,--no-as-needed %t/library.so.sharded
//
// A program that wants no dump may forbid every system call but the one that ends it.
// RUN: for way in return _exit quick_exit; do %each --work 0 --files 0 --env TALLY_FILE= p $way; done
// RUN: %each --work 0 --files 0 --only plain --status -31 p return
//
// A file system may have neither hard links nor RENAME_NOREPLACE, or no locks.
// RUN: %each --work 30 --files 2 p no-links
// RUN: %each --work 30 --files 2 --env TALLY_FILE=out.tally p no-links
// RUN: appending='--only plain --env TALLY_FILE=all.tally --env TALLY_APPEND=1'
// RUN: %each --work 30 --files 1 $appending p no-flock
// RUN: %each --work 30 --files 2 --warnings 2 $appending p no-locks
//
// A process that is killed in the middle of its dump leaves nothing behind.
// RUN: %each --work 0 --files 0 --only plain --status -31 p killed-writing
//
// Whatever the umask, the user can read the dump and enter its folder.
// RUN: TALLY_FILE=new/out.tally ./p.atomic umask
// RUN: test "$(stat -c %%a new new/out.tally | xargs)" = '700 600'

#include "refuse.h"
#include "work.h"

#include <errno.h>
#include <sys/stat.h>

static void fork_worker(void) {
  pid_t child = fork();
  work_times(10);
  if (child == 0)
    exit(0);
  await_child(child);
}

static void forbid_all_but_exit(void) {
  filter_calls(SYS_exit_group, SECCOMP_RET_ALLOW, SECCOMP_RET_KILL_PROCESS);
}

int main(int argc, char **argv) {
  work_times(10);
  CASE("return") forbid_all_but_exit();
  CASE("_exit") forbid_all_but_exit(), _exit(0);
  CASE("quick_exit") forbid_all_but_exit(), quick_exit(0);
  CASE("no-links") refuse(SYS_linkat, EPERM), refuse(SYS_renameat2, EINVAL), fork_worker();
  CASE("no-flock") refuse(SYS_flock, ENOSYS), fork_worker();
  CASE("no-locks") refuse(SYS_flock, ENOLCK), refuse(SYS_fcntl, ENOLCK), fork_worker();
  CASE("killed-writing") filter_calls(SYS_write, SECCOMP_RET_KILL_PROCESS, SECCOMP_RET_ALLOW);
  CASE("umask") umask(0777);
  return 0;
}
