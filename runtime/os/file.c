#include "os/os.h"
#include "os/system_call.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum { FIRST_OWN_DESCRIPTOR = 3, RENAME_WITHOUT_REPLACING = 1 };

int tally_os_duplicate(int fd) {
  return (int)CALL(fcntl, fd, F_DUPFD_CLOEXEC, FIRST_OWN_DESCRIPTOR);
}

int tally_os_close(int fd) { return tally_error_of(CALL(close, fd)); }

/* What the program writes to a standard stream that it has closed must not land in the file. */
static int open_once(const char *path, int flags) {
  int fd = (int)CALL(openat, AT_FDCWD, path,
                     flags | O_CLOEXEC | O_NOCTTY | O_NONBLOCK | O_LARGEFILE, 0666);
  int moved = fd >= 0 && fd < FIRST_OWN_DESCRIPTOR ? tally_os_duplicate(fd) : -1;
  if (moved < 0)
    return fd;
  tally_os_close(fd);
  return moved;
}

int tally_os_open(const char *path, int flags) {
  int fd = open_once(path, flags);
  /* A program that has used up its descriptors still gets its dump, if the hard limit allows. */
  struct rlimit usual = {0, 0};
  if (fd == -EMFILE && CALL(prlimit64, 0, RLIMIT_NOFILE, 0, &usual) == 0) {
    struct rlimit raised = {usual.rlim_max, usual.rlim_max};
    CALL(prlimit64, 0, RLIMIT_NOFILE, &raised);
    fd = open_once(path, flags);
    CALL(prlimit64, 0, RLIMIT_NOFILE, &usual);
  }
  struct stat status;
  if (((flags & O_CREAT) || flags == TALLY_OS_UNNAMED_FILE) && fd >= 0 &&
      tally_os_fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
      (~status.st_mode & (S_IRUSR | S_IWUSR)))
    tally_os_set_mode(fd, status.st_mode | S_IRUSR | S_IWUSR);
  return fd;
}

void tally_os_make_folder(const char *path) {
  struct stat status;
  if (CALL(mkdirat, AT_FDCWD, path, 0777) == 0 && tally_os_stat(path, &status) == 0 &&
      (~status.st_mode & S_IRWXU))
    CALL(fchmodat, AT_FDCWD, path, status.st_mode | S_IRWXU);
}

int tally_os_give_name(int fd, const char *path) {
  char text[32];
  struct tally_out link = tally_out_to_buffer(text, sizeof text);
  tally_out_field(&link, "/proc/self/fd/", fd);
  return tally_error_of(
      CALL(linkat, AT_FDCWD, tally_out_string(&link), AT_FDCWD, path, AT_SYMLINK_FOLLOW));
}

size_t tally_os_read_at(int fd, void *bytes, size_t size, uint64_t offset) {
  size_t done = 0;
  while (done < size) {
    long got = CALL(pread64, fd, (char *)bytes + done, size - done, ALIGNED_WIDE(offset + done));
    if (got <= 0)
      break;
    done += (size_t)got;
  }
  return done;
}

size_t tally_os_read_text(const char *path, char *text, size_t size) {
  int fd = tally_os_open(path, O_RDONLY);
  size_t length = fd < 0 ? 0 : tally_os_read_at(fd, text, size - 1, 0);
  if (fd >= 0)
    tally_os_close(fd);
  text[length] = '\0';
  return length;
}

static int take_back_signal(int error) {
  if (error == EPIPE || error == EFBIG) {
    uint64_t set = UINT64_C(1) << ((error == EPIPE ? SIGPIPE : SIGXFSZ) - 1);
    struct tally_kernel_time at_once = {0, 0};
    CALL(rt_sigtimedwait, &set, 0, &at_once, TALLY_SIGNAL_MASK_SIZE);
  }
  return error;
}

static bool stays_full(int fd, unsigned seconds) {
  struct pollfd stream = {fd, POLLOUT, 0};
  struct tally_kernel_time patience = {seconds, 0};
  return CALL(ppoll, &stream, 1, &patience) == 0;
}

