/* An artifact's key is a hash of all that Tally's part in it depends on: the rules that choose
 * sites in it, the settings, Tally itself and the choice of compiler. Under rules that give it the
 * same key, it need not be made again. Its sources and flags are the build system's concern. */
#ifndef TALLY_COMPILE_KEYS_H
#define TALLY_COMPILE_KEYS_H

#include "compile/artifact.h"
#include "inventory/selection.h"

struct keys {
  uint64_t toolchain;
  uint64_t list; /* the key of a list of these rules, which ignores comments */
  struct selection *selection;
};

/* `folder` is the build's own. `rules` may be NULL. */
struct keys keys_create(const char *folder, const struct tally_rules *rules);

/* Never 0. */
uint64_t keys_of(struct keys *keys, const struct artifact *artifact);

/* Whether it is one module, of which selection_may_cache holds. */
bool keys_may_cache(struct keys *keys, const struct artifact *artifact);

/* Whether the artifact must be made again, for these rules or because another compiler replaced it.
 */
bool keys_need_compile(struct keys *keys, const struct artifact *artifact);

#endif
