/* From a command's operands to a profile. */
#ifndef TALLY_IO_INPUT_H
#define TALLY_IO_INPUT_H

#include "profile/profile.h"

/* Starts as {0}. */
struct input_list {
  char **paths; /* of files; "-" is standard input */
  size_t count, capacity;
  const char *output; /* if set, a file that folders do not yield: the command's own output */
  struct pool pool;
};

/* Adds a file, `-`, the dumps in and below a folder, or what `@FILE` lists. */
bool input_list_add(struct input_list *list, const char *operand, struct failure *failure);
/* Adds a path as it is. */
void input_list_add_path(struct input_list *list, const char *path);
void input_list_free(struct input_list *list);

struct occurrence;

/* Any member may be NULL. */
struct input_hooks {
  void *state;
  /* Sees each event and timer span of a log, before `visit` sees the log. False stops the input. */
  bool (*occur)(void *state, const struct occurrence *occurrence, struct failure *failure);
  /* Sees each dump on its own, in order, before it is merged. It may change the dump, or take it
   * and leave {0}. False stops the input. Reading is slower with this hook. */
  bool (*visit)(void *state, struct profile *dump, struct failure *failure);
  /* With this hook, a damaged dump or an unreadable file is reported to it and left out. */
  void (*skip)(void *state, const struct failure *failure);
  void (*progress)(void *state, size_t files_done, size_t files);
};

/* Each merges what it reads into `into`, unless that is NULL. `hooks` may be NULL. */
bool input_read(struct profile *into, const struct input_list *list,
                const struct input_hooks *hooks, struct failure *failure);
bool input_read_file(struct profile *into, const char *path, const struct input_hooks *hooks,
                     struct failure *failure);
/* Reads the open file `path` without locking it, and refuses logs and live files. */
bool input_read_dumps(struct profile *into, const char *path, int descriptor,
                      const struct input_hooks *hooks, struct failure *failure);
bool input_read_memory(struct profile *into, const char *bytes, size_t size,
                       const struct input_hooks *hooks, struct failure *failure);

#endif
