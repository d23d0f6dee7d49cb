/* Stands in for the reader of live files in a build without the runtime. */
#include "image/live_file.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
bool tally_live_has_magic(const void *bytes, size_t size) { return false; }
const char *tally_live_read_file(int fd, tally_text_sink *sink, void *context) { return "absent"; }
const char *tally_live_read_bytes(const void *bytes, size_t size, tally_text_sink *sink,
                                  void *context) {
  return "absent";
}
