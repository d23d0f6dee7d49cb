#include "profile/name_order.h"

#include "common/name.h"

#include <string.h>

struct span {
  const char *text;
  size_t length;
};

/* Not <ctype.h>: the order must not depend on the locale. */
static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

static int compare_sizes(size_t a, size_t b) { return (a > b) - (a < b); }

static size_t common_prefix(struct span a, struct span b) {
  size_t limit = a.length < b.length ? a.length : b.length, i = 0;
  while (i + 8 <= limit && memcmp(a.text + i, b.text + i, 8) == 0)
    i += 8;
  while (i < limit && a.text[i] == b.text[i])
    i++;
  return i;
}

/* After a letter or a digit, as in `utf-8`, a `-` is a hyphen and no sign. */
static bool starts_number(struct span s, size_t i) {
  if (s.text[i] != '-')
    return is_digit(s.text[i]);
  return i + 1 < s.length && is_digit(s.text[i + 1]) &&
         (i == 0 || !(is_digit(s.text[i - 1]) || is_letter(s.text[i - 1])));
}

/* Moves `position` past a number, and returns its digits without sign or leading zeros. */
static struct span take_magnitude(struct span s, size_t *position) {
  size_t first = *position + (s.text[*position] == '-');
  while (first < s.length && s.text[first] == '0')
    first++;
  size_t end = first;
  while (end < s.length && is_digit(s.text[end]))
    end++;
  *position = end;
  return (struct span){s.text + first, end - first};
}

static int compare_numbers(struct span a, size_t *i, struct span b, size_t *j) {
  bool negative = a.text[*i] == '-';
  if (negative != (b.text[*j] == '-'))
    return negative ? -1 : 1;
  struct span x = take_magnitude(a, i), y = take_magnitude(b, j);
  int order = compare_sizes(x.length, y.length);
  if (order == 0)
    order = memcmp(x.text, y.text, x.length);
  return negative ? (order < 0) - (order > 0) : order;
}

/* Among other characters a number ranks as `0` does. Bytes break the tie of `07` and `7`. */
static int compare_components(struct span a, struct span b) {
  size_t shared = common_prefix(a, b), i = shared;
  while (i > 0 && (is_digit(a.text[i - 1]) || a.text[i - 1] == '-'))
    i--;
  size_t j = i;
  while (i < a.length && j < b.length) {
    bool a_number = starts_number(a, i), b_number = starts_number(b, j);
    int order = a_number && b_number ? compare_numbers(a, &i, b, &j)
                                     : (a_number ? '0' : (unsigned char)a.text[i++]) -
                                           (b_number ? '0' : (unsigned char)b.text[j++]);
    if (order != 0)
      return order;
  }
  if (i < a.length || j < b.length)
    return i < a.length ? 1 : -1;
  if (shared == a.length || shared == b.length)
    return compare_sizes(a.length, b.length);
  return (unsigned char)a.text[shared] - (unsigned char)b.text[shared];
}

/* The start of a late component before which both names are alike, found without a walk. */
static size_t skip_shared_components(struct span a, struct span b) {
  size_t shared = common_prefix(a, b);
  const char *open = memchr(a.text, '(', shared);
  size_t start = open ? (size_t)(open - a.text) : shared;
  while (start > 0 && a.text[start - 1] != '/')
    start--;
  return start;
}

int name_compare(const char *a, size_t a_length, const char *b, size_t b_length) {
  size_t start = skip_shared_components((struct span){a, a_length}, (struct span){b, b_length});
  struct tally_name_walk a_walk = {a, a_length, start}, b_walk = {b, b_length, start};
  for (;;) {
    size_t a_end = tally_name_next_separator(&a_walk), b_end = tally_name_next_separator(&b_walk);
    int order = compare_components((struct span){a + start, a_end - start},
                                   (struct span){b + start, b_end - start});
    if (order != 0)
      return order;
    if (a_end == a_length || b_end == b_length)
      return compare_sizes(a_length, b_length);
    if (a[a_end] != b[b_end])
      return a[a_end] == '/' ? -1 : 1;
    start = a_end + 1;
  }
}
