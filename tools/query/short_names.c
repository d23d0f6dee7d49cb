/* Only functions with the same barest spelling can be confused. When one of such a group is first
 * asked for, the styles are tried in turn, and each function takes the first that is its alone. */
#include "query/short_names.h"

#include "profile/name_parts.h"
#include "support/hash.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { ALL = INT_MAX };

static const struct tally_cxx_style styles[] = {
    {.levels = 0},
    {.levels = 1},
    {.levels = 1, .own_arguments = true},
    {.levels = 0, .parameters = true},
    {.levels = 1, .parameters = true},
    {.levels = 2},
    {.levels = 2, .own_arguments = true},
    {.levels = 0, .parameters = true, .parameter_levels = 1},
    {.levels = 2, .parameters = true},
    {.levels = 2, .own_arguments = true, .parameters = true},
    {.levels = ALL},
    {.levels = ALL, .own_arguments = true},
    {.levels = ALL, .parameters = true},
    {.levels = ALL, .own_arguments = true, .parameters = true},
    {.levels = ALL, .own_arguments = true, .parameters = true, .parameter_levels = ALL},
};

struct function {
  struct tally_cxx_name name;
  const char *chosen; /* NULL until its group is resolved */
  struct overloads *group;
  struct function *next; /* in the group */
  UT_hash_handle hh;
};

struct overloads {
  struct function *first;
  UT_hash_handle hh;
};

static const char *spell(struct pool *pool, const struct function *function,
                         const struct tally_cxx_style *style) {
  char *spelling = tally_cxx_spelling(&function->name, style);
  const char *kept = pool_copy_text(pool, spelling, strlen(spelling));
  free(spelling);
  return kept;
}

static struct function *find_function(struct short_names *names, struct tally_cxx_name name) {
  struct function *function = NULL;
  HASH_FIND(hh, names->functions, name.text, name.length, function);
  return function;
}

static void add_function(struct short_names *names, struct tally_cxx_name name) {
  if (find_function(names, name))
    return;
  struct function *function = pool_new(&names->pool, sizeof *function);
  function->name = name;
  HASH_ADD_KEYPTR(hh, names->functions, name.text, name.length, function);
  const char *barest = spell(&names->pool, function, styles);
  HASH_FIND_STR(names->overloads, barest, function->group);
  if (!function->group) {
    function->group = pool_new(&names->pool, sizeof *function->group);
    HASH_ADD_KEYPTR(hh, names->overloads, barest, strlen(barest), function->group);
  }
  function->next = function->group->first;
  function->group->first = function;
}

static bool names_function(const struct context *context) {
  return strcmp(context->key, "fn") == 0 ||
         context_looks_like_cxx(context->value, strlen(context->value));
}

static void add_profile(struct short_names *names, const struct profile *profile) {
  for (size_t i = 0; i < profile->record_count; i++) {
    const struct record *record = profile->records[i];
    for (struct name_part part = name_parts(record->name, record->name_length);
         name_part_next(&part);)
      if (part.role)
        add_function(names, cxx_name_of(part.text, part.length));
  }
  for (size_t i = 0; i < profile->context_count; i++) {
    const struct context *context = profile->contexts[i];
    if (names_function(context))
      add_function(names, cxx_name_of(context->value, strlen(context->value)));
  }
}

/* Spellings, each with the one function that it can mean, or with 0 if it can mean several. */
static struct remark *claim(struct remarks *claims, const char *spelling, int64_t owner) {
  struct remark *known = remarks_find(claims, spelling);
  struct remark *remark = known ? known : remarks_add(claims, spelling);
  remark->number = !known || known->number == owner ? owner : 0;
  return remark;
}

static struct remark *claim_style(struct remarks *claims, const struct function *function,
                                  struct tally_cxx_style style, int64_t owner) {
  char *spelling = tally_cxx_spelling(&function->name, &style);
  struct remark *remark = claim(claims, spelling, owner);
  free(spelling);
  return remark;
}

