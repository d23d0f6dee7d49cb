#include "io/serial_log.h"

#include "common/records.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

void serial_log_clean(char *line, size_t length) {
  char *kept = line;
  for (const char *next = line, *end = line + length; next < end; next++) {
    if (next[0] == '\x1b' && next[1] == '[') {
      next += 2 + strspn(next + 2, "0123456789;?");
      if (next < end && isalpha((unsigned char)*next))
        continue;
    }
    if (next < end && (*next == '\t' || !iscntrl((unsigned char)*next)))
      *kept++ = *next;
  }
  while (kept > line && kept[-1] == ' ')
    kept--;
  *kept = '\0';
}

/* The word that starts a dump's line, if one ends at `end`. */
static char *word_before(const char *line, char *end) {
#define KIND_WORD(constant, word, ...) #word,
  static const char *const words[] = {
      TALLY_KINDS(KIND_WORD) "runs", "meta", "rule", "note", "file", "context", "end"};
  char *start = end;
  while (start > line && isalpha((unsigned char)start[-1]))
    start--;
  for (size_t i = 0; i < sizeof words / sizeof *words; i++)
    if (strlen(words[i]) == (size_t)(end - start) && starts_with(start, words[i]))
      return start;
  return NULL;
}

char *serial_log_find(char *line) {
  char *found = strstr(line, "tally-dump\t");
  for (char *tab = line; !found && (tab = strchr(tab, '\t')); tab++)
    found = word_before(line, tab);
  if (found)
    return found;
  found = word_before(line, strchr(line, '\0'));
  return found && strcmp(found, "end") == 0 ? found : NULL;
}

bool serial_log_is_dump_like(const char *found) {
  return strchr(found, '\t') != strrchr(found, '\t') || starts_with(found, "runs") ||
         starts_with(found, "end");
}

const char *serial_log_flaw(const char *line) {
  const char *header = strstr(line, "tally-dump");
  if (header && starts_with(header, "tally-dump ") && strstr(header, " sequence="))
    return "the dump's tabs have become spaces; save the log to a file, and do not copy it from "
           "the screen";
  if (header && strstr(header, "\rruns\t"))
    return "the lines end in a carriage return alone; convert them with: tr '\\r' '\\n'";
  return NULL;
}
