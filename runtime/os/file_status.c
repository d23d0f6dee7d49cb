/* The status of files. A 64-bit kernel fills the C library's struct stat. A 32-bit one has a struct
 * of its own, since the library's changes with the size of time_t. */
#include "os/os.h"
#include "os/system_call.h"

#include <fcntl.h>

#if UINTPTR_MAX == UINT64_MAX

typedef struct stat kernel_status;

static struct stat convert(const kernel_status *status) { return *status; }

#else

typedef struct {
  uint64_t device;
  uint32_t padding, short_inode, mode, links, user, group;
  uint64_t special_device, more_padding;
  int64_t size;
  uint32_t block_size;
  uint64_t blocks;
  struct tally_kernel_time accessed, modified, changed;
  uint64_t inode;
} kernel_status;

static struct stat convert(const kernel_status *status) {
  return (struct stat){.st_dev = status->device,
                       .st_ino = status->inode,
                       .st_mode = status->mode,
                       .st_nlink = status->links,
                       .st_uid = status->user,
                       .st_size = status->size,
                       .st_mtim.tv_sec = (time_t)status->modified.seconds};
}

#endif

int tally_os_stat(const char *path, struct stat *status) {
  kernel_status found = {0};
  int error = tally_error_of(CALL(newfstatat, AT_FDCWD, path, &found));
  *status = convert(&found);
  return error;
}

int tally_os_fstat(int fd, struct stat *status) {
  kernel_status found = {0};
  int error = tally_error_of(CALL(fstat, fd, &found));
  *status = convert(&found);
  return error;
}
