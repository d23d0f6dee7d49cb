#include "modules/call_stack.h"

#include "common/bytes.h"
#include "core/label.h"

struct tally_call_stack {
  struct tally_entry
      entry; /* `owner` is the stack without its last frame, and `number` the label */
  uint32_t depth;
  bool is_cut; /* the last frame is `(deeper)` */
};

static uint32_t *stack_count; /* under TALLY_LOCK_STATE */

void tally_call_stack_attach(struct tally_shared *shared) {
  stack_count = tally_shared_take(shared, sizeof *stack_count);
}

static bool make_stack(void *entry, const void *is_cut) {
  struct tally_call_stack *stack = entry;
  const struct tally_call_stack *outer = stack->entry.owner;
  stack->depth = outer ? outer->depth + 1 : 1;
  stack->is_cut = *(const bool *)is_cut;
  ++*stack_count;
  return true;
}

static struct tally_entry key_of(const struct tally_call_stack *outer, const char *name) {
  return (struct tally_entry){
      .kind = TALLY_ENTRY_STACK, .owner = (void *)outer, .number = (uintptr_t)tally_label(name)};
}

static const struct tally_call_stack *push(const struct tally_call_stack *outer, const char *name,
                                           bool ignores_limits) {
  if (outer && outer->is_cut && !ignores_limits)
    return outer;
  struct tally_entry key = key_of(outer, name);
  bool is_cut = !ignores_limits && outer &&
                (outer->depth >= TALLY_MAX_STACK_DEPTH ||
                 (*stack_count >= TALLY_MAX_STACKS && !tally_index_find(&key)));
  if (is_cut)
    key = key_of(outer, "(deeper)");
  return key.number ? tally_index_get(&key, sizeof *outer, make_stack, &is_cut) : NULL;
}

static bool make_extension(void *entry, const void *detail) {
  struct tally_extension *extension = entry;
  const struct tally_frames *frames = detail;
  bool last_only = extension->entry.owner == TALLY_LAST_FRAME_ONLY;
  const struct tally_call_stack *stack = last_only ? NULL : extension->entry.owner;
  const char *name = (const char *)(frames + 1);
  for (uint32_t left = frames->count; left > 0; left--, name += tally_bytes_length(name) + 1)
    if ((left == 1 || !last_only) &&
        !(stack = push(stack, name, left == 1 && frames->ends_at_site)))
      return false;
  extension->result = stack;
  return true;
}

const struct tally_extension *tally_call_stack_extend(const struct tally_call_stack *stack,
                                                      const struct tally_frames *frames) {
  struct tally_entry key = {
      .kind = TALLY_ENTRY_EXTENSION, .owner = (void *)stack, .number = frames->hash};
  return tally_index_get(&key, sizeof(struct tally_extension), make_extension, frames);
}

void tally_call_stack_spell(struct tally_out *name, const struct tally_call_stack *stack) {
  if (!stack)
    tally_out_text(name, "/(unknown)");
  /* This takes no room on the machine's stack, which may be a signal handler's. */
  for (uint32_t depth = 1; stack && depth <= stack->depth; depth++) {
    const struct tally_call_stack *outer = stack;
    while (outer->depth > depth)
      outer = outer->entry.owner;
    tally_out_char(name, '/');
    tally_out_text(name, ((const struct tally_label *)(uintptr_t)outer->entry.number)->entry.text);
  }
}
