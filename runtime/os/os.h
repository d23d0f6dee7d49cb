/* The seam to Linux. These are bare system calls: none changes errno, allocates, is a cancellation
 * point or runs code of the host's, and all are safe in signal handlers.
 *
 * A function that opens returns a descriptor or a negative errno. Any other `int` is 0 or an errno,
 * unless stated. */
#ifndef TALLY_OS_OS_H
#define TALLY_OS_OS_H

#include "common/out.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>
#include <time.h>

/* Memory. Mappings start zeroed, and are NULL on failure. */
void *tally_os_map(size_t size);
void *tally_os_map_file(int fd, uint64_t offset, size_t size);
void tally_os_unmap(void *memory, size_t size);
/* Replaces the mapping at `to` with the one at `from`. */
int tally_os_move(void *from, void *to, size_t size);
/* Asks for zeros here in any forked child. Emulators may not comply. */
void tally_os_wipe_on_fork(void *memory, size_t size);
/* Leaves an empty mapping whose name shows in /proc/self/maps. */
void tally_os_map_marker(const char *name);

/* Files. Descriptors close on exec and opening never waits. */
int tally_os_open(const char *path, int flags);
int tally_os_duplicate(int fd);
int tally_os_close(int fd);
/* Reads up to `size` bytes, fewer only at the end or on an error, and returns how many. */
size_t tally_os_read_at(int fd, void *bytes, size_t size, uint64_t offset);
/* These two need signals blocked, and take back any SIGPIPE or SIGXFSZ that they cause. */
int tally_os_write(int fd, const void *bytes, size_t size);
int tally_os_reserve(int fd, uint64_t offset, uint64_t size);
/* Signals must be blocked whenever this is flushed. */
struct tally_out tally_out_to_file(char *buffer, size_t size, int fd);
int tally_os_truncate(int fd, uint64_t size);
int tally_os_stat(const char *path, struct stat *status);
int tally_os_fstat(int fd, struct stat *status);
int tally_os_rename(const char *from, const char *to);
/* Fails with EEXIST rather than replace a file. */
int tally_os_rename_to_new(const char *from, const char *to);
void tally_os_unlink(const char *path);
void tally_os_make_folder(const char *path);
/* Both return whether `out` now holds a whole path. */
bool tally_os_read_link(const char *path, char *out, size_t size);
bool tally_os_working_folder(char *out, size_t size);
/* The next entries of an open folder, as struct dirent64; returns their size. */
size_t tally_os_read_folder(int fd, void *entries, size_t size);

/* Takes the exclusive flock, or fails with EWOULDBLOCK. */
int tally_os_try_lock(int fd);
void tally_os_unlock(int fd);
/* A claim lasts while the file is open or mapped through `fd`, however its process ends. */
void tally_os_claim(int fd);
bool tally_os_is_claimed(int fd);

/* Processes and threads. */
int tally_os_process_id(void);
int tally_os_thread_id(void);
bool tally_os_thread_is_gone(int process, int thread);
bool tally_os_is_own_file(const struct stat *status);
/* Blocks every signal, and returns the mask to restore. */
uint64_t tally_os_block_signals(void);
void tally_os_restore_signals(uint64_t mask);
/* Whether the caller runs on an alternate signal stack that does not hold `address`. */
bool tally_os_signal_stack_excludes(uintptr_t address);
void tally_os_wait(uint32_t *word, uint32_t value);
void tally_os_wake(uint32_t *word);
void tally_os_sleep(uint64_t ns);
uint64_t tally_os_clock_ns(clockid_t clock);

#endif
