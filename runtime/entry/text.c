/* What the code of str( ) calls; see tally_abi.h. */
#include "common/bytes.h"
#include "common/name.h"
#include "entry/entry.h"
#include "modules/text_keys.h"

TALLY_EXPORT int64_t __tally_text_key(uint64_t breakdown, const char *text, uint64_t limit) {
  return tally_ready() ? (int64_t)tally_text_key(breakdown, text, tally_text_length(text, limit))
                       : TALLY_OTHER_TEXT;
}

TALLY_EXPORT int64_t __tally_text_equal(const char *a, uint64_t a_limit, const char *b,
                                        uint64_t b_limit) {
  for (uint64_t i = 0;; i++) {
    int left = i < a_limit ? a[i] : 0, right = i < b_limit ? b[i] : 0;
    if (left != right || left == 0)
      return left == right;
  }
}

TALLY_EXPORT void __tally_text_copy(char *copy, const char *text, uint64_t limit) {
  size_t length = tally_text_length(text, limit);
  tally_bytes_copy(copy, text, length);
  if (length < TALLY_MAX_TEXT)
    copy[length] = '\0';
}
