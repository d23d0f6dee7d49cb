/* Gives a test the same way to write its dump on every target. */
#include <tally/bare.h>

#if defined HOSTED
TALLY_HOOK_ static void print_dump(void) {}
#else

#if defined __wasm__
__attribute__((import_name("write"))) void send(const char *bytes, size_t size);
#elif defined __arm__
#include "board.h"
#define send board_write
#elif defined __riscv
/* qemu-user has no machine mode, so this is also a test of a program's own lock. */
TALLY_HOOK_ uintptr_t tally_lock_updates(void) { return 0; }
TALLY_HOOK_ void tally_unlock_updates(uintptr_t saved) { (void)saved; }

TALLY_HOOK_ static void call_linux(long number, long first, const void *second, long third) {
  __asm__ volatile("mv a7, %0\n mv a0, %1\n mv a1, %2\n mv a2, %3\n ecall"
                   :
                   : "r"(number), "r"(first), "r"(second), "r"(third)
                   : "a7", "a0", "a1", "a2", "memory");
}

int main(void);
TALLY_HOOK_ void _start(void) { call_linux(93, main(), NULL, 0); }
#define send(bytes, size) call_linux(64, 1, bytes, size)
#else
#include <unistd.h>
#define send(bytes, size) (void)!write(1, bytes, size)
#endif

TALLY_HOOK_ static void print(void *context, const char *bytes, size_t size) {
  (void)context;
  send(bytes, size);
}

TALLY_HOOK_ static void print_dump(void) { tally_dump_to(print, NULL); }
#endif

#ifdef __arm__
#ifndef HANDLES_TICKS
TALLY_HOOK_ void SysTick_Handler(void) {}
#endif
#endif