bool tally_os_is_full(int fd) { return stays_full(fd, 0); }

bool tally_os_is_terminal(int fd) {
  struct winsize size;
  return CALL(ioctl, fd, TIOCGWINSZ, &size) == 0;
}

int tally_os_write(int fd, const void *bytes, size_t size) {
  /* A pipe that stays full for this long has lost its reader. */
  enum { PATIENCE_SECONDS = 10 };
  for (size_t done = 0; done < size;) {
    long put = CALL(write, fd, (const char *)bytes + done, size - done);
    if (put > 0)
      done += (size_t)put;
    else if (put != -EAGAIN || stays_full(fd, PATIENCE_SECONDS))
      return put == 0 ? EIO : take_back_signal(tally_error_of(put));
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
  long result = CALL(fallocate, fd, 0, WIDE(offset), WIDE(size));
  if (result != -EOPNOTSUPP)
    return take_back_signal(tally_error_of(result));
  /* Without fallocate, a byte in each block makes the file system allocate it. */
  enum { SMALLEST_BLOCK = 512 };
  for (uint64_t at = SMALLEST_BLOCK - 1; at < size; at += SMALLEST_BLOCK)
    if ((result = CALL(pwrite64, fd, "", 1, ALIGNED_WIDE(offset + at))) < 0)
      break;
  return take_back_signal(tally_error_of(result));
}

int tally_os_truncate(int fd, uint64_t size) {
  return tally_error_of(CALL(ftruncate, fd, ALIGNED_WIDE(size)));
}

void tally_os_set_mode(int fd, unsigned mode) { CALL(fchmod, fd, mode); }

int tally_os_rename(const char *from, const char *to) {
  return tally_error_of(CALL(renameat, AT_FDCWD, from, AT_FDCWD, to));
}

int tally_os_rename_to_new(const char *from, const char *to) {
  int error =
      tally_error_of(CALL(renameat2, AT_FDCWD, from, AT_FDCWD, to, RENAME_WITHOUT_REPLACING));
  if (!error || error == EEXIST)
    return error;
  /* Creating a file exclusively is the one way to take a name that every file system has. */
  int fd = tally_os_open(to, O_WRONLY | O_CREAT | O_EXCL);
  if (fd < 0)
    return -fd;
  tally_os_close(fd);
  if ((error = tally_os_rename(from, to)))
    tally_os_unlink(to);
  return error;
}

void tally_os_unlink(const char *path) { CALL(unlinkat, AT_FDCWD, path); }

bool tally_os_read_link(const char *path, char *out, size_t size) {
  long length = CALL(readlinkat, AT_FDCWD, path, out, size);
  if (length <= 0 || (size_t)length >= size)
    return false;
  out[length] = '\0';
  return true;
}

bool tally_os_working_folder(char *out, size_t size) {
  return CALL(getcwd, out, size) > 0 && out[0] == '/';
}

static int set_lock(int fd, int command, short type) {
  struct flock lock = {.l_type = type};
  return tally_error_of(CALL(fcntl, fd, command, &lock));
}

int tally_os_try_lock(int fd) {
  int error = tally_error_of(CALL(flock, fd, LOCK_EX | LOCK_NB));
  return error && error != EWOULDBLOCK ? set_lock(fd, F_OFD_SETLK, F_WRLCK) : error;
}

int tally_os_try_lock_stream(int fd) { return set_lock(fd, F_SETLK, F_WRLCK); }

void tally_os_unlock(int fd) {
  if (CALL(flock, fd, LOCK_UN) != 0)
    set_lock(fd, F_OFD_SETLK, F_UNLCK);
}

/* This kind of lock lasts as long as a descriptor or a mapping refers to the open file. */
void tally_os_claim(int fd, bool mapped) {
  if (set_lock(fd, F_OFD_SETLK, F_WRLCK) == 0 && !mapped)
    CALL(mmap, 0, 1, PROT_NONE, MAP_PRIVATE, fd);
}

bool tally_os_is_claimed(int fd) {
  struct flock lock = {.l_type = F_RDLCK};
  return CALL(fcntl, fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}
