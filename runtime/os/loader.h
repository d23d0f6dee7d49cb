/* Finding functions in loaded files, for the files of this folder. dlsym would not do: it can be
 * replaced, takes a lock, may call malloc and changes what dlerror says. */
#ifndef TALLY_OS_LOADER_H
#define TALLY_OS_LOADER_H

typedef void tally_function(void);

/* The reserved name of getauxval. */
// NOLINTNEXTLINE(readability-identifier-naming)
unsigned long __getauxval(unsigned long type);

/* The first two return NULL in a static program. They read only what was loaded at the start, up to
 * the C library, so they are safe at any time. */

/* The C library's own definition. */
tally_function *tally_loader_in_libc(const char *name);
/* The definition that a call would reach if this copy of the runtime had none. */
tally_function *tally_loader_next(const char *name);
/* A definition in the code that the kernel maps into every process. */
tally_function *tally_loader_in_vdso(const char *name);

#endif
