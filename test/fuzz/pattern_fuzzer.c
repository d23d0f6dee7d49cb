/* The input is a pattern, a newline and a name. Besides crashes, this looks for a name that does
 * not match itself, a match that the index misses, and an order that contradicts itself. */
#include "common/name.h"
#include "common/pattern_heap.h"
#include "profile/name_order.h"
#include "rules/index.h"

#include <stdlib.h>
#include <string.h>

static void require(bool property) {
  if (!property)
    abort();
}

static void note_visit(void *visited, uint32_t id) { *(bool *)visited = id == 1; }

static void check_pattern(const char *text, const char *name) {
  struct tally_pattern_error error;
  struct tally_pattern *pattern = tally_pattern_compile(text, &error);
  if (!pattern) {
    require(error.offset <= strlen(text) && (!*text || strstr(text, "re:")));
    return;
  }
  require(tally_pattern_matches(pattern, text) && tally_pattern_matches_file(pattern, text) &&
          tally_pattern_matches_record(pattern, text));
  bool whole = tally_pattern_matches(pattern, name), visited = false;
  bool file = tally_pattern_matches_file(pattern, name);
  bool record = tally_pattern_matches_record(pattern, name);
  struct tally_index *index = tally_index_create();
  tally_index_add(index, pattern, 1);
  tally_index_candidates(index, name, note_visit, &visited);
  require(visited || !(whole || file || record));
  tally_index_free(index);
  tally_pattern_free(pattern);
}

static void check_names(const char *a, const char *b) {
  int order = name_compare(a, strlen(a), b, strlen(b));
  int reverse = name_compare(b, strlen(b), a, strlen(a));
  require((order < 0) == (reverse > 0) && (order == 0) == (strcmp(a, b) == 0));
  char component[TALLY_MAX_NAME_NESTING];
  size_t length = tally_name_component(component, sizeof component, a, strlen(a));
  struct tally_name_walk walk = tally_name_walk(component, length);
  require(length >= sizeof component || tally_name_next_separator(&walk) == length);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = strndup((const char *)data, size), *name = strchrnul(text, '\n');
  if (*name)
    *name++ = '\0';
  check_pattern(text, name);
  check_names(text, name);
  free(text);
  return 0;
}
