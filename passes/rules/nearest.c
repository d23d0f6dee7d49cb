#include "rules/nearest.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { LONGEST_NAME = 80 };

static bool same(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }
static size_t least(size_t a, size_t b) { return a < b ? a : b; }

/* The optimal string alignment distance. */
size_t tally_misspelling(const char *written, const char *known) {
  size_t rows = strlen(written), columns = strlen(known);
  size_t most = ((rows > columns ? rows : columns) + 1) / 3;
  if (rows > LONGEST_NAME || columns > LONGEST_NAME || rows > columns + most ||
      columns > rows + most)
    return SIZE_MAX;
  uint8_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1];
  for (size_t i = 0; i <= rows; i++) {
    for (size_t j = 0; j <= columns; j++) {
      size_t best = i + j;
      if (i > 0 && j > 0)
        best = least(least(edits[i - 1][j], edits[i][j - 1]) + 1,
                     edits[i - 1][j - 1] + !same(written[i - 1], known[j - 1]));
      if (i > 1 && j > 1 && same(written[i - 1], known[j - 2]) &&
          same(written[i - 2], known[j - 1]))
        best = least(best, edits[i - 2][j - 2] + 1U);
      edits[i][j] = (uint8_t)best;
    }
  }
  return edits[rows][columns] <= most ? edits[rows][columns] : SIZE_MAX;
}
