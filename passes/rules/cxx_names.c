/* One reader serves both uses. Wherever a name can be written in two ways, it writes both as a
 * choice if it has no style, and otherwise the one that the style asks for. */
#include "rules/cxx_names.h"

#include "rules/choices.h"
#include "rules/memory.h"
#include "rules/rust_names.h"

#include <stdlib.h>
#include <string.h>

enum {
  MAX_BRACKET_DEPTH = 64,   /* brackets that are nested deeper must be written as they are */
  MAX_REPEATED_TYPE = 4096, /* moving `const` repeats its type, and types nest */
  MAX_DEFAULTS = 32,        /* arguments that may be left out of one list */
};

struct span {
  const char *text;
  size_t length;
};

struct writer {
  const struct tally_cxx_name *name;
  const struct tally_cxx_style *style;
  struct span rest;
  unsigned depth;  /* of brackets */
  unsigned levels; /* of template arguments that the style still keeps */
  char *out;
  size_t length, capacity;
};

static struct span span_of(const char *text) { return (struct span){text, strlen(text)}; }

static struct span after(struct span span, size_t length) {
  return (struct span){span.text + length, span.length - length};
}

static bool starts(struct span span, const char *prefix) {
  size_t length = strlen(prefix);
  return span.length >= length && memcmp(span.text, prefix, length) == 0;
}

static bool is(struct span span, const char *word) {
  return span.length == strlen(word) && starts(span, word);
}

static bool is_among(struct span span, const char *const *words) {
  while (*words && !is(span, *words))
    words++;
  return *words;
}
#define IS_ONE_OF(span, ...) is_among(span, (const char *const[]){__VA_ARGS__, NULL})

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool is_word_character(char c) {
  return is_digit(c) || ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || c == '$' || c & 0x80;
}

/* What is known of the standard library. */

/* The namespaces that libstdc++ and libc++ put between `std` and the standard's names. */
static bool is_library_namespace(struct span word) {
  return word.text[0] == '_' && IS_ONE_OF(word, "__1", "__2", "__8", "__Cr", "__cxx11", "__cxx1998",
                                          "__debug", "__fs", "__n4861", "__ndk1", "_V2");
}

/* Whether the template has this as the default of a later argument. */
static bool is_library_default(struct span template, struct span argument) {
  if (is(template, "span"))
    return is(argument, "18446744073709551615ul");
  if (!starts(argument, "std::"))
    return false;
  size_t start = 0, end = 0;
  for (; end < argument.length && argument.text[end] != '<'; end++)
    start = argument.text[end] == ':' ? end + 1 : start;
  struct span word = {argument.text + start, end - start}, arguments = after(argument, end);
  if (is(word, "deque"))
    return IS_ONE_OF(template, "stack", "queue");
  if (is(word, "vector"))
    return is(template, "priority_queue");
  if (is(word, "ratio"))
    return is(arguments, "<1l, 1l>");
  if (IS_ONE_OF(word, "less", "equal_to"))
    return !is(arguments, "<void>");
  return IS_ONE_OF(word, "allocator", "char_traits", "default_delete", "hash", "regex_traits");
}

/* What stands for `basic_` in the standard's alias for a type of character: the `w` of `wstring`.
 */
static const char *alias_prefix(struct span character) {
  static const char *const prefixes[][2] = {
      {"char", ""}, {"wchar_t", "w"}, {"char8_t", "u8"}, {"char16_t", "u16"}, {"char32_t", "u32"}};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (is(character, prefixes[i][0]))
      return prefixes[i][1];
  return NULL;
}

/* Writing. */

static void insert(struct writer *writer, size_t at, struct span text) {
  if (writer->length + text.length >= writer->capacity) {
    writer->capacity = 2 * (writer->length + text.length) + writer->name->length + 1;
    char *larger = tally_rules_allocate(writer->capacity);
    if (writer->out)
      memcpy(larger, writer->out, writer->length);
    free(writer->out);
    writer->out = larger;
  }
  memmove(writer->out + at + text.length, writer->out + at, writer->length - at);
  memcpy(writer->out + at, text.text, text.length);
  writer->length += text.length;
}

static void put_span(struct writer *writer, struct span text) {
  insert(writer, writer->length, text);
}

static void put(struct writer *writer, const char *text) { put_span(writer, span_of(text)); }

/* Makes a choice of what was written from `first` to `second`, and what was written after that. */
static void choose(struct writer *writer, size_t first, size_t second, bool prefer_first) {
  if (!writer->style) {
    put_span(writer, (struct span){(char[]){TALLY_CHOICE_CLOSE}, 1});
    insert(writer, second, (struct span){(char[]){TALLY_CHOICE_OR}, 1});
    insert(writer, first, (struct span){(char[]){TALLY_CHOICE_OPEN}, 1});
  } else if (prefer_first) {
    writer->length = second;
  } else {
    memmove(writer->out + first, writer->out + second, writer->length - second);
    writer->length -= second - first;
  }
}

