#include "run/writers.h"

#include "support/memory.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS_FIELD = 20, START_FIELD = 22 };

struct process {
  bool known, ended;
  unsigned long long start;
};

static FILE *open_in_proc(const char *process, const char *name) {
  char *path = memory_format("/proc/%s/%s", process, name);
  FILE *file = fopen(path, "re");
  free(path);
  return file;
}

static struct process read_process(const char *name) {
  struct process process = {0};
  FILE *file = open_in_proc(name, "stat");
  if (!file)
    return process;
  char text[1024];
  text[fread(text, 1, sizeof text - 1, file)] = '\0';
  fclose(file);
  const char *field = strrchr(text, ')'); /* the end of field 2, which may hold spaces */
  bool zombie = false;
  for (int number = 3; field && (field = strchr(field + 1, ' ')); number++) {
    if (number == 3)
      zombie = field[1] == 'Z';
    else if (number == THREADS_FIELD) /* the others may outlive the first thread */
      process.ended = zombie && strtol(field, NULL, 10) <= 1;
    else if (number == START_FIELD)
      process.start = strtoull(field, NULL, 10);
    process.known = number >= START_FIELD;
  }
  return process;
}

/* A process that is older than the run is none of the run's. It may well have the ID that one of
 * those had in a namespace, since such IDs are small. */
static bool is_ruled_out(const struct writers *writers, const char *name) {
  struct process process = read_process(name);
  return process.known && (process.ended || process.start < writers->run_start);
}

/* The last of a process's IDs if it has several, one for each PID namespace around it; else 0. */
static pid_t nested_id(const char *name) {
  static const char key[] = "NSpid:\t";
  FILE *file = open_in_proc(name, "status");
  if (!file)
    return 0;
  char *line = NULL;
  size_t capacity = 0;
  const char *last = NULL;
  while (!last && getline(&line, &capacity, file) > 0)
    if (strncmp(line, key, strlen(key)) == 0)
      last = strrchr(line + strlen(key), '\t');
  pid_t id = last ? (pid_t)strtol(last, NULL, 10) : 0;
  free(line);
  fclose(file);
  return id;
}

static bool search_namespaces(struct writers *writers) {
  DIR *listing = opendir("/proc");
  if (!listing)
    return false;
  for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
    const char *name = entry->d_name;
    pid_t id = *name >= '1' && *name <= '9' && !is_ruled_out(writers, name) ? nested_id(name) : 0;
    if (!id)
      continue;
    writers->nested_ids =
        memory_reserve(writers->nested_ids, &writers->capacity, writers->count + 1, sizeof id);
    writers->nested_ids[writers->count++] = id;
  }
  closedir(listing);
  return true;
}

bool writers_may_live(struct writers *writers, pid_t id) {
  if (!writers->run_start && !(writers->run_start = read_process("self").start))
    return true;
  char name[16];
  snprintf(name, sizeof name, "%d", id);
  /* If /proc belongs to an outer namespace, this may be a stranger. The search then decides. */
  if ((kill(id, 0) == 0 || errno != ESRCH) && !is_ruled_out(writers, name))
    return true;
  if (!writers->searched && !(writers->searched = search_namespaces(writers)))
    return true;
  for (size_t i = 0; i < writers->count; i++)
    if (writers->nested_ids[i] == id)
      return true;
  return false;
}

void writers_free(struct writers *writers) {
  free(writers->nested_ids);
  *writers = (struct writers){0};
}
