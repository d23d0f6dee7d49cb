/* What a vendor's start-up code and drivers would do. */
#include "board.h"

#define UART ((volatile struct { uint32_t data, state, control; } *)0x40004000)
#define TIMER ((volatile struct { uint32_t control, value, reload; } *)0x40000000)
#define SYSTICK ((volatile struct { uint32_t control, reload; } *)0xe000e010)
#define RESET_CONTROL (*(volatile uint32_t *)0xe000ed0c)

enum { CYCLE_NS = 40 };

/* From the linker script. */
extern uint32_t data_in_flash[], data_start[], data_end[], bss_start[], bss_end[], stack_top[];

void board_write(const char *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) {
    while (UART->state & 1)
      continue;
    UART->data = (uint8_t)bytes[i];
  }
}

/* The timer counts down. It wraps after 171 seconds, which this program does not reach. */
uint64_t board_nanoseconds(void) { return (uint64_t)~TIMER->value * CYCLE_NS; }

void Reset_Handler(void) {
  for (uint32_t *to = data_start, *from = data_in_flash; to < data_end;)
    *to++ = *from++;
  for (uint32_t *to = bss_start; to < bss_end;)
    *to++ = 0;
  UART->control = 1;
  TIMER->reload = UINT32_MAX;
  TIMER->control = 1;
  SYSTICK->reload = 1000000 / CYCLE_NS;
  SYSTICK->control = 7;
  main();
  RESET_CONTROL = 0x05fa0004; /* with -no-reboot, QEMU ends here */
  for (;;)
    continue;
}

__attribute__((section(".isr_vector"), used)) static const struct {
  uint32_t *stack;
  void (*handlers[15])(void);
} vectors = {stack_top, {Reset_Handler, [14] = SysTick_Handler}};
