/* Globs, matched by simulating their automaton: one pass over the text, with no backtracking. That
 * also lets a caller try every ancestor of a name, or every tail of a path, in the same pass, which
 * fnmatch cannot. */
#include "common/bytes.h"
#include "common/pattern_parts.h"

static int hex_value(char c) {
  static const char digits[] = "0123456789abcdef";
  const char *digit = c >= '0' ? tally_bytes_find_char(digits, c | 0x20) : NULL;
  return digit ? (int)(digit - digits) : -1;
}

/* Reports print `\t`, `\n`, `\r` and `\xHH`. Any other escaped byte stands for itself. */
static unsigned char take_byte(const char *text, size_t length, size_t *position, bool escapes) {
  size_t i = (*position)++;
  if (!escapes || text[i] != '\\' || i + 1 == length)
    return (unsigned char)text[i];
  char c = text[(*position)++];
  if (c == 'x' && i + 3 < length && hex_value(text[i + 2]) >= 0 && hex_value(text[i + 3]) >= 0) {
    *position += 2;
    return (unsigned char)(hex_value(text[i + 2]) * 16 + hex_value(text[i + 3]));
  }
  return c == 't' ? '\t' : c == 'n' ? '\n' : c == 'r' ? '\r' : (unsigned char)c;
}

/* Takes one UTF-8 character, or one stray byte. Its bytes, packed, sort as code points do. */
static uint32_t take_character(const char *text, size_t length, size_t *position, bool escapes) {
  uint32_t character = take_byte(text, length, position, escapes);
  while (character >= 0xC0 && character >> 24 == 0 && *position < length) {
    size_t next = *position;
    unsigned char byte = take_byte(text, length, &next, escapes);
    if ((byte & 0xC0) != 0x80)
      break;
    character = character << 8 | byte;
    *position = next;
  }
  return character;
}

/* The length of a `[:digit:]` that starts the text, or 0. Sets `*ranges` to the first and last
 * character of each of the class's ranges, or to NULL if there is no such class. */
static size_t take_named_class(const char *text, size_t length, const char **ranges) {
  static const char classes[][16] = {
      "alnum:09AZaz",   "alpha:AZaz",   "blank:\t\t  ", "cntrl:\1\37\177\177",
      "digit:09",       "graph:!~",     "lower:az",     "print: ~",
      "punct:!/:@[`{~", "space:\t\r  ", "upper:AZ",     "xdigit:09AFaf"};
  enum { LONGEST = sizeof "[:1234567:]" - 1 };
  if (length < 2 || text[0] != '[' || text[1] != ':')
    return 0;
  for (size_t i = 2; i + 1 < length && i + 1 < LONGEST; i++) {
    if (text[i] != ':' || text[i + 1] != ']')
      continue;
    *ranges = NULL;
    for (size_t j = 0; j < sizeof classes / sizeof *classes; j++)
      if (tally_bytes_equal(classes[j], text + 2, i - 1))
        *ranges = classes[j] + i - 1;
    return i + 2;
  }
  return 0;
}

size_t tally_glob_class_length(const char *text, size_t length) {
  for (size_t i = 1; i < length;) {
    const char *ranges;
    size_t named = take_named_class(text + i, length - i, &ranges);
    if (text[i] == ']')
      return i + 1;
    i += named > 0 ? named : 1 + (size_t)(text[i] == '\\');
  }
  return 0;
}

enum membership { OUTSIDE, INSIDE, MALFORMED };

static enum membership class_membership(const char *text, size_t length, uint32_t character) {
  size_t end = length - 1;
  bool inverted = text[1] == '!' || text[1] == '^', found = false;
  for (size_t i = inverted ? 2 : 1; i < end;) {
    const char *ranges;
    size_t named = take_named_class(text + i, end - i, &ranges);
    if (named > 0) {
      if (!ranges)
        return MALFORMED;
      for (; *ranges; ranges += 2)
        found |= character >= (uint32_t)ranges[0] && character <= (uint32_t)ranges[1];
      i += named;
      continue;
    }
    uint32_t low = take_character(text, end, &i, true), high = low;
    if (i + 1 < end && text[i] == '-') {
      i++;
      high = take_character(text, end, &i, true);
    }
    if (high < low)
      return MALFORMED;
    found |= character >= low && character <= high;
  }
  return found != inverted ? INSIDE : OUTSIDE;
}

