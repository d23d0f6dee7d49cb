#include "files/path.h"

#include "common/bytes.h"
#include "core/process.h"
#include "os/os.h"

#include <unistd.h>

#define PROCESS_MARK "\1"

static void write_variable(struct tally_out *out, const char *name, const char *fallback) {
  const char *value = tally_os_variable(name);
  tally_out_text(out, value && *value ? value : fallback);
}

/* Expands the field that follows a percent sign. Returns the rest, or NULL if there is no field. */
static const char *expand_field(struct tally_out *out, const char *field) {
  const char *rest = field + 1;
  if (*field == 'p') {
    tally_out_text(out, PROCESS_MARK);
  } else if (*field == 'e') {
    tally_out_text(out, *tally_os_program_name() ? tally_os_program_name() : "program");
  } else if (*field == 'h') {
    tally_os_write_host_name(out);
  } else if (*field == 't') {
    write_variable(out, "TMPDIR", "/tmp");
  } else if (*field == '%') {
    tally_out_char(out, '%');
  } else if ((rest = *field == '{' ? tally_bytes_find(field, "}") : NULL)) {
    char text[256];
    struct tally_out name = tally_out_to_buffer(text, sizeof text);
    tally_out_bytes(&name, field + 1, (size_t)(rest - field - 2));
    write_variable(out, tally_out_string(&name), "");
  }
  return rest;
}

void tally_path_expand(struct tally_out *pattern, const char *text) {
  while (*text) {
    const char *rest = *text == '%' ? expand_field(pattern, text + 1) : NULL;
    if (rest)
      text = rest;
    else
      tally_out_char(pattern, *text++);
  }
}

size_t tally_path_folder_length(const char *path) {
  size_t length = tally_bytes_length(path);
  while (length > 0 && path[length - 1] != '/')
    length--;
  return length;
}

/* Where the extension starts, or the end if the last component has none. */
static const char *extension_of(const char *pattern) {
  const char *name = pattern + tally_path_folder_length(pattern);
  const char *end = name + tally_bytes_length(name);
  for (const char *at = end; at > name && *at != *PROCESS_MARK; at--)
    if (*at == '.')
      return at;
  return end;
}

bool tally_path_has_process_id(const char *pattern) {
  return tally_bytes_find(pattern, PROCESS_MARK);
}

void tally_path_add_process_id(struct tally_out *out, const char *pattern) {
  const char *extension = extension_of(pattern);
  tally_out_bytes(out, pattern, (size_t)(extension - pattern));
  tally_out_text(out, "." PROCESS_MARK);
  tally_out_text(out, extension);
}

void tally_path_write(struct tally_out *path, const char *pattern, int number) {
  const char *extension = extension_of(pattern);
  for (const char *at = pattern;; at++) {
    if (at == extension && number > 0)
      tally_out_field(path, ".", number);
    if (!*at)
      break;
    if (*at == *PROCESS_MARK)
      tally_out_field(path, "", tally_process_id());
    else
      tally_out_char(path, *at);
  }
}

int tally_path_descriptor(const char *path) {
  if (tally_bytes_same(path, "/dev/stdout"))
    return STDOUT_FILENO;
  if (tally_bytes_same(path, "/dev/stderr"))
    return STDERR_FILENO;
  const char *rest;
  if ((rest = tally_bytes_after(path, "/dev/fd/")) ||
      (rest = tally_bytes_after(path, "/proc/self/fd/")))
    return tally_bytes_find(rest, "/") ? -1 : (int)tally_bytes_decimal(rest);
  return -1;
}
