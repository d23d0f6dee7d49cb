/* The runtime's whole view of the operating system; a port fills in this folder.
 *
 * A program may define, wrap or preload any function of the C library, and probes run inside such
 * functions. So these make their own system calls. Unless stated otherwise, none changes errno,
 * allocates or is a cancellation point, and all are safe in signal handlers.
 *
 * A function that opens returns a descriptor or a negative errno. Any other `int` is 0 or an errno,
 * unless stated otherwise. */
#ifndef TALLY_OS_OS_H
#define TALLY_OS_OS_H

#include "common/out.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>
#include <time.h>

/* ---- memory.c: mappings start zeroed, and are NULL on failure. */

void *tally_os_map(size_t size);
/* Memory that stays shared with forked children. */
void *tally_os_map_shared(size_t size);
void *tally_os_map_file(int fd, uint64_t offset, size_t size);
void tally_os_unmap(void *memory, size_t size);
/* Gives back private memory that is no longer needed. Any part of it may then read as zeros. */
void tally_os_discard(void *memory, size_t size);
/* Says that all of this is about to be written, which saves a fault for each page. */
void tally_os_populate(void *memory, size_t size);
/* Replaces the mapping at `to` with the one at `from`. */
int tally_os_move(void *from, void *to, size_t size);
/* Asks for zeros here in any forked child. Emulators may not comply. */
void tally_os_wipe_on_fork(void *memory, size_t size);
/* Publishes an address under a name for the rest of the process's life, and looks it up. */
void tally_os_publish(const char *name, void *address);
void *tally_os_find_published(const char *name);

/* ---- file.c and file_status.c: descriptors close on exec and are never 0, 1 or 2. Opening never
 * waits. */

/* Whatever the umask, the owner can read and write a file or folder that these create. */
int tally_os_open(const char *path, int flags);
void tally_os_make_folder(const char *path);
/* Opening a folder with these flags makes a file in it that has no name until it is given one. */
#define TALLY_OS_UNNAMED_FILE (O_TMPFILE | O_RDWR)
int tally_os_give_name(int fd, const char *path);
int tally_os_duplicate(int fd);
int tally_os_close(int fd);
/* Reads up to `size` bytes, fewer only at the end or on an error, and returns how many. */
size_t tally_os_read_at(int fd, void *bytes, size_t size, uint64_t offset);
/* Reads the start of a file as a string, which is empty if the file cannot be read. */
size_t tally_os_read_text(const char *path, char *text, size_t size);
/* These three need signals blocked, and take back any SIGPIPE or SIGXFSZ that they cause. */
int tally_os_write(int fd, const void *bytes, size_t size);
struct tally_out tally_out_to_file(char *buffer, size_t size, int fd);
int tally_os_reserve(int fd, uint64_t offset, uint64_t size);
int tally_os_truncate(int fd, uint64_t size);
void tally_os_set_mode(int fd, unsigned mode);
/* Both zero `status` on failure. They give its device, inode, mode, links, owner and size, and the
 * second of the last change. */
int tally_os_stat(const char *path, struct stat *status);
int tally_os_fstat(int fd, struct stat *status);
int tally_os_rename(const char *from, const char *to);
/* Fails with EEXIST rather than replace a file. */
int tally_os_rename_to_new(const char *from, const char *to);
void tally_os_unlink(const char *path);
/* Both return whether `out` now holds a whole path. */
bool tally_os_read_link(const char *path, char *out, size_t size);
bool tally_os_working_folder(char *out, size_t size);
/* Whether writing to a pipe would wait for its reader. */
bool tally_os_is_full(int fd);
bool tally_os_is_terminal(int fd);

static inline bool tally_os_same_file(const struct stat *a, const struct stat *b) {
  return a->st_ino == b->st_ino && a->st_dev == b->st_dev;
}

/* Takes a file's exclusive lock, or fails with EWOULDBLOCK. A stream's lock belongs to the process,
 * so it also parts relatives that share a descriptor. Closing `fd` releases that one. */
int tally_os_try_lock(int fd);
int tally_os_try_lock_stream(int fd);
void tally_os_unlock(int fd);
/* Marks a file as in use by this process until it ends or runs exec, whatever descriptors it
 * closes. A `mapped` file is held by the caller's mappings of it. */
void tally_os_claim(int fd, bool mapped);
bool tally_os_is_claimed(int fd);

/* ---- process.c */

