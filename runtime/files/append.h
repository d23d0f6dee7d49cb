/* Adding dumps to a file that many processes share. */
#ifndef TALLY_FILES_APPEND_H
#define TALLY_FILES_APPEND_H

#include "files/target.h"

#include <stdint.h>

/* Opens and locks the target, and removes what a killed writer left unfinished. Sets `size` to what
 * remains. Returns a descriptor or a negative errno: EWOULDBLOCK if the lock stays taken, ENOLCK if
 * the file system has no locks, and EBADMSG if the file holds something other than dumps. */
int tally_append_open(struct tally_target *target, uint64_t *size);

/* Unlocks and closes. If `error` is set, first cuts the file back to `size`. Returns the error. */
int tally_append_close(int fd, uint64_t size, int error);

#endif
