/* Notices when a build system has kept objects from before the rules changed. */
#ifndef TALLY_COMPILE_STALE_H
#define TALLY_COMPILE_STALE_H

/* `folder` is that of shims_prepare. Warns on standard error. */
void stale_objects_warn(const char *folder);

#endif