/* Lets what was written from `start` be left out. */
static void make_optional(struct writer *writer, size_t start, bool keep) {
  choose(writer, start, writer->length, keep);
}

static void put_optional(struct writer *writer, struct span text, bool keep) {
  size_t start = writer->length;
  put_span(writer, text);
  make_optional(writer, start, keep);
}

/* Reading. */

static bool take(struct writer *writer, const char *prefix) {
  if (!writer->rest.length || *writer->rest.text != *prefix || !starts(writer->rest, prefix))
    return false;
  writer->rest = after(writer->rest, strlen(prefix));
  return true;
}

static bool next_is_in(const struct writer *writer, size_t offset, const char *characters) {
  return offset < writer->rest.length && strchr(characters, writer->rest.text[offset]);
}

static struct span taken_since(const struct writer *writer, struct span start) {
  return (struct span){start.text, start.length - writer->rest.length};
}

static void skip(struct writer *writer) { writer->rest = after(writer->rest, 1); }

/* An identifier, a number, a destructor's name, or `operator` with its symbol. */
static struct span take_word(struct writer *writer) {
  struct span start = writer->rest;
  take(writer, "~");
  while (writer->rest.length && is_word_character(*writer->rest.text))
    skip(writer);
  if (is(taken_since(writer, start), "operator") && !take(writer, "()") && !take(writer, "[]") &&
      !take(writer, "<=>")) {
    /* In `operator<<int>`, the second bracket opens the arguments. */
    bool shifts = is(writer->rest, "<<") || next_is_in(writer, 2, "<=(");
    if (!((shifts && take(writer, "<<")) || take(writer, "<")) || starts(writer->rest, "="))
      while (next_is_in(writer, 0, "+-*/%^&|~!=>,"))
        skip(writer);
  }
  return taken_since(writer, start);
}

static bool take_bracket(struct writer *writer, const char *bracket) {
  return writer->depth < MAX_BRACKET_DEPTH && take(writer, bracket);
}

static void write_item(struct writer *writer, char closer);

struct template {
  struct span word;
  bool in_std;
};

/* A symbol does not say which arguments are defaults. */
static bool may_be_default(const struct writer *writer, const struct template *template,
                           struct span argument) {
  const struct tally_cxx_name *name = writer->name;
  if (template->in_std)
    return is_library_default(template->word, argument);
  return name->may_have_defaults &&
         name->may_have_defaults(name->closure, template->word.text, template->word.length);
}

/* Reads from after an opening bracket to after the closing one, and writes what is between them.
 * `template` is NULL for parameters. Returns the first item, if no other need be written. */
static struct span write_list(struct writer *writer, char closer, const struct template *template) {
  struct span first = {0};
  size_t defaults[MAX_DEFAULTS], default_count = 0, count = 0;
  writer->depth++;
  do {
    size_t start = writer->length;
    if (count) {
      put(writer, ",");
      put_optional(writer, span_of(" "), true);
    }
    while (take(writer, " "))
      continue;
    struct span item = writer->rest;
    write_item(writer, closer);
    item = taken_since(writer, item);
    if (count++ == 0)
      first = item;
    else if (template && default_count < MAX_DEFAULTS && may_be_default(writer, template, item))
      defaults[default_count++] = start;
    else
      default_count = 0;
  } while (take(writer, ","));
  writer->depth--;
  take(writer, (char[]){closer, '\0'});
  for (size_t i = default_count; i-- > 0;)
    make_optional(writer, defaults[i], false);
  return default_count + 1 == count ? first : span_of("");
}

/* Writes `string` or `~wstring` as the other way to write a word that has `basic_`. */
static void choose_alias(struct writer *writer, size_t start, struct span word,
                         const char *prefix) {
  size_t second = writer->length, tilde = word.text[0] == '~';
  put_span(writer, (struct span){word.text, tilde});
  put(writer, prefix);
  put_span(writer, after(word, tilde + strlen("basic_")));
  choose(writer, start, second, false);
}

/* One component and its arguments, if it has any. `alias` passes from a class such as
 * `basic_string<char>` to its constructor. */
static void write_component(struct writer *writer, const struct template *template,
                            const char **alias) {
  struct span word = template->word;
  size_t start = writer->length;
  put_span(writer, word);
  if (*alias && (starts(word, "basic_") || starts(word, "~basic_")))
    choose_alias(writer, start, word, *alias);
  /* The mangling has abbreviations for these, which are demangled as the aliases. */
  if (template->in_std && IS_ONE_OF(word, "string", "istream", "ostream", "iostream")) {
    put(writer, "basic_");
    put_span(writer, word);
    put_optional(writer, span_of("<char>"), false);
    choose(writer, start, start + word.length, true);
  }
  if (!take_bracket(writer, "<"))
    return;

  size_t arguments = writer->length;
  unsigned levels = writer->levels;
  writer->levels -= levels > 0;
  put(writer, "<");
  struct span only = write_list(writer, '>', template);
  put_optional(writer, span_of(" "), false);
  put(writer, ">");
  writer->levels = levels;
  bool are_own = writer->depth == 0 && !starts(writer->rest, "::");
  make_optional(writer, arguments, levels > 0 && (!are_own || writer->style->own_arguments));
  if (template->in_std && starts(word, "basic_") && alias_prefix(only)) {
    *alias = alias_prefix(only);
    choose_alias(writer, start, word, *alias);
  }
}