/* An empty `[]` is no class but two ordinary characters, as in `operator[]`. */
static bool starts_class(const char *glob, size_t length, size_t i) {
  return glob[i] == '[' && (i + 1 == length || glob[i + 1] != ']');
}

const char *tally_glob_check(const char *glob, size_t length, size_t *offset) {
  *offset = 0;
  if (length > TALLY_MAX_GLOB)
    return "an alternative with wildcards is longer than 4096 bytes";
  for (size_t i = 0; i < length; i++) {
    *offset = i;
    if (glob[i] == '\\') {
      if (++i == length)
        return "'\\' has nothing to escape";
    } else if (starts_class(glob, length, i)) {
      size_t class_length = tally_glob_class_length(glob + i, length - i);
      if (class_length == 0)
        return "'[' is never closed";
      if (class_membership(glob + i, class_length, 0) == MALFORMED)
        return "'[...]' holds a range that runs backwards or an unknown class";
      i += class_length - 1;
    }
  }
  return NULL;
}

static uint64_t bit(size_t offset) { return UINT64_C(1) << offset % 64; }

static void reach(struct tally_glob_run *run, size_t offset) {
  for (; offset < run->length && run->glob[offset] == '*'; offset++)
    if (offset > run->star)
      run->star = offset;
  if (offset > 0 && offset - 1 == run->star && run->glob[run->star] == '*')
    run->reached[run->star / 64] |= bit(run->star);
  run->reached[offset / 64] |= bit(offset);
  if (offset > run->last)
    run->last = offset;
}

/* Moves on from one offset of the set, if what the glob has there matches the character. */
static void advance(struct tally_glob_run *run, size_t offset, uint32_t character) {
  const char *glob = run->glob;
  if (glob[offset] == '*') {
    reach(run, offset);
  } else if (run->printed) {
    bool escapes = offset + 1 < run->length && tally_bytes_find_char("tnrx", glob[offset + 1]);
    if (take_character(glob, run->length, &offset, escapes) == character)
      reach(run, offset);
  } else if (glob[offset] == '?') {
    reach(run, offset + 1);
  } else if (starts_class(glob, run->length, offset)) {
    size_t length = tally_glob_class_length(glob + offset, run->length - offset);
    if (class_membership(glob + offset, length, character) == INSIDE)
      reach(run, offset + length);
  } else if (take_character(glob, run->length, &offset, true) == character) {
    reach(run, offset);
  }
}

/* Works in place from the highest offset down, since an offset only leads to higher ones. */
static bool step(struct tally_glob_run *run, uint32_t character, bool optional) {
  uint64_t any = 0;
  for (size_t word = run->last / 64 + 1; word-- > run->star / 64;) {
    uint64_t pending = run->reached[word];
    if (!optional)
      run->reached[word] = 0;
    any |= pending;
    while (pending != 0) {
      size_t offset = word * 64 + 63 - (size_t)__builtin_clzll(pending);
      pending ^= bit(offset);
      if (offset >= run->star && offset < run->length)
        advance(run, offset, character);
    }
  }
  return any != 0;
}

void tally_glob_start(struct tally_glob_run *run, const char *glob, size_t length, bool printed) {
  run->glob = glob;
  run->printed = printed;
  run->length = length;
  run->star = run->last = 0;
  for (size_t word = 0; word <= length / 64; word++)
    run->reached[word] = 0;
  reach(run, 0);
}

void tally_glob_restart(struct tally_glob_run *run) { reach(run, 0); }

bool tally_glob_feed(struct tally_glob_run *run, const char *text, size_t length, bool optional) {
  for (size_t i = 0; i < length;) {
    if (run->star + 1 == run->length && run->glob[run->star] == '*')
      return true; /* a final `*` takes whatever is left */
    if (!step(run, take_character(text, length, &i, false), optional))
      return false;
  }
  return true;
}

bool tally_glob_accepts(const struct tally_glob_run *run) {
  return (run->reached[run->length / 64] & bit(run->length)) != 0;
}

void tally_glob_merge(struct tally_glob_run *run, const struct tally_glob_run *other) {
  for (size_t word = 0; word <= other->last / 64; word++)
    run->reached[word] |= other->reached[word];
  run->star = other->star > run->star ? other->star : run->star;
  run->last = other->last > run->last ? other->last : run->last;
}
