/* execvpe, for a static program whose C library's own cannot be brought into the link. */
#ifndef TALLY_OS_EXEC_SEARCH_H
#define TALLY_OS_EXEC_SEARCH_H

/* Returns only on failure, with a negative errno. */
long tally_exec_search(const char *file, char *const argv[], char *const envp[]);

#endif
