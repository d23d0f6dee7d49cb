/* The input is a few edits, and then the lines of a dump, which get a right checksum. Whatever is
 * read from a log with those edits must be that dump, whole. */
#include "io/dump.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { EDIT_SIZE = 3, MOST_EDITS = 2 };

static void ignore(void *state, const struct failure *failure) { (void)state, (void)failure; }

/* NULL if nothing was read. */
static char *read_and_write(const char *log, size_t size) {
  struct profile profile = {0};
  struct failure failure;
  char *text = NULL;
  size_t length = 0;
  if (input_read_memory(&profile, log, size, &(struct input_hooks){.skip = ignore}, &failure) &&
      profile.runs > 0) {
    FILE *stream = open_memstream(&text, &length);
    dump_write(stream, &profile);
    fclose(stream);
  }
  profile_free(&profile);
  return text;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const size_t edits_size = (size_t)EDIT_SIZE * MOST_EDITS;
  if (size < edits_size || memmem(data, size, "tally", strlen("tally")))
    return 0;
  char *dump = memory_format("tally-dump\t1\tsequence=1\nruns\t1\n%.*s", (int)(size - edits_size),
                             (const char *)data + edits_size);
  char *log = memory_format("boot\n%send\tcrc32=%lu\ndone\n", dump,
                            crc32_z(0, (const Bytef *)dump, strlen(dump)));
  size_t length = strlen(log);
  char *whole = read_and_write(log, length);
  for (const uint8_t *edit = data; edit < data + edits_size; edit += EDIT_SIZE)
    log[(size_t)(edit[0] << 8 | edit[1]) % length] = (char)edit[2];
  char *edited = read_and_write(log, length);
  if (whole && edited && strcmp(whole, edited) != 0)
    abort();
  free(edited);
  free(whole);
  free(log);
  free(dump);
  return 0;
}
