/* The input is a .ev file, but for its first line. */
#include "log_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  check_log("E;first;0\n", data, size);
  return 0;
}
