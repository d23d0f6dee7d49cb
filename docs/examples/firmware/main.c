/* Firmware for Arm's MPS2 board with a Cortex-M3. It checks packets while a timer interrupts it,
 * and then sends its counts down the serial line. */
#include "board.h"

#include <tally/bare.h>

static volatile uint32_t milliseconds;

void SysTick_Handler(void) { milliseconds++; }

/* Only timers need this. */
uint64_t tally_clock_ns(void) { return board_nanoseconds(); }

static void to_serial(void *context, const char *bytes, size_t size) {
  (void)context;
  board_write(bytes, size);
}

static uint32_t checksum(uint32_t seed, uint32_t length) {
  for (uint32_t i = 0; i < length; i++)
    seed = seed * 31 + i;
  return seed;
}

static bool handle_packet(uint32_t id, uint32_t length) { return checksum(id, length) % 8 != 0; }

int main(void) {
  board_write("booting\n", 8);
  int good = 0;
  for (uint32_t id = 0; id < 1000; id++)
    good += handle_packet(id, 16 + id % 100);
  tally_dump_to(to_serial, NULL);
  board_write("done\n", 5);
  return good == 0;
}
