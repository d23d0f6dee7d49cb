/* What a build knows of each file that the compiler has made: an object, a precompiled header, a
 * library or a program. Each has a record in the build's own folder, called `folder` below, which
 * the wrapper writes. Paths are absolute, and follow the project if it is moved or copied. */
#ifndef TALLY_COMPILE_ARTIFACT_H
#define TALLY_COMPILE_ARTIFACT_H

#include "compile/words.h"
#include "inventory/inventory.h"

#include <stdint.h>

enum artifact_trait {
  ARTIFACT_PROGRAM = 1,    /* it carries the list of rules; see rule-list.ll */
  ARTIFACT_SHARED = 2,     /* a shared library */
  ARTIFACT_UNATTENDED = 4, /* made by a plain `make`, outside `tally build` */
  ARTIFACT_RUST = 128,     /* a crate, which its build makes again whenever it is missing */
  /* The rest are learnt when the build that made it has ended. */
  ARTIFACT_SETTLED = 8,
  ARTIFACT_MOVED = 16,             /* the build did not leave it where the compiler put it */
  ARTIFACT_TEMPORARY_SOURCES = 32, /* the build removed its sources */
  ARTIFACT_GENERATOR = 64,         /* the build ran it, and so wrote sources */
};

struct artifact {
  const char *record; /* the path of the record itself */
  const char *output;
  struct words sources; /* none if it was only linked */
  struct words inventories;
  struct words header_folders;
  const char *working_folder;
  uint64_t traits;
  /* The next two are hashes; see keys.h. `key` is 0 while the file is waiting to be made again. */
  uint64_t key, list_key;
  uint64_t stamp;   /* the file_stamp of the output as it was made */
  uint64_t began;   /* when the compiler started, in nanoseconds */
  uint64_t command; /* identifies the build command that made it; 0 if none is known */
  uint64_t left_by; /* the last build command that was made to look at it, and did not remake it */
};

struct artifacts {
  struct artifact *items; /* by the name of the output, and then the latest first */
  size_t count;
};

struct artifacts artifacts_load(const char *folder);

/* The record of the same output and sources, or else a new one. */
struct artifact artifact_find(const char *folder, const char *output, const struct words *sources);
/* Returns the path of one more inventory, for the caller to write. */
const char *artifact_add_inventory(struct artifact *artifact);
void artifact_save(const struct artifact *artifact);
void artifact_forget(const struct artifact *artifact);

/* A file in the folder of the artifact's copies; see cache.h. */
const char *artifact_cache_path(const struct artifact *artifact, const char *name);
void artifact_clear_cache(const struct artifact *artifact);

bool artifact_has_sources(const struct artifact *artifact);
/* Whether it was compiled from sources, and is still a part of the project. */
bool artifact_is_present(const struct artifact *artifact);

struct inventories {
  struct inventory *items;
  size_t count;
  bool is_complete; /* false if one could not be read, or a first compile never ended */
};

/* Those of the artifacts that are present. */
struct inventories artifacts_open_inventories(const struct artifacts *artifacts);

/* Keeps other processes from removing artifacts until this one and its children have ended. */
void artifacts_lock_for_compiling(const char *folder);
/* Waits until nothing compiles, and keeps it so until the descriptor is closed. */
int artifacts_lock_for_removing(const char *folder);

#endif
