/* Finding functions in loaded files, for the files of this folder. dlsym would not do: it can be
 * replaced, takes a lock, may call malloc and changes what dlerror says. */
#ifndef TALLY_OS_LOADER_H
#define TALLY_OS_LOADER_H

#include <stdbool.h>

typedef void tally_function(void);

/* getauxval. */
unsigned long tally_loader_auxiliary(unsigned long type);

/* These three find nothing in a static program. They read only what was loaded at the start, up to
 * the C library, so they are safe at any time. */

/* The C library's own definition. */
tally_function *tally_loader_in_libc(const char *name);
/* The definition that a call would reach if this copy of the runtime had none. */
tally_function *tally_loader_next(const char *name);
/* Whether a file before the C library defines the function too. */
bool tally_loader_is_replaced(const char *name);

/* A definition in the library with this soname. No thread may be unloading a library. */
tally_function *tally_loader_in_library(const char *soname, const char *name);
/* A definition in the code that the kernel maps into every process. */
tally_function *tally_loader_in_vdso(const char *name);

#endif