/* Returns whether any function still lacks a spelling. */
static bool try_style(struct pool *pool, struct function *first, size_t count,
                      struct remarks *claims, struct tally_cxx_style style) {
  struct remark **spellings = memory_new(count + 1, sizeof(struct remark *));
  struct tally_cxx_style briefer = style;
  briefer.own_arguments = false;
  int64_t number = 0;
  for (const struct function *each = first; each; each = each->next) {
    number++;
    spellings[number] = claim_style(claims, each, style, number);
    /* `f(int)` also selects `f<int>(int)`. */
    if (style.own_arguments)
      claim_style(claims, each, briefer, number);
  }
  bool lacking = false;
  number = 0;
  for (struct function *each = first; each; each = each->next) {
    const struct remark *spelling = spellings[++number];
    if (!each->chosen && spelling->number)
      each->chosen = pool_copy_text(pool, spelling->text, strlen(spelling->text));
    lacking |= !each->chosen;
  }
  free(spellings);
  return lacking;
}

static void resolve(struct pool *pool, struct function *first) {
  size_t count = 0, tried = 0;
  for (const struct function *each = first; each; each = each->next)
    count++;
  struct remarks claims = {0};
  while (tried < sizeof styles / sizeof *styles &&
         try_style(pool, first, count, &claims, styles[tried]))
    tried++;
  remarks_free(&claims);
  for (struct function *each = first; each; each = each->next)
    if (!each->chosen)
      each->chosen = pool_copy_text(pool, each->name.text, each->name.length);
}

static void write_function(FILE *stream, struct short_names *names, const char *component,
                           size_t length) {
  struct tally_cxx_name name = cxx_name_of(component, length);
  bool is_cxx = memchr(name.text, '(', name.length) || memchr(name.text, ':', name.length) ||
                memchr(name.text, '<', name.length);
  for (size_t i = 0; is_cxx && !names->indexed && i < 2 && names->profiles[i]; i++)
    add_profile(names, names->profiles[i]);
  names->indexed |= is_cxx;
  struct function *function = is_cxx ? find_function(names, name) : NULL;
  if (function && !function->chosen)
    resolve(&names->pool, function->group->first);
  if (function)
    fprintf(stream, name.text == component ? "%s" : "(%s)", function->chosen);
  else
    fwrite(component, 1, length, stream);
}

static void close_text(FILE *stream) {
  if (fclose(stream) != 0)
    memory_exhausted();
}

char *short_name(struct short_names *names, const char *name, size_t length) {
  if (!memchr(name, '(', length) && !memchr(name, '<', length) && !memmem(name, length, "::", 2))
    return memcpy(memory_new(length + 1, 1), name, length);
  char *text = NULL;
  size_t size = 0;
  FILE *stream = memory_open_stream(&text, &size);
  for (struct name_part part = name_parts(name, length); name_part_next(&part);) {
    if (part.separator)
      putc(part.separator, stream);
    if (part.role)
      write_function(stream, names, part.text, part.length);
    else
      fwrite(part.text, 1, part.length, stream);
  }
  close_text(stream);
  return text;
}

char *short_title(struct short_names *names, const struct record *record) {
  struct record shortened = *record;
  char *name = short_name(names, record->name, record->name_length);
  shortened.name = name;
  char *title = record_title(&shortened);
  free(name);
  return title;
}

static void write_context(FILE *stream, struct short_names *names, const struct context *context) {
  if (context->parent) {
    write_context(stream, names, context->parent);
    fputs(", ", stream);
  }
  fprintf(stream, "%s=", context->key);
  if (names_function(context))
    write_function(stream, names, context->value, strlen(context->value));
  else
    fputs(context->value, stream);
}

char *short_context(struct short_names *names, const struct context *context) {
  char *text = NULL;
  size_t size = 0;
  FILE *stream = memory_open_stream(&text, &size);
  if (context)
    write_context(stream, names, context);
  close_text(stream);
  return text;
}

void short_names_free(struct short_names *names) {
  HASH_CLEAR(hh, names->functions);
  HASH_CLEAR(hh, names->overloads);
  pool_free(&names->pool);
}
