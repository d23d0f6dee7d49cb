/* Each alternative is filed in a trie under one run of plain characters that every match must hold.
 * A text's candidates are those filed under any of its substrings. Parentheses are left out of
 * both, as patterns match with or without those around a component. */
#include "rules/index.h"

#include "common/pattern_parts.h"
#include "rules/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Bounds the work at each position of a text. */
enum { MAX_KEY = 256 };

/* Index 0 is the root, which holds the candidates for everything; as a link it means none. */
struct node {
  uint32_t child, sibling;
  uint32_t count;
  char character;
  uint32_t *ids;
};

struct tally_index {
  struct node *nodes;
  uint32_t count;
  uint32_t first_level[256]; /* the root's children, which every position looks up */
};

struct key {
  const char *text;
  size_t length;
};

static bool is_parenthesis(char c) { return c == '(' || c == ')'; }

static uint32_t child_of(const struct tally_index *index, uint32_t node, char character) {
  if (node == 0)
    return index->first_level[(unsigned char)character];
  uint32_t child = index->nodes[node].child;
  while (child != 0 && index->nodes[child].character != character)
    child = index->nodes[child].sibling;
  return child;
}

static uint32_t add_node(struct tally_index *index) {
  index->nodes = tally_rules_extend(index->nodes, index->count, sizeof *index->nodes);
  return index->count++;
}

static uint32_t add_child(struct tally_index *index, uint32_t parent, char character) {
  uint32_t child = add_node(index);
  uint32_t *link =
      parent == 0 ? &index->first_level[(unsigned char)character] : &index->nodes[parent].child;
  index->nodes[child] = (struct node){.sibling = *link, .character = character};
  *link = child;
  return child;
}

static void file_under(struct tally_index *index, struct key key, uint32_t id) {
  uint32_t at = 0;
  for (size_t i = 0; i < key.length; i++) {
    if (is_parenthesis(key.text[i]))
      continue;
    uint32_t child = child_of(index, at, key.text[i]);
    at = child != 0 ? child : add_child(index, at, key.text[i]);
  }
  struct node *node = &index->nodes[at];
  node->ids = tally_rules_extend(node->ids, node->count, sizeof id);
  node->ids[node->count++] = id;
}

static uint32_t already_filed(const struct tally_index *index, struct key key) {
  uint32_t at = 0;
  for (size_t i = 0; i < key.length; i++)
    if (!is_parenthesis(key.text[i]) && (at = child_of(index, at, key.text[i])) == 0)
      return 0;
  return index->nodes[at].count;
}

/* The length of the wildcard or escape that starts a glob's text, or 0. A printed name can be read
 * in two ways from its first backslash on, so none of that is plain. */
static size_t glob_syntax_length(const char *text, size_t length, bool printed) {
  size_t syntax =
      *text == '[' ? tally_glob_class_length(text, length) : *text == '*' || *text == '?';
  if (printed && memchr(text, '\\', syntax > 0 ? syntax : 1))
    return length;
  return *text == '\\' ? 2 : syntax;
}

/* The same for a regex, where a character that may be absent is syntax too, as is a whole group. */
static size_t regex_syntax_length(const char *text) {
  if (*text == '{')
    return strcspn(text, "}") + 1;
  if (isalnum((unsigned char)*text) || strchr("_:/<>,=-", *text))
    return text[1] != '\0' && strchr("*?{+", text[1]);
  size_t i = 0, depth = 0;
  do {
    depth += text[i] == '(';
    depth -= text[i] == ')' && depth > 0;
    if (text[i] == '[')
      i += tally_regex_class_length(text + i);
    else
      i += text[i] == '\\' && text[i + 1] ? 2 : 1;
  } while (depth > 0 && text[i]);
  return i;
}

static size_t syntax_length(const struct tally_alternative *alternative, size_t offset) {
  const char *text = alternative->glob + offset;
  if (alternative->syntax == TALLY_SYNTAX_GLOB || alternative->printed)
    return glob_syntax_length(text, alternative->length - offset, alternative->printed);
  return alternative->syntax == TALLY_SYNTAX_REGEX ? regex_syntax_length(alternative->text + offset)
                                                   : 0;
}

/* The alternative's least crowded run, and of those the longest. Empty if it has none. */
static struct key choose_key(const struct tally_index *index,
                             const struct tally_alternative *alternative) {
  struct key best = {alternative->text, 0};
  uint32_t best_crowd = UINT32_MAX;
  for (size_t start = 0, end = 0; start < alternative->length;) {
    size_t skip = 0;
    while (end < alternative->length && end - start < MAX_KEY &&
           (skip = syntax_length(alternative, end)) == 0)
      end++;
    if (skip > 0 && alternative->syntax == TALLY_SYNTAX_REGEX && alternative->text[end] == '|')
      return (struct key){alternative->text, 0};
    struct key run = {alternative->text + start, end - start};
    uint32_t crowd = index ? already_filed(index, run) : 0;
    if (strspn(run.text, "()") < run.length &&
        (crowd < best_crowd || (crowd == best_crowd && run.length > best.length))) {
      best = run;
      best_crowd = crowd;
    }
    start = end += skip;
  }
  return best;
}

struct tally_index *tally_index_create(void) {
  struct tally_index *index = tally_rules_allocate(sizeof *index);
  add_node(index);
  return index;
}

void tally_index_free(struct tally_index *index) {
  if (!index)
    return;
  for (uint32_t i = 0; i < index->count; i++)
    free(index->nodes[i].ids);
  free(index->nodes);
  free(index);
}

size_t tally_index_selectivity(const struct tally_pattern *pattern) {
  size_t shortest = pattern->alternatives[0].negated ? 0 : SIZE_MAX;
  for (size_t i = 0; i < pattern->count && shortest > 0; i++) {
    size_t length = choose_key(NULL, &pattern->alternatives[i]).length;
    if (!pattern->alternatives[i].negated && length < shortest)
      shortest = length;
  }
  return shortest;
}

void tally_index_add(struct tally_index *index, const struct tally_pattern *pattern, uint32_t id) {
  if (tally_index_selectivity(pattern) == 0) {
    file_under(index, (struct key){"", 0}, id);
    return;
  }
  for (size_t i = 0; i < pattern->count; i++)
    if (!pattern->alternatives[i].negated)
      file_under(index, choose_key(index, &pattern->alternatives[i]), id);
}

static void visit_node(const struct node *node, void (*visit)(void *closure, uint32_t id),
                       void *closure) {
  for (uint32_t i = 0; i < node->count; i++)
    visit(closure, node->ids[i]);
}

void tally_index_candidates(const struct tally_index *index, const char *text,
                            void (*visit)(void *closure, uint32_t id), void *closure) {
  visit_node(&index->nodes[0], visit, closure);
  for (const char *start = text; *start; start++) {
    uint32_t at = 0;
    for (const char *p = start; *p && (at = child_of(index, at, *p)) != 0;
         p += 1 + strspn(p + 1, "()"))
      visit_node(&index->nodes[at], visit, closure);
  }
}

uint32_t tally_index_step(const struct tally_index *index, uint32_t place, char character,
                          void (*visit)(void *closure, uint32_t id), void *closure) {
  if (is_parenthesis(character))
    return place;
  uint32_t next = child_of(index, place, character);
  if (next != 0)
    visit_node(&index->nodes[next], visit, closure);
  return next;
}
