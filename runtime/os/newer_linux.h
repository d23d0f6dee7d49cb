/* The numbers that the headers of an old distribution lack. */
#ifndef TALLY_OS_NEWER_LINUX_H
#define TALLY_OS_NEWER_LINUX_H

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

// NOLINTBEGIN(readability-identifier-naming)
#ifndef F_OFD_SETLK
#define F_OFD_GETLK 36
#define F_OFD_SETLK 37
#endif
#ifndef MADV_WIPEONFORK
#define MADV_WIPEONFORK 18
#endif
#ifndef MFD_CLOEXEC
#define MFD_CLOEXEC 1
#endif
#if !defined(SYS_execveat) && defined(__x86_64__)
#define SYS_execveat 322
#endif
#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif
// NOLINTEND(readability-identifier-naming)

#endif