int tally_os_process_id(void);
bool tally_os_is_own_file(const struct stat *status);
/* A number that survives exec, and that no other process has, in any container. */
uint64_t tally_os_process_identity(void);
/* A number by which another process in the same container can ask whether this one still runs. */
uint64_t tally_os_process_handle(void);
bool tally_os_process_is_alive(uint64_t handle);
/* Whether another thread of this process is running, and not waiting in a system call. */
bool tally_os_has_busy_threads(void);
void tally_os_write_host_name(struct tally_out *out);

/* The number that `tally run` hands down to all its descendants, or 0; see common/run_link.h. */
uint64_t tally_os_run_token(void);
/* Sends a byte to the local socket of that name, if it has room. */
void tally_os_send(const char *name, char byte);

/* ---- thread.c */

int tally_os_thread_id(void);
bool tally_os_thread_is_gone(int process, int thread);
/* Blocks every signal, and returns the mask to restore. */
uint64_t tally_os_block_signals(void);
void tally_os_restore_signals(uint64_t mask);
/* Whether the caller runs on an alternate signal stack that does not hold `address`. */
bool tally_os_signal_stack_excludes(uintptr_t address);
void tally_os_wait(uint32_t *word, uint32_t value);
void tally_os_wake(uint32_t *word);
void tally_os_sleep(uint64_t ns);

/* ---- clock.c */

uint64_t tally_os_clock_ns(clockid_t clock);
/* CLOCK_MONOTONIC, as a rule without a system call. */
uint64_t tally_os_steady_ns(void);
/* Whether the kernel has found the counter of this name unfit to keep time, as when it differs
 * between processors. It opens a file. */
bool tally_os_rejects_counter(const char *name);

/* ---- libc.c, glibc.c and musl.c: what only the C library knows or can do. It is always the
 * library's own code that runs, never a replacement. */

/* Whether the C library has started, which it has not in an ifunc resolver. */
bool tally_os_libc_is_ready(void);
/* Comes before the rest of this part, while no other thread can be unloading a library. */
void tally_os_find_libc(void);
/* Whether the program was started with privileges that its caller lacks, as by set-user-ID. */
bool tally_os_is_privileged(void);
/* NULL if the variable is unset, and always in a privileged program. */
const char *tally_os_variable(const char *name);
const char *tally_os_program_name(void);
/* Tells the caller from earlier threads that had its thread pointer, without a system call. */
uint32_t tally_os_thread_tag(void);
/* Makes a key whose `function` runs as each watched thread ends. Returns -1 if there is none that
 * can be set without malloc. */
int tally_os_create_thread_key(void (*function)(void *));
void tally_os_watch_thread(int key);
void tally_os_delete_thread_key(int key);
/* vsnprintf. */
int tally_os_format(char *text, size_t size, const char *format, va_list arguments);
/* The fewest decimal digits that read back exactly, with a point in any locale. */
void tally_os_write_decimal(struct tally_out *out, double value);
/* The exported symbol at `address`, or else its file and offset. Takes the dynamic linker's lock.
 */
void tally_os_write_symbol(struct tally_out *out, uintptr_t address);
/* For the few callers that run other code of the C library's, and must restore errno. */
int *tally_os_errno(void);

/* ---- loader.c */

/* Whether `address` lies in the main program, which is never unloaded. */
bool tally_os_is_in_program(const void *address);
/* Whether the file with this dynamic section is known to have come with the program, not from
 * dlopen. It is NULL in a static program. */
bool tally_os_was_loaded_at_start(const void *dynamic_section);

/* ---- residence.c */

/* Whether this copy of the runtime is in the main program or in libtally.so. */
bool tally_os_stays_loaded(void);

/* ---- hooks.c: the moments at which a process ends, forks or becomes another program. */

struct tally_os_hooks {
  void (*end)(void);         /* no destructor will run: _exit, quick_exit, the parent in daemon */
  void (*before_exec)(void); /* or before a function of the program's that may never return */
  void (*resume)(void);      /* the process goes on after either of those */
  void (*before_fork)(void);
  void (*in_child)(void);
};

/* The hooks are called until they are removed, which this copy of the runtime must do before it is
 * unloaded. Adding may call malloc. `is_first` says that no other copy is in the process. */
void tally_os_add_hooks(const struct tally_os_hooks *added, bool is_first);
void tally_os_remove_hooks(void);
/* Called by a destructor, has `function` run after the destructors of every library. */
bool tally_os_after_destructors(void (*function)(void *));

#endif
