#include "display/terminal.h"

#include "support/number.h"
#include "support/text.h"

#include <ctype.h>
#include <langinfo.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

enum { LONGEST_SENTENCE = 2048 };

static bool is_set(const char *variable) {
  const char *value = getenv(variable);
  return value && *value;
}

static size_t width_of(int descriptor) {
  int64_t columns = 0;
  const char *wanted = getenv("COLUMNS");
  if (wanted && parse_int64(wanted, &columns) && columns >= 0)
    return (size_t)columns;
  struct winsize size;
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

struct terminal terminal_of(FILE *stream) {
  const char *type = getenv("TERM");
  bool dumb = type && strcmp(type, "dumb") == 0;
  struct terminal terminal = {.stream = stream,
                              .width = width_of(fileno(stream)),
                              .colour = isatty(fileno(stream)) && !dumb && !is_set("NO_COLOR"),
                              .unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0};
  if (!getcwd(terminal.folder, sizeof terminal.folder))
    terminal.folder[0] = '\0';
  return terminal;
}

const char *terminal_path(const struct terminal *terminal, const char *path) {
  size_t length = strlen(terminal->folder);
  bool inside = length && strncmp(path, terminal->folder, length) == 0 && path[length] == '/';
  return inside ? path + length + 1 : path;
}

const char *terminal_style(const struct terminal *terminal, enum style style) {
  static const char *const sequences[] = {
      [STYLE_PLAIN] = "\033[0m",  [STYLE_BOLD] = "\033[0;1m",    [STYLE_DIM] = "\033[0;2m",
      [STYLE_RED] = "\033[0;31m", [STYLE_YELLOW] = "\033[0;33m", [STYLE_GREEN] = "\033[0;32m",
      [STYLE_CYAN] = "\033[0;36m"};
  return terminal->colour ? sequences[style] : "";
}

/* Passes over one character, and returns the columns that it takes. */
static size_t step(const char **text) {
  const char *start = (*text)++;
  if ((unsigned char)*start < 0x80)
    return 1;
  while ((**text & 0xC0) == 0x80)
    ++*text;
  wchar_t wide = 0;
  size_t size = (size_t)(*text - start);
  int columns = mbrtowc(&wide, start, size, &(mbstate_t){0}) == size ? wcwidth(wide) : -1;
  return columns < 0 ? 1 : (size_t)columns;
}

size_t terminal_columns(const char *text) {
  size_t columns = 0;
  while (*text)
    columns += step(&text);
  return columns;
}

void terminal_paragraph(const struct terminal *terminal, enum style style, const char *lead,
                        const char *format, ...) {
  char sentence[LONGEST_SENTENCE];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(sentence, sizeof sentence, format, arguments);
  va_end(arguments);
  FILE *stream = terminal->stream;
  char *escaped = text_escape(sentence, ESCAPE_CONTROLS), *rest = escaped;
  int indent = (int)strlen(lead);
  size_t used = (size_t)indent;
  fprintf(stream, "%s%s", terminal_style(terminal, style), lead);
  for (const char *word = strsep(&rest, " "); word; word = strsep(&rest, " ")) {
    size_t columns = terminal_columns(word);
    if (word != escaped && terminal->width && used + 1 + columns > terminal->width) {
      fprintf(stream, "\n%*s", indent, "");
      used = (size_t)indent;
    } else if (word != escaped) {
      putc(' ', stream);
      used++;
    }
    fputs(word, stream);
    used += columns;
  }
  fprintf(stream, "%s\n", terminal_style(terminal, STYLE_PLAIN));
  free(escaped);
}

const char *terminal_ellipsis(const struct terminal *terminal) {
  return terminal->unicode ? "\xE2\x80\xA6" : "*";
}

static ptrdiff_t ellipsis_size(const struct terminal *terminal) {
  return (ptrdiff_t)strlen(terminal_ellipsis(terminal));
}

static char *put_ellipsis(const struct terminal *terminal, char *out) {
  return mempcpy(out, terminal_ellipsis(terminal), (size_t)ellipsis_size(terminal));
}

/* A bracket that follows a word opens arguments; `a/(b)` and `operator<` do not. */
static bool opens_arguments(const char *name, const char *bracket) {
  static const char keyword[] = "operator";
  size_t before = (size_t)(bracket - name), length = strlen(keyword);
  if (before == 0 || (before >= length && memcmp(bracket - length, keyword, length) == 0))
    return false;
  return isalnum((unsigned char)bracket[-1]) || bracket[-1] == '_' ||
         strchr(*bracket == '(' ? ">)]=<" : ")]=", bracket[-1]);
}

static char *closing_bracket(char *opening, const char pair[2]) {
  size_t depth = 0;
  for (char *next = opening; *next; next++) {
    depth += *next == pair[0];
    if (*next == pair[1] && --depth == 0)
      return next;
  }
  return NULL;
}

/* Empties the argument lists that lie inside `kept` others, until `excess` columns are saved. */
static void elide_arguments(const struct terminal *terminal, char *name, const char pair[2],
                            size_t kept, size_t excess) {
  size_t depth = 0, saved = 0, mark = terminal_columns(terminal_ellipsis(terminal));
  char *out = name, *next = name;
  while (*next && saved < excess) {
    char *bracket = out;
    *out++ = *next++;
    depth -= depth && *bracket == pair[1];
    if (*bracket != pair[0] || !opens_arguments(name, bracket) || depth++ < kept)
      continue;
    char *end = closing_bracket(next - 1, pair);
    if (!end)
      break;
    if (end - next > ellipsis_size(terminal)) {
      *end = '\0';
      size_t columns = terminal_columns(next);
      saved += columns > mark ? columns - mark : 0;
      *end = pair[1];
      out = put_ellipsis(terminal, out);
      next = end;
    }
  }
  memmove(out, next, strlen(next) + 1);
}

/* Drops the outer namespaces of the first qualified name, as few as will do. */
static void elide_qualifiers(const struct terminal *terminal, char *name, size_t excess) {
  char *start = strstr(name, "::"), *cut = NULL;
  if (!start || strcspn(name, "<(") < (size_t)(start - name))
    return;
  while (start > name && start[-1] != '/' && start[-1] != ':')
    start--;
  size_t mark = terminal_columns(terminal_ellipsis(terminal));
  const char *end = start + strcspn(start, "<(/");
  for (char *next = start; next < end && !(cut && (size_t)(cut - start) >= excess + mark); next++)
    if (next[0] == ':' && next[1] == ':')
      cut = next;
  if (cut && cut - start >= ellipsis_size(terminal))
    memmove(put_ellipsis(terminal, start), cut, strlen(cut) + 1);
}

/* The end of a name tells it from its neighbours, so more of that is kept. */
static void elide_middle(const struct terminal *terminal, char *name, size_t columns) {
  size_t mark = terminal_columns(terminal_ellipsis(terminal)), left = terminal_columns(name);
  size_t room = columns > mark ? columns - mark : 0, used = 0;
  const char *head_end = name;
  while (used + 1 < room / 3)
    used += step(&head_end);
  left -= used;
  const char *tail = head_end;
  while (*tail && (used + left > room || tail - head_end < ellipsis_size(terminal)))
    left -= step(&tail);
  char *out = name + (head_end - name);
  if (columns >= mark && tail - head_end >= ellipsis_size(terminal))
    out = put_ellipsis(terminal, out);
  memmove(out, tail, strlen(tail) + 1);
}

void terminal_shorten(const struct terminal *terminal, char *name, size_t columns) {
  static const struct {
    const char *pair;
    size_t kept;
  } steps[] = {{"<>", 2}, {"<>", 1}, {"<>", 0}, {"()", 0}};
  for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
    size_t present = terminal_columns(name);
    if (present <= columns)
      return;
    elide_arguments(terminal, name, steps[i].pair, steps[i].kept, present - columns);
  }
  if (terminal_columns(name) > columns)
    elide_qualifiers(terminal, name, terminal_columns(name) - columns);
  if (terminal_columns(name) > columns)
    elide_middle(terminal, name, columns);
}