static bool is_inline(const struct writer *writer, const struct template *scope, bool outermost) {
  const struct tally_cxx_name *name = writer->name;
  if (scope->in_std)
    return is_library_namespace(scope->word);
  return name->is_inline &&
         name->is_inline(name->closure, scope->word.text, scope->word.length, outermost);
}

static void write_qualified_name(struct writer *writer) {
  struct template component = {.in_std = starts(writer->rest, "std::")};
  const char *alias = NULL;
  for (bool outermost = true;; outermost = false) {
    struct span start = writer->rest;
    component.word = take_word(writer);
    if (starts(writer->rest, "::") && is_inline(writer, &component, outermost)) {
      take(writer, "::");
      put_optional(writer, taken_since(writer, start), false);
      continue;
    }
    write_component(writer, &component, &alias);
    if (!take(writer, "::"))
      return;
    put(writer, "::");
  }
}

static void write_number(struct writer *writer) {
  struct span number = take_word(writer), digits = number;
  while (strchr("ul", digits.text[digits.length - 1]))
    digits.length--;
  put_span(writer, digits);
  put_optional(writer, after(number, digits.length), false);
}

static void write_parameters(struct writer *writer) {
  put(writer, "(");
  size_t start = writer->length;
  write_list(writer, ')', NULL);
  if (writer->depth == 0 && writer->style && writer->style->no_outer_parameters)
    writer->length = start;
  put(writer, ")");
}

/* The type was written from `start`. */
static void write_const(struct writer *writer, size_t start) {
  size_t length = writer->length - start;
  char *type = tally_rules_copy(writer->out + start, length);
  put(writer, " const");
  size_t second = writer->length;
  put(writer, "const ");
  put(writer, type);
  choose(writer, start, second, writer->depth == 0);
  free(type);
}

/* Reads up to the bracket `closer` or a comma; without a closer, to the end. */
static void write_item(struct writer *writer, char closer) {
  size_t start = writer->length;
  bool is_bare_type = true; /* no pointer or parameters yet, so `const` may go first */
  while (writer->rest.length && !(closer && next_is_in(writer, 0, (char[]){closer, ',', '\0'}))) {
    struct span before = writer->rest;
    char next = *before.text;
    if (take(writer, "(anonymous namespace)::")) {
      put_optional(writer, taken_since(writer, before), false);
    } else if (take(writer, "unsigned int")) {
      put(writer, "unsigned");
      put_optional(writer, span_of(" int"), false);
    } else if (is_digit(next)) {
      write_number(writer);
    } else if (is_word_character(next) || next == '~') {
      write_qualified_name(writer);
    } else if (take_bracket(writer, "(")) {
      write_parameters(writer);
      is_bare_type = false;
    } else if (is_bare_type && writer->length - start < MAX_REPEATED_TYPE &&
               take(writer, " const")) {
      write_const(writer, start);
    } else {
      if (next == '*' || next == '&') {
        put_optional(writer, span_of(" "), false);
        is_bare_type = false;
      }
      skip(writer);
      put_span(writer, taken_since(writer, before));
    }
  }
}

static bool has_spellings(const struct tally_cxx_name *name) {
  bool any = false;
  for (size_t i = 0; i < name->length; i++) {
    char c = name->text[i];
    if (c >= TALLY_CHOICE_OPEN && c <= TALLY_CHOICE_CLOSE)
      return false;
    any |= c == ':' || c == '<' || c == '(' || c == ' ';
  }
  return any;
}

static char *write_name(const struct tally_cxx_name *name, const struct tally_cxx_style *style) {
  struct writer writer = {.name = name,
                          .style = style,
                          .rest = {name->text, name->parameters},
                          .levels = style ? style->levels : 0};
  put(&writer, "");
  write_item(&writer, '\0');
  if (!style || style->parameters) {
    size_t start = writer.length;
    writer.rest = (struct span){name->text + name->parameters, name->length - name->parameters};
    writer.levels = style ? style->parameter_levels : 0;
    write_item(&writer, '\0');
    make_optional(&writer, start, true);
  }
  writer.out[writer.length] = '\0';
  return writer.out;
}

char *tally_cxx_choices(const struct tally_cxx_name *name) {
  return has_spellings(name) ? write_name(name, NULL) : tally_rules_copy("", 0);
}

char *tally_cxx_spelling(const struct tally_cxx_name *name, const struct tally_cxx_style *style) {
  if (tally_rust_has_brackets(name->text, name->length))
    return tally_rust_spelling(name->text, name->length, style->levels);
  return has_spellings(name) ? write_name(name, style) : tally_rules_copy(name->text, name->length);
}
