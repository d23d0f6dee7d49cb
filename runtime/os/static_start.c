/* The entry point that `tally cc` gives to a static x86-64 program. Sharded code reads thread-local
 * storage, of which such a program has none while its ifunc resolvers run, and none at all without
 * the C library. This gives it storage of zeros, in which that code finds no shard, and goes on to
 * the real entry point.
 *
 * It runs before relocations are applied, and is a member of the archive that needs no other. */
#if defined(__x86_64__)

#include <elf.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/syscall.h>

/* The wrapper defines __tally_entry if the link names an entry point of its own. */
__asm__(".pushsection .text\n"
        ".globl __tally_start\n.hidden __tally_start\n.weak __tally_entry\n.weak _start\n"
        "__tally_start:\n"
        "  mov %rsp, %rdi\n"
        "  push %rdx\n  push %rdx\n"
        "  call provide_storage\n"
        "  pop %rdx\n  pop %rdx\n"
        "  jmp __tally_entry\n"
        "__tally_entry:\n"
        "  jmp _start\n"
        ".popsection");

static long trap(long number, long a, long b, long c, long d) {
  register long r10 __asm__("r10") = d, r8 __asm__("r8") = -1, r9 __asm__("r9") = 0;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  return number;
}

/* `stack` holds the count of arguments, the arguments, the environment and the auxiliary vector. */
__attribute__((used, no_stack_protector)) static void provide_storage(long *stack) {
  enum { PAGE = 4096, ARCH_SET_FS = 0x1002 };
  for (stack += *stack + 2; *stack++;)
    ;
  const Elf64_Phdr *segments = NULL;
  long count = 0, size = 0;
  for (; *stack != AT_NULL; stack += 2) {
    if (*stack == AT_BASE && stack[1])
      return; /* the dynamic linker has seen to it */
    segments = *stack == AT_PHDR ? (const Elf64_Phdr *)stack[1] : segments;
    count = *stack == AT_PHNUM ? stack[1] : count;
  }
  for (long i = 0; segments && i < count; i++)
    if (segments[i].p_type == PT_TLS)
      size = (long)(segments[i].p_memsz + segments[i].p_align + PAGE) & -PAGE;
  long memory =
      size ? trap(SYS_mmap, 0, size + PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS)
           : -1;
  if (memory < 0)
    return;
  *(long *)(memory + size) = memory + size;
  trap(SYS_arch_prctl, ARCH_SET_FS, memory + size, 0, 0);
}

#endif
