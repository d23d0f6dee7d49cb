/* How a process finds `tally run` when it has lost the environment, or cannot write its dump.
 *
 * The command draws a token for each run, and sets the soft RLIMIT_LOCKS to it. Linux ignores that
 * limit, but hands it down through fork, exec, a change of user and a new namespace. Three things
 * are named TALLY_RUN_PREFIX followed by the token in decimal:
 * - a component of the run's TALLY_FILE;
 * - a file in TALLY_RUN_FOLDER that holds that TALLY_FILE, for processes that were not given it;
 * - an abstract datagram socket, which takes a byte about each process that will not be counted. */
#ifndef TALLY_COMMON_RUN_LINK_H
#define TALLY_COMMON_RUN_LINK_H

#include <stdint.h>

#define TALLY_RUN_PREFIX "tally-run-"
#define TALLY_RUN_FOLDER "/tmp/"

/* A token is this, plus a number below it. No real limit is that high. */
#define TALLY_RUN_TOKEN_BASE (UINT64_C(1) << 61)

/* The bytes for the socket. FOUND cancels a LOST: the process could write its dump after all. */
enum { TALLY_RUN_LOST = '-', TALLY_RUN_FOUND = '+' };

#endif
