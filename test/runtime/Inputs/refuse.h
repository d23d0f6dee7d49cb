/* Makes system calls fail, as a sandbox or a simple file system would. */
#ifndef TALLY_TEST_REFUSE_H
#define TALLY_TEST_REFUSE_H

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#ifndef SECCOMP_RET_KILL_PROCESS
#define SECCOMP_RET_KILL_PROCESS 0x80000000U
#endif

/* From now on, the system call `number` gets the verdict `matching`, and all others `others`. */
static inline void filter_calls(unsigned number, unsigned matching, unsigned others) {
  struct sock_filter steps[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, matching), BPF_STMT(BPF_RET | BPF_K, others)};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, steps}) != 0)
    abort();
}

static inline void refuse(unsigned number, unsigned error) {
  filter_calls(number, SECCOMP_RET_ERRNO | error, SECCOMP_RET_ALLOW);
}

#endif
