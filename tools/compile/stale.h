/* Makes a build system make again the artifacts that new rules change, and no others. Every build
 * system remakes a file that is missing, or older than its inputs. `folder` is the build's own. */
#ifndef TALLY_COMPILE_STALE_H
#define TALLY_COMPILE_STALE_H

#include "compile/keys.h"

/* Removes or backdates them, and returns how many sources are to be compiled. `wanted` is a program
 * that is about to be run, or NULL. The caller holds artifacts_lock_for_removing. */
size_t stale_remove(const char *folder, struct keys *keys, const char *wanted);

/* Notes what a build that began at that time, in nanoseconds, did with its artifacts after the
 * compiler made them. Returns all the artifacts. */
struct artifacts stale_settle(const char *folder, uint64_t build_began);

#endif
