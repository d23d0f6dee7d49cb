#include "modules/text_keys.h"

#include "common/atomics.h"
#include "common/bytes.h"
#include "common/name.h"
#include "core/heap.h"
#include "core/label.h"

#define CUT_MARK "..."

struct breakdown {
  struct tally_entry entry;
  uint32_t texts;
};

/* Reads whole aligned words, which may go outside the text but never into another page. */
__attribute__((no_sanitize("address", "thread"))) size_t tally_text_length(const char *text,
                                                                           size_t limit) {
  typedef uint64_t any_word __attribute__((may_alias));
  const uint64_t ones = UINT64_C(0x0101010101010101);
  size_t before = (uintptr_t)text % sizeof(any_word);
  const any_word *word = (const any_word *)(text - before);
  uint64_t outside = (UINT64_C(1) << 8 * before) - 1; /* the runtime's targets are little-endian */
  for (size_t read = 0; limit > 0 && read < before + limit; read += sizeof *word, outside = 0) {
    uint64_t bytes = *word++ | outside, zeros = (bytes - ones) & ~bytes & ones << 7;
    if (zeros) {
      size_t length = read + (size_t)__builtin_ctzll(zeros) / 8 - before;
      return length < limit ? length : limit;
    }
  }
  return limit;
}

static bool make_text(void *made, const void *detail) {
  struct tally_entry *entry = made;
  struct breakdown *breakdown = (struct breakdown *)detail;
  char *copy =
      breakdown->texts < TALLY_MAX_KEYS ? tally_allocate(entry->length + sizeof CUT_MARK) : NULL;
  if (!copy)
    return false;
  tally_bytes_copy(copy, entry->text, entry->length);
  if (entry->length == TALLY_MAX_TEXT)
    tally_bytes_copy(copy + entry->length, CUT_MARK, sizeof CUT_MARK);
  entry->text = copy;
  TALLY_ADD(breakdown->texts, 1);
  return true;
}

static __attribute__((noinline)) struct tally_entry *add_text(const struct tally_entry *key) {
  struct tally_entry owner = {.kind = TALLY_ENTRY_TEXTS, .number = key->number};
  struct breakdown *breakdown = tally_index_get(&owner, sizeof *breakdown, NULL, NULL);
  return breakdown && TALLY_LOAD(breakdown->texts) < TALLY_MAX_KEYS
             ? tally_index_get(key, sizeof *key, make_text, breakdown)
             : NULL;
}

uintptr_t tally_text_key(uint64_t breakdown, const char *text, size_t length) {
  struct tally_entry key = {
      .kind = TALLY_ENTRY_TEXT, .length = (uint32_t)length, .text = text, .number = breakdown};
  struct tally_entry *entry = tally_index_find(&key);
  return entry || (entry = add_text(&key)) ? (uintptr_t)entry : TALLY_OTHER_TEXT;
}

const char *tally_text_of_key(uintptr_t key) {
  return key == TALLY_OTHER_TEXT ? "other" : ((const struct tally_entry *)key)->text;
}

static bool has_paired_parentheses(const char *text) {
  int depth = 0;
  for (; *text && depth >= 0; text++)
    depth += (*text == '(') - (*text == ')');
  return depth == 0;
}

void tally_text_key_spell(struct tally_out *out, uintptr_t key) {
  const char *text = tally_text_of_key(key);
  bool paired = has_paired_parentheses(text);
  bool wraps =
      key != TALLY_OTHER_TEXT && (tally_bytes_same(text, "other") || (paired && *text == '('));
  tally_out_text(out, wraps ? "(" : "");
  for (; *text; text++) {
    if (!paired && (*text == '(' || *text == ')'))
      tally_out_text(out, *text == '(' ? "\\x28" : "\\x29");
    else if (*text == '\\' && text[1] == 'x')
      tally_out_text(out, "\\x5c");
    else
      tally_out_char(out, *text);
  }
  tally_out_text(out, wraps ? ")" : "");
}
