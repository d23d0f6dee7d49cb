#include "compile/keys.h"

#include "common/bytes.h"
#include "compile/files.h"
#include "compile/installation.h"
#include "compile/shims.h"
#include "support/memory.h"

#include <fnmatch.h>
#include <stdlib.h>

static uint64_t hash_text(uint64_t seed, const char *text) {
  return text ? tally_bytes_hash(seed, text, strlen(text) + 1) : seed;
}

struct keys keys_create(const char *folder, const struct tally_rules *rules) {
  char *script = file_read(memory_format("%s/" SHIMS_SCRIPT, folder), NULL);
  struct keys keys = {.toolchain = hash_text(installation_identity(), script),
                      .list = rules_key(rules),
                      .selection = selection_create(rules)};
  free(script);
  return keys;
}

/* How many of its sources the pass sees. It sees no assembly, and no precompiled header. */
static size_t count_modules(const struct artifact *artifact) {
  if (fnmatch("*.@(pch|gch|pcm|gch/*)", artifact->output, FNM_EXTMATCH) == 0)
    return 0;
  size_t count = 0;
  for (size_t i = 0; i < artifact->sources.count; i++)
    count += fnmatch("*.@(s|S|sx|asm)", artifact->sources.items[i], FNM_EXTMATCH) != 0;
  return count;
}

uint64_t keys_of(struct keys *keys, const struct artifact *artifact) {
  uint64_t key = keys->toolchain;
  size_t known = 0;
  for (size_t i = 0; i < artifact->inventories.count; i++) {
    struct inventory inventory;
    if (!inventory_open(&inventory, artifact->inventories.items[i]))
      continue;
    key = tally_bytes_mix(key, selection_key(keys->selection, &inventory));
    inventory_close(&inventory);
    known++;
  }
  /* Any rule may affect a module that has no inventory, such as the list of the rules itself. */
  bool holds_list = (artifact->traits & ARTIFACT_RUST) && (artifact->traits & ARTIFACT_PROGRAM);
  if (known < count_modules(artifact) || holds_list)
    key = tally_bytes_mix(key, keys->list);
  return key ? key : 1;
}

bool keys_need_compile(struct keys *keys, const struct artifact *artifact) {
  uint64_t stamp = artifact->traits & ARTIFACT_MOVED ? 0 : file_stamp(artifact->output);
  return artifact->key != keys_of(keys, artifact) || (stamp != 0 && stamp != artifact->stamp);
}

bool keys_may_cache(struct keys *keys, const struct artifact *artifact) {
  struct inventory inventory;
  if (artifact->inventories.count != 1 ||
      !inventory_open(&inventory, artifact->inventories.items[0]))
    return false;
  bool may_cache = selection_may_cache(keys->selection, &inventory);
  inventory_close(&inventory);
  return may_cache;
}
