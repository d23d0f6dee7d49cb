#include "modules/keyed.h"

#include "common/name.h"
#include "core/process.h"
#include "modules/call_stack.h"
#include "modules/text_keys.h"
#include "os/os.h"
#include "scopes/frame.h"

struct keyed {
  struct tally_entry entry; /* `owner` is the prefix and `number` the key */
  struct tally_label *label;
  uint64_t unloads; /* an address may mean another function after the next one */
};

/* Two buffers, each with room for any name. Only the pages that are used cost anything. */
enum { NAME_ROOM = TALLY_MAX_NAME + 8 };

struct spelling {
  struct tally_out name, component;
};

static void end_component(struct spelling *spelling) {
  struct tally_out *name = &spelling->name, *component = &spelling->component;
  tally_out_char(name, '/');
  size_t room = (size_t)(name->end - name->next);
  size_t length = tally_name_component(name->next, room + 1, component->start,
                                       (size_t)(component->next - component->start));
  name->next += length < room ? length : room;
  component->next = component->start;
}

static void spell_context(struct spelling *spelling, const struct tally_context *context) {
  if (!context)
    tally_out_text(&spelling->name, "/none");
  for (uint32_t depth = 1; context && depth <= context->depth; depth++) {
    const struct tally_context *outer = tally_context_at(context, depth);
    tally_out_text(&spelling->component, tally_context_key(outer)->entry.text);
    tally_out_char(&spelling->component, '=');
    tally_out_text(&spelling->component, outer->entry.text);
    end_component(spelling);
  }
}

static void spell_target(struct spelling *spelling, uintptr_t address) {
  const char *ready = tally_module_target(address);
  if (ready) {
    tally_out_char(&spelling->name, '/');
    tally_out_text(&spelling->name, ready);
    return;
  }
  tally_os_write_symbol(&spelling->component, address);
  end_component(spelling);
}

static void spell_text(struct spelling *spelling, uintptr_t key) {
  tally_text_key_spell(&spelling->component, key);
  end_component(spelling);
}

/* TALLY_KEY_NONE spells `other`. Holds no lock while it asks the dynamic linker. */
static struct tally_label *spell(const struct tally_label *prefix, uint8_t kind, uint64_t key) {
  char *memory = tally_os_map(2 * NAME_ROOM);
  if (!memory) {
    tally_note(TALLY_NOTE_NO_MEMORY);
    return NULL;
  }
  struct spelling spelling = {tally_out_to_buffer(memory, NAME_ROOM),
                              tally_out_to_buffer(memory + NAME_ROOM, NAME_ROOM)};
  tally_out_text(&spelling.name, prefix->entry.text);
  if (kind == TALLY_KEY_NONE)
    tally_out_text(&spelling.name, "/other");
  else if (kind == TALLY_KEY_CONTEXT)
    spell_context(&spelling, (const struct tally_context *)(uintptr_t)key);
  else if (kind == TALLY_KEY_CALLER || kind == TALLY_KEY_STACK)
    tally_call_stack_spell(&spelling.name, (const struct tally_call_stack *)(uintptr_t)key);
  else if (kind == TALLY_KEY_TARGET)
    spell_target(&spelling, key);
  else if (kind == TALLY_KEY_TEXT)
    spell_text(&spelling, key);
  else
    tally_out_field(&spelling.name, "/", (int64_t)key);
  struct tally_label *label = tally_label_in(memory, (size_t)(spelling.name.next - memory),
                                             prefix->entry.owner, prefix->line);
  tally_os_unmap(memory, 2 * NAME_ROOM);
  return label;
}

static bool make_keyed(void *entry, const void *limit) {
  struct tally_label *prefix = ((struct keyed *)entry)->entry.owner;
  return TALLY_LOAD(prefix->key_count) < *(const uint32_t *)limit &&
         TALLY_ADD(prefix->key_count, 1);
}

static struct tally_label *find_keyed(struct tally_label *prefix, uint8_t kind, uint64_t key) {
  struct tally_entry entry = {.kind = TALLY_ENTRY_KEYED, .owner = prefix, .number = key};
  uint32_t limit = kind == TALLY_KEY_STACK ? TALLY_MAX_STACK_KEYS : TALLY_MAX_KEYS;
  struct keyed *keyed = TALLY_LOAD(prefix->key_count) < limit
                            ? tally_index_get(&entry, sizeof *keyed, make_keyed, &limit)
                            : tally_index_find(&entry);
  if (!keyed) {
    kind = TALLY_KEY_NONE;
    entry = (struct tally_entry){.kind = TALLY_ENTRY_OTHER, .owner = prefix};
    if (!(keyed = tally_index_get(&entry, sizeof *keyed, NULL, NULL)))
      return NULL;
  }
  uint64_t unloads = kind == TALLY_KEY_TARGET ? tally_module_unloads() : 0;
  struct tally_label *label =
      TALLY_ACQUIRE(keyed->unloads) == unloads ? TALLY_ACQUIRE(keyed->label) : NULL;
  if (!label) {
    label = spell(prefix, kind, key);
    TALLY_PUBLISH(keyed->label, label);
    TALLY_PUBLISH(keyed->unloads, unloads);
  }
  return label;
}

struct tally_label *tally_keyed_label(struct tally_module_state *state, uint32_t probe, int64_t key,
                                      uintptr_t sp) {
  struct tally_label *label = tally_module_label(state, probe);
  uint8_t kind = tally_module_probe(state, probe)->key;
  if (!label || kind == TALLY_KEY_NONE)
    return label;
  if (kind == TALLY_KEY_THREAD) {
    struct tally_thread *thread = tally_thread();
    if (!thread)
      return NULL;
    key = (int64_t)tally_thread_ordinal(thread);
  } else if (kind == TALLY_KEY_CONTEXT) {
    struct tally_stack *stack = tally_stack_enter(sp);
    if (!stack)
      return NULL;
    key = (int64_t)(uintptr_t)stack->top->context;
    tally_stack_leave(stack);
  }
  return find_keyed(label, kind, (uint64_t)key);
}
