#include "rules/choices.h"

#include "common/name.h"
#include "common/pattern_parts.h"
#include "rules/memory.h"

#include <stdlib.h>
#include <string.h>

/* The places in the index that the text so far ends in. */
struct index_search {
  const struct tally_index *index;
  void (*visit)(void *closure, uint32_t id);
  void *closure;
  uint32_t *places;
  size_t count, capacity;
};

/* What the text so far can have led to, by any of its paths. */
union state {
  struct tally_glob_run run;
  struct index_search search;
};

struct reader {
  void (*feed)(union state *now, const char *text, size_t length);
  void (*copy)(union state *to, const union state *from);
  void (*merge)(union state *now, union state *other); /* `other` is not used again */
};

/* Feeds `now` every path as far as the end of the choice that `rest` is in, and returns that end.
 */
static const char *follow(const struct reader *reader, const char *rest, union state *now) {
  for (;;) {
    size_t length = strcspn(rest, TALLY_CHOICE_MARKS);
    reader->feed(now, rest, length);
    rest += length;
    if (*rest != TALLY_CHOICE_OPEN)
      return rest;
    union state other;
    reader->copy(&other, now);
    rest = follow(reader, rest + 1, now);
    rest = follow(reader, rest + (*rest != '\0'), &other);
    rest += *rest != '\0';
    reader->merge(now, &other);
  }
}

static void feed_glob(union state *now, const char *text, size_t length) {
  tally_glob_feed(&now->run, text, length, false);
}

static void copy_glob(union state *to, const union state *from) { to->run = from->run; }

static void merge_glob(union state *now, union state *other) {
  tally_glob_merge(&now->run, &other->run);
}

void tally_choices_feed(struct tally_glob_run *run, const char *choices) {
  union state state = {.run = *run};
  follow(&(struct reader){feed_glob, copy_glob, merge_glob}, choices, &state);
  *run = state.run;
}

bool tally_choices_match(const char *choices, const struct tally_alternative *alternative) {
  size_t flaw_offset = 0;
  if (!*choices || alternative->syntax == TALLY_SYNTAX_REGEX ||
      tally_glob_check(alternative->glob, alternative->length, &flaw_offset))
    return false;
  /* A report wraps a function that holds a separator. */
  size_t margin = tally_name_is_wrapped(alternative->glob, alternative->length);
  struct tally_glob_run run = {0};
  tally_glob_start(&run, alternative->glob + margin, alternative->length - 2 * margin, false);
  tally_choices_feed(&run, choices);
  return tally_glob_accepts(&run);
}

static void add_place(struct index_search *search, uint32_t place) {
  for (size_t i = 0; i < search->count; i++)
    if (search->places[i] == place)
      return;
  if (search->count == search->capacity)
    search->places = tally_rules_extend(search->places, search->capacity++, sizeof place);
  search->places[search->count++] = place;
}

static void feed_search(union state *now, const char *text, size_t length) {
  struct index_search *search = &now->search;
  for (size_t i = 0; i < length; i++) {
    size_t count = search->count;
    search->count = 0;
    /* The last round starts a key at this character. */
    for (size_t n = 0; n <= count; n++) {
      uint32_t next = tally_index_step(search->index, n < count ? search->places[n] : 0, text[i],
                                       search->visit, search->closure);
      if (next != 0)
        add_place(search, next);
    }
  }
}

static void add_places(struct index_search *to, const struct index_search *from) {
  for (size_t i = 0; i < from->count; i++)
    add_place(to, from->places[i]);
}

static void copy_search(union state *to, const union state *from) {
  const struct index_search *search = &from->search;
  to->search = (struct index_search){
      .index = search->index, .visit = search->visit, .closure = search->closure};
  add_places(&to->search, search);
}

static void merge_search(union state *now, union state *other) {
  add_places(&now->search, &other->search);
  free(other->search.places);
}

void tally_choices_candidates(const char *choices, const struct tally_index *index,
                              void (*visit)(void *closure, uint32_t id), void *closure) {
  union state state = {.search = {.index = index, .visit = visit, .closure = closure}};
  follow(&(struct reader){feed_search, copy_search, merge_search}, choices, &state);
  free(state.search.places);
}
