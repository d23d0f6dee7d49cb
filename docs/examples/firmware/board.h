#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>
#include <stdint.h>

void board_write(const char *bytes, size_t size);
uint64_t board_nanoseconds(void);

/* The program defines these. */
int main(void);
void SysTick_Handler(void);

#endif
