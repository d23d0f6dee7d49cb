#include "profile/occurrence.h"

#include <stdlib.h>

const struct context *context_map_get(struct context_map *map, const struct context *context) {
  if (!context)
    return NULL;
  map->known = memory_reserve(map->known, &map->known_capacity, (size_t)context->index + 1,
                              sizeof *map->known);
  while (map->known_count <= context->index)
    map->known[map->known_count++] = NULL;
  if (!map->known[context->index]) {
    const struct context *parent = context_map_get(map, context->parent);
    map->known[context->index] = profile_context(&map->owner, parent, context->key, context->value);
  }
  return map->known[context->index];
}

void context_map_restart(struct context_map *map) { map->known_count = 0; }

void context_map_free(struct context_map *map) {
  profile_free(&map->owner);
  free(map->known);
  *map = (struct context_map){0};
}
