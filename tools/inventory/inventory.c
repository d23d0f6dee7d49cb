#include "inventory/inventory.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool find_parts(struct inventory *inventory) {
  const struct tally_inventory_header *header = inventory->header;
  if (inventory->size < sizeof *header || header->magic != TALLY_INVENTORY_MAGIC ||
      header->name_count == 0 || header->text_size == 0)
    return false;
  for (size_t point = 0; point < TALLY_POINT_KINDS; point++)
    if (header->first_site[point] > header->first_site[point + 1])
      return false;
  size_t site_count = header->first_site[TALLY_POINT_KINDS];
  if (inventory->size != sizeof *header + header->name_count * sizeof *inventory->names +
                             site_count * sizeof *inventory->sites +
                             header->miss_count * sizeof *inventory->misses + header->text_size)
    return false;
  inventory->names = (const void *)(header + 1);
  inventory->sites = (const void *)(inventory->names + header->name_count);
  inventory->misses = (const void *)(inventory->sites + site_count);
  inventory->text = (const void *)(inventory->misses + header->miss_count);
  return inventory->text[header->text_size - 1] == '\0';
}

bool inventory_open(struct inventory *inventory, const char *path) {
  *inventory = (struct inventory){0};
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return false;
  struct stat status;
  void *bytes = fstat(file, &status) == 0
                    ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                    : MAP_FAILED;
  close(file);
  if (bytes == MAP_FAILED)
    return false;
  *inventory = (struct inventory){.header = bytes, .size = (size_t)status.st_size};
  if (!find_parts(inventory))
    inventory_close(inventory);
  return inventory->header != NULL;
}

void inventory_close(struct inventory *inventory) {
  if (inventory->header)
    munmap((void *)inventory->header, inventory->size);
  *inventory = (struct inventory){0};
}

const char *inventory_text(const struct inventory *inventory, uint32_t offset) {
  return offset < inventory->header->text_size ? inventory->text + offset : "";
}

const struct tally_inventory_name *inventory_name(const struct inventory *inventory,
                                                  uint32_t index) {
  return &inventory->names[index < inventory->header->name_count ? index : 0];
}

const char *inventory_reason_for_miss(const struct inventory *inventory, const char *rule) {
  for (size_t i = 0; i < inventory->header->miss_count; i++)
    if (strcmp(inventory_text(inventory, inventory->misses[i].rule), rule) == 0)
      return inventory_text(inventory, inventory->misses[i].reason);
  return NULL;
}

static void list_spellings(const struct inventory *inventory,
                           const struct tally_inventory_name *name, struct tally_spellings *all) {
  all->listed[all->count++] = inventory_text(inventory, name->full);
  const uint32_t others[] = {name->mangled, name->brief, name->component};
  for (size_t i = 0; i < sizeof others / sizeof *others; i++)
    if (others[i] != name->full)
      all->listed[all->count++] = inventory_text(inventory, others[i]);
}

static const char *ready_choices(void *choices) { return choices; }

struct tally_spellings inventory_spellings(const struct inventory *inventory, uint32_t index) {
  const struct tally_inventory_name *name = inventory_name(inventory, index);
  struct tally_spellings all = {.identity = name->identity,
                                .choices = ready_choices,
                                .closure = (void *)inventory_text(inventory, name->choices)};
  list_spellings(inventory, name, &all);
  if (name->linked)
    list_spellings(inventory, inventory_name(inventory, name->linked), &all);
  return all;
}
