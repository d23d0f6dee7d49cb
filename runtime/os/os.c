#include "os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { NS_PER_SECOND = 1000000000, SIGNAL_MASK_SIZE = sizeof(uint64_t) };

/* Returns the result or a negative errno. */
static long system_call(long number, long a, long b, long c, long d, long e, long f) {
  int saved = errno;
  long result;
  do
    result = syscall(number, a, b, c, d, e, f);
  while (result == -1 && errno == EINTR && number != SYS_close);
  if (result == -1)
    result = -errno;
  errno = saved;
  return result;
}

/* Arguments that are left out are 0. */
#define CALL(name, ...) CALL_PADDED(SYS_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define CALL_PADDED(number, a, b, c, d, e, f, ...) system_call(number, a, b, c, d, e, f)

static int error_of(long result) { return result < 0 ? (int)-result : 0; }

static void *map(size_t size, int protection, int flags, int fd, uint64_t offset) {
  long address = CALL(mmap, 0, size, protection, flags, fd, offset);
  return address < 0 ? NULL : (void *)address;
}

void *tally_os_map(size_t size) {
  return map(size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

void *tally_os_map_file(int fd, uint64_t offset, size_t size) {
  return map(size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, offset);
}

void tally_os_unmap(void *memory, size_t size) { CALL(munmap, (long)memory, size); }

int tally_os_move(void *from, void *to, size_t size) {
  return error_of(CALL(mremap, (long)from, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, (long)to));
}

void tally_os_wipe_on_fork(void *memory, size_t size) {
  CALL(madvise, (long)memory, size, MADV_WIPEONFORK);
}

void tally_os_map_marker(const char *name) {
  int fd = (int)CALL(memfd_create, (long)name, MFD_CLOEXEC);
  if (fd < 0)
    return;
  map(1, PROT_NONE, MAP_PRIVATE, fd, 0);
  tally_os_close(fd);
}

static int open_once(const char *path, int flags) {
  return (int)CALL(openat, AT_FDCWD, (long)path, flags | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
}

/* A program that has used up its descriptors still gets its dump, if the hard limit allows. */
int tally_os_open(const char *path, int flags) {
  int fd = open_once(path, flags);
  struct rlimit64 usual = {0, 0};
  if (fd != -EMFILE || CALL(prlimit64, 0, RLIMIT_NOFILE, 0, (long)&usual) != 0)
    return fd;
  struct rlimit64 raised = {usual.rlim_max, usual.rlim_max};
  CALL(prlimit64, 0, RLIMIT_NOFILE, (long)&raised);
  fd = open_once(path, flags);
  CALL(prlimit64, 0, RLIMIT_NOFILE, (long)&usual);
  return fd;
}

int tally_os_duplicate(int fd) { return (int)CALL(fcntl, fd, F_DUPFD_CLOEXEC, 0); }

int tally_os_close(int fd) { return error_of(CALL(close, fd)); }

size_t tally_os_read_at(int fd, void *bytes, size_t size, uint64_t offset) {
  size_t done = 0;
  while (done < size) {
    long got = CALL(pread64, fd, (long)bytes + done, size - done, offset + done);
    if (got <= 0)
      break;
    done += (size_t)got;
  }
  return done;
}

static int take_back_signal(int error) {
  if (error == EPIPE || error == EFBIG) {
    uint64_t set = UINT64_C(1) << ((error == EPIPE ? SIGPIPE : SIGXFSZ) - 1);
    struct timespec at_once = {0, 0};
    CALL(rt_sigtimedwait, (long)&set, 0, (long)&at_once, SIGNAL_MASK_SIZE);
  }
  return error;
}

/* A pipe that stays full for this long has lost its reader. */
enum { PIPE_PATIENCE_MS = 10000 };

int tally_os_write(int fd, const void *bytes, size_t size) {
  for (size_t done = 0, waited_ms = 0; done < size;) {
    long put = CALL(write, fd, (long)bytes + done, size - done);
    if (put == -EAGAIN && waited_ms++ < PIPE_PATIENCE_MS) {
      tally_os_sleep(NS_PER_SECOND / 1000);
    } else if (put <= 0) {
      return put == 0 ? EIO : take_back_signal(error_of(put));
    } else {
      done += (size_t)put;
      waited_ms = 0;
    }
  }
  return 0;
}

static int write_to_file(void *fd, const char *text, size_t size) {
  return tally_os_write((int)(intptr_t)fd, text, size);
}

struct tally_out tally_out_to_file(char *buffer, size_t size, int fd) {
  return (struct tally_out){buffer, buffer, buffer + size, write_to_file, (void *)(intptr_t)fd, 0};
}

int tally_os_reserve(int fd, uint64_t offset, uint64_t size) {
  long result = CALL(fallocate, fd, 0, offset, size);
  if (result != -EOPNOTSUPP)
    return take_back_signal(error_of(result));
  /* Elsewhere, a byte in each block makes the file system allocate it. */
  enum { SMALLEST_BLOCK = 512 };
  for (uint64_t at = SMALLEST_BLOCK - 1; at < size; at += SMALLEST_BLOCK)
    if ((result = CALL(pwrite64, fd, (long)"", 1, offset + at)) < 0)
      break;
  return take_back_signal(error_of(result));
}

int tally_os_truncate(int fd, uint64_t size) { return error_of(CALL(ftruncate, fd, size)); }

int tally_os_stat(const char *path, struct stat *status) {
  return error_of(CALL(newfstatat, AT_FDCWD, (long)path, (long)status));
}

int tally_os_fstat(int fd, struct stat *status) { return error_of(CALL(fstat, fd, (long)status)); }

int tally_os_rename(const char *from, const char *to) {
  return error_of(CALL(renameat, AT_FDCWD, (long)from, AT_FDCWD, (long)to));
}

int tally_os_rename_to_new(const char *from, const char *to) {
  int error = error_of(CALL(renameat2, AT_FDCWD, (long)from, AT_FDCWD, (long)to, RENAME_NOREPLACE));
  if (error != EINVAL && error != ENOSYS)
    return error;
  /* Network file systems have only links. */
  error = error_of(CALL(linkat, AT_FDCWD, (long)from, AT_FDCWD, (long)to));
  if (!error)
    tally_os_unlink(from);
  return error;
}

void tally_os_unlink(const char *path) { CALL(unlinkat, AT_FDCWD, (long)path); }

void tally_os_make_folder(const char *path) { CALL(mkdirat, AT_FDCWD, (long)path, 0777); }

bool tally_os_read_link(const char *path, char *out, size_t size) {
  long length = CALL(readlinkat, AT_FDCWD, (long)path, (long)out, size);
  if (length <= 0 || (size_t)length >= size)
    return false;
  out[length] = '\0';
  return true;
}

bool tally_os_working_folder(char *out, size_t size) {
  return CALL(getcwd, (long)out, size) > 0 && out[0] == '/';
}

size_t tally_os_read_folder(int fd, void *entries, size_t size) {
  long got = CALL(getdents64, fd, (long)entries, size);
  return got < 0 ? 0 : (size_t)got;
}

int tally_os_try_lock(int fd) { return error_of(CALL(flock, fd, LOCK_EX | LOCK_NB)); }

void tally_os_unlock(int fd) { CALL(flock, fd, LOCK_UN); }

void tally_os_claim(int fd) {
  struct flock lock = {.l_type = F_WRLCK};
  CALL(fcntl, fd, F_OFD_SETLK, (long)&lock);
}

bool tally_os_is_claimed(int fd) {
  struct flock lock = {.l_type = F_RDLCK};
  return CALL(fcntl, fd, F_OFD_GETLK, (long)&lock) == 0 && lock.l_type != F_UNLCK;
}

int tally_os_process_id(void) { return (int)CALL(getpid, 0); }

int tally_os_thread_id(void) { return (int)CALL(gettid, 0); }

bool tally_os_thread_is_gone(int process, int thread) {
  return CALL(tgkill, process, thread, 0) == -ESRCH;
}

bool tally_os_is_own_file(const struct stat *status) { return CALL(geteuid, 0) == status->st_uid; }

uint64_t tally_os_block_signals(void) {
  uint64_t all = UINT64_MAX, previous = 0;
  CALL(rt_sigprocmask, SIG_SETMASK, (long)&all, (long)&previous, SIGNAL_MASK_SIZE);
  return previous;
}

void tally_os_restore_signals(uint64_t mask) {
  CALL(rt_sigprocmask, SIG_SETMASK, (long)&mask, 0, SIGNAL_MASK_SIZE);
}

bool tally_os_signal_stack_excludes(uintptr_t address) {
  stack_t stack = {0};
  CALL(sigaltstack, 0, (long)&stack);
  return (stack.ss_flags & SS_ONSTACK) && address - (uintptr_t)stack.ss_sp > stack.ss_size;
}

void tally_os_wait(uint32_t *word, uint32_t value) {
  CALL(futex, (long)word, FUTEX_WAIT_PRIVATE, value);
}

void tally_os_wake(uint32_t *word) { CALL(futex, (long)word, FUTEX_WAKE_PRIVATE, 1); }

void tally_os_sleep(uint64_t ns) {
  struct timespec time = {(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
  CALL(nanosleep, (long)&time, (long)&time);
}

uint64_t tally_os_clock_ns(clockid_t clock) {
  struct timespec time = {0, 0};
  CALL(clock_gettime, clock, (long)&time);
  return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec;
}
