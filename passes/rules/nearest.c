#include "rules/nearest.h"

#include <stdint.h>
#include <string.h>
#include <sys/param.h>

enum { LONGEST_NAME = 80 };

/* The optimal string alignment distance. */
size_t tally_edit_distance(const char *written, const char *known, size_t most,
                           int (*compare)(const char *, const char *, size_t)) {
  size_t rows = strlen(written), columns = strlen(known);
  if (rows > LONGEST_NAME || columns > LONGEST_NAME || rows > columns + most ||
      columns > rows + most)
    return SIZE_MAX;
  uint8_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1];
  for (size_t i = 0; i <= rows; i++) {
    for (size_t j = 0; j <= columns; j++) {
      size_t best = i + j;
      if (i > 0 && j > 0) {
        size_t changed = compare(&written[i - 1], &known[j - 1], 1) != 0;
        best = MIN(edits[i - 1][j], edits[i][j - 1]) + 1U;
        best = MIN(best, edits[i - 1][j - 1] + changed);
      }
      if (i > 1 && j > 1 && compare(&written[i - 1], &known[j - 2], 1) == 0 &&
          compare(&written[i - 2], &known[j - 1], 1) == 0)
        best = MIN(best, edits[i - 2][j - 2] + 1U);
      edits[i][j] = (uint8_t)best;
    }
  }
  return edits[rows][columns] <= most ? edits[rows][columns] : SIZE_MAX;
}

size_t tally_misspelling(const char *written, const char *known) {
  size_t longer = MAX(strlen(written), strlen(known));
  return tally_edit_distance(written, known, (longer + 1) / 3, strncasecmp);
}
