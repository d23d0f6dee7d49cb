/* The input is a full event log, but for its first line. */
#include "log_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  check_log("tally-log\t1\n", data, size);
  return 0;
}
