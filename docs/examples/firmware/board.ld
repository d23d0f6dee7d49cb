/* An ordinary linker script. It says nothing of Tally. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
  RAM (rwx) : ORIGIN = 0x20000000, LENGTH = 64K
}
ENTRY(Reset_Handler)
stack_top = ORIGIN(RAM) + LENGTH(RAM);

SECTIONS {
  .isr_vector : { KEEP(*(.isr_vector)) } > FLASH
  .text : { *(.text .text.*) } > FLASH
  .rodata : { *(.rodata .rodata.*) } > FLASH
  .ARM.exidx : { *(.ARM.exidx*) } > FLASH
  .data : ALIGN(4) {
    data_start = .;
    *(.data .data.*)
    data_end = ALIGN(4);
  } > RAM AT> FLASH
  data_in_flash = LOADADDR(.data);
  .bss : ALIGN(4) {
    bss_start = .;
    *(.bss .bss.* COMMON)
    bss_end = ALIGN(4);
  } > RAM
}
