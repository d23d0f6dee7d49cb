#include "rules/rust_names.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_BRACKETS = 32 }; /* those that are nested deeper must be written as they are */

/* The marks of choices.h. */
#define EITHER "\1"
#define OR "\2"
#define END "\3"

static struct tally_rust_text after(struct tally_rust_text whole, size_t length) {
  return (struct tally_rust_text){whole.text + length, whole.length - length};
}

static bool begins(struct tally_rust_text whole, const char *prefix) {
  return whole.length >= strlen(prefix) && memcmp(whole.text, prefix, strlen(prefix)) == 0;
}

static bool take(struct tally_rust_text *rest, const char *prefix) {
  bool found = begins(*rest, prefix);
  if (found)
    *rest = after(*rest, strlen(prefix));
  return found;
}

/* Takes and returns all before the first `separator` outside angle brackets, and drops that too. */
static struct tally_rust_text take_until(struct tally_rust_text *rest, const char *separator) {
  struct tally_rust_text before = {rest->text, 0};
  for (int depth = 0; rest->length > 0 && !(depth == 0 && take(rest, separator));) {
    depth += (*rest->text == '<') - (*rest->text == '>');
    if (!take(rest, "->"))
      *rest = after(*rest, 1);
    before.length = (size_t)(rest->text - before.text);
  }
  return before;
}

struct tally_rust_name tally_rust_split(const char *demangled, size_t length) {
  const struct tally_rust_text whole = {demangled, length}, none = {"", 0};
  struct tally_rust_name name = {none, none, none, whole};
  if (take(&name.rest, "<")) {
    name.trait = take_until(&name.rest, ">");
    name.type = take_until(&name.trait, " as ");
    return name;
  }
  name.module = take_until(&name.rest, "::<impl ");
  if (name.rest.length == 0)
    return (struct tally_rust_name){none, none, none, whole};
  name.type = take_until(&name.rest, ">");
  name.trait = take_until(&name.type, " for ");
  return name.type.length ? name
                          : (struct tally_rust_name){name.module, name.trait, none, name.rest};
}

bool tally_rust_has_brackets(const char *demangled, size_t length) {
  return length > 0 && (*demangled == '<' || memmem(demangled, length, "::<", 3));
}

static void put(FILE *out, struct tally_rust_text text) { fwrite(text.text, 1, text.length, out); }

static struct tally_rust_text take_word(struct tally_rust_text *rest) {
  struct tally_rust_text word = {rest->text, 0};
  while (word.length < rest->length &&
         (isalnum((unsigned char)word.text[word.length]) || word.text[word.length] == '_' ||
          word.text[word.length] & 0x80))
    word.length++;
  *rest = after(*rest, word.length);
  return word;
}

/* Makes generic arguments optional and, inside `depth` brackets, the modules before a name. */
static void put_shortened(FILE *out, struct tally_rust_text rest, unsigned depth) {
  while (rest.length > 0 && depth <= DEEPEST_BRACKETS) {
    struct tally_rust_text word = take_word(&rest);
    bool is_module = depth > 0 && word.length > 0 && !begins(rest, "::<") && take(&rest, "::");
    fprintf(out, is_module ? EITHER "%.*s::" OR END : "%.*s", (int)word.length, word.text);
    bool has_colons = take(&rest, "::<");
    if (has_colons || take(&rest, "<")) {
      bool is_optional = has_colons || (word.length > 0 && !is_module);
      fprintf(out, "%s%s<", is_optional ? EITHER : "", has_colons ? EITHER "::" OR END : "");
      put_shortened(out, take_until(&rest, ">"), depth + 1);
      fputs(is_optional ? ">" OR END : ">", out);
    } else if (take(&rest, ", ")) {
      fputs("," EITHER " " OR END, out);
    } else if (word.length == 0) {
      putc(*rest.text, out);
      rest = after(rest, 1);
    }
  }
  put(out, rest);
}

static void put_owners(FILE *out, const struct tally_rust_name *name) {
  bool has_trait = name->trait.length > 0;
  struct tally_rust_text referent = name->type;
  while (take(&referent, "&") || take(&referent, "mut ") || take(&referent, "dyn ")) {
  }
  fputs(EITHER EITHER, out);
  put_shortened(out, referent, 0);
  fputs(OR, out);
  put_shortened(out, has_trait ? name->trait : referent, 0);

  fputs(END OR EITHER "<", out);
  put_shortened(out, name->type, 1);
  fputs(has_trait ? " as " : "", out);
  put_shortened(out, name->trait, 1);

  fprintf(out, ">" OR "%.*s%s<impl ", (int)name->module.length, name->module.text,
          name->module.length > 0 ? "::" : "");
  put_shortened(out, name->trait, 1);
  fputs(has_trait ? " for " : "", out);
  put_shortened(out, name->type, 1);
  fputs(">" END END, out);
}

/* Keeps `levels` of generic arguments. In those, and if it is `bare`, it drops the modules. */
static void put_brief(FILE *out, struct tally_rust_text rest, unsigned levels, bool bare,
                      unsigned depth) {
  while (rest.length > 0 && depth <= DEEPEST_BRACKETS) {
    struct tally_rust_text word = take_word(&rest);
    if (bare && word.length > 0 && !begins(rest, "::<") && take(&rest, "::"))
      continue;
    put(out, word);
    bool has_colons = take(&rest, "::<");
    if (has_colons || take(&rest, "<")) {
      bool are_arguments = has_colons || word.length > 0;
      struct tally_rust_text inside = take_until(&rest, ">");
      if (are_arguments && levels == 0)
        continue;
      fputs(has_colons ? "::<" : "<", out);
      put_brief(out, inside, levels - are_arguments, bare || are_arguments, depth + 1);
      putc('>', out);
    } else if (depth > 0 && take(&rest, " as ")) {
      fputs(" as ", out);
      bare = true;
    } else if (word.length == 0) {
      putc(*rest.text, out);
      rest = after(rest, 1);
    }
  }
  put(out, rest);
}

static FILE *open_text(char **text, size_t *length) {
  FILE *out = open_memstream(text, length);
  if (!out)
    abort();
  return out;
}

static void close_text(FILE *out) {
  if (fclose(out) != 0)
    abort();
}

char *tally_rust_choices(const struct tally_rust_name *name) {
  char *choices = NULL;
  size_t length = 0;
  FILE *out = open_text(&choices, &length);
  if (name->type.length > 0)
    put_owners(out, name);
  put_shortened(out, name->rest, 0);
  close_text(out);
  return choices;
}

char *tally_rust_spelling(const char *demangled, size_t length, unsigned levels) {
  const struct tally_rust_text whole = {demangled, length};
  char *spelling = NULL;
  size_t size = 0;
  FILE *out = open_text(&spelling, &size);
  /* The brackets of the older mangling's `::<impl …>` hold no arguments. */
  if (memmem(demangled, length, "::<impl ", strlen("::<impl ")))
    put(out, whole);
  else
    put_brief(out, whole, levels, false, 0);
  close_text(out);
  return spelling;
}
