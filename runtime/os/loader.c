#include "os/loader.h"

#include "common/atomics.h"
#include "common/bytes.h"
#include "os/os.h"

#include <errno.h>
#include <link.h>
#include <sys/auxv.h>

/* This file's own dynamic section, if it has one. */
// NOLINTNEXTLINE(readability-identifier-naming,readability-redundant-declaration)
extern __attribute__((weak, visibility("hidden"))) ElfW(Dyn) _DYNAMIC[];

struct segments {
  const ElfW(Phdr) * items;
  size_t count;
  uintptr_t bias; /* from the addresses in the file to those in memory */
};

static const ElfW(Phdr) * find_segment(struct segments segments, uint32_t type) {
  for (size_t i = 0; i < segments.count; i++)
    if (segments.items[i].p_type == type)
      return &segments.items[i];
  return NULL;
}

/* A file that does not list its own headers has them in its first page. */
static struct segments segments_at(uintptr_t address, size_t count) {
  struct segments segments = {(const void *)address, count, 0};
  const ElfW(Phdr) *own = find_segment(segments, PT_PHDR), *first = find_segment(segments, PT_LOAD);
  uintptr_t page_mask = -tally_loader_auxiliary(AT_PAGESZ);
  if (own)
    segments.bias = address - own->p_vaddr;
  else if (first)
    segments.bias = (address & page_mask) - (first->p_vaddr & page_mask);
  return segments;
}

static struct segments program_segments(void) {
  return segments_at(tally_loader_auxiliary(AT_PHDR), tally_loader_auxiliary(AT_PHNUM));
}

bool tally_os_is_in_program(const void *address) {
  struct segments program = program_segments();
  for (const ElfW(Phdr) *segment = program.items; segment < program.items + program.count;
       segment++)
    if (segment->p_type == PT_LOAD &&
        (uintptr_t)address - program.bias - segment->p_vaddr < segment->p_memsz)
      return true;
  return false;
}

static struct link_map file_of(struct segments segments) {
  const ElfW(Phdr) *dynamic = find_segment(segments, PT_DYNAMIC);
  return (struct link_map){.l_addr = segments.bias,
                           .l_ld = dynamic ? (void *)(segments.bias + dynamic->p_vaddr) : NULL};
}

/* The dynamic linker adds the bias to these addresses only where the section is writable. */
static const void *find_table(const struct link_map *file, intptr_t tag) {
  for (const ElfW(Dyn) *entry = file->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
    uintptr_t address = entry->d_un.d_ptr;
    if (entry->d_tag == tag && address)
      return (const void *)(address < file->l_addr && tag != DT_DEBUG ? address + file->l_addr
                                                                      : address);
  }
  return NULL;
}

/* The run of symbols among which `name` must be, by the file's hash table. */
static void find_candidates(const struct link_map *file, const char *name, uint32_t *first,
                            uint32_t *end) {
  const uint32_t *gnu = find_table(file, DT_GNU_HASH), *classic = find_table(file, DT_HASH);
  *first = 0;
  *end = !gnu && classic ? classic[1] : 0;
  if (!gnu || gnu[0] == 0)
    return;
  uint32_t hash = 5381, bucket_count = gnu[0], first_hashed = gnu[1], filter_words = gnu[2];
  while (*name)
    hash = hash * 33 + (unsigned char)*name++;
  const uint32_t *buckets = (const uint32_t *)((const ElfW(Addr) *)(gnu + 4) + filter_words);
  *first = *end = buckets[hash % bucket_count];
  for (bool last = *first == 0; !last; ++*end)
    last = buckets[bucket_count + *end - first_hashed] & 1;
}

static tally_function *find_function(const struct link_map *file, const char *name) {
  enum { OLD_VERSION = 0x8000 };
  const ElfW(Sym) *symbols = find_table(file, DT_SYMTAB);
  const ElfW(Versym) *versions = find_table(file, DT_VERSYM);
  const char *names = find_table(file, DT_STRTAB);
  uint32_t i, end;
  for (find_candidates(file, name, &i, &end); i < end; i++)
    if (symbols[i].st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC &&
        !(versions && (versions[i] & OLD_VERSION)) &&
        tally_bytes_same(names + symbols[i].st_name, name))
      return (tally_function *)(file->l_addr + symbols[i].st_value);
  return NULL;
}

#ifdef __GLIBC__

// NOLINTNEXTLINE(readability-identifier-naming)
unsigned long __getauxval(unsigned long type);

unsigned long tally_loader_auxiliary(unsigned long type) { return __getauxval(type); }

static const struct link_map *first_file(void) {
  struct link_map program = file_of(program_segments());
  const struct r_debug *loaded = find_table(&program, DT_DEBUG);
  return loaded ? loaded->r_map : NULL;
}

#else

/* musl has no reserved name for getauxval, but has one for its list of files. */
// NOLINTNEXTLINE(readability-identifier-naming)
extern __attribute__((weak)) struct r_debug *_dl_debug_addr;

static const struct link_map *first_file(void) {
  return &_dl_debug_addr ? _dl_debug_addr->r_map : NULL;
}

unsigned long tally_loader_auxiliary(unsigned long type) {
  static __typeof__(getauxval) *known;
  __typeof__(getauxval) *function = TALLY_LOAD(known);
  if (!function) {
    tally_function *found = tally_loader_in_libc("getauxval");
    TALLY_STORE(known, function = found ? (__typeof__(getauxval) *)found : getauxval);
  }
  return function(type);
}

#endif

/* glibc and musl both export this, and no one has cause to replace it. */
static bool is_libc(const struct link_map *file) {
  return find_function(file, "__ctype_get_mb_cur_max");
}

/* Files are listed in the order of loading, in which the dynamic linker follows the program's own
 * libraries. */
bool tally_os_was_loaded_at_start(const void *dynamic_section) {
  if (!dynamic_section || tally_os_is_in_program(dynamic_section))
    return true;
  uintptr_t linker = tally_loader_auxiliary(AT_BASE);
  for (const struct link_map *file = linker ? first_file() : NULL; file && file->l_addr != linker;
       file = file->l_next)
    if (file->l_ld == dynamic_section)
      return true;
  return false;
}

/* Searches the files after the one whose dynamic section is `after`, or else the C library. */
static tally_function *search(const char *name, const ElfW(Dyn) * after) {
  bool passed = false;
  for (const struct link_map *file = first_file(); file; file = file->l_next) {
    bool is_last = is_libc(file);
    tally_function *found = passed || is_last ? find_function(file, name) : NULL;
    if (found || is_last)
      return found;
    passed |= file->l_ld == after;
  }
  return NULL;
}

tally_function *tally_loader_in_libc(const char *name) { return search(name, NULL); }

tally_function *tally_loader_next(const char *name) { return search(name, _DYNAMIC); }

bool tally_loader_is_replaced(const char *name) {
  const struct link_map *file = first_file();
  while (file && !find_function(file, name))
    file = file->l_next;
  return file && !is_libc(file);
}

tally_function *tally_loader_in_library(const char *soname, const char *name) {
  for (const struct link_map *file = first_file(); file; file = file->l_next) {
    const char *names = find_table(file, DT_STRTAB);
    for (const ElfW(Dyn) *entry = file->l_ld; names && entry->d_tag != DT_NULL; entry++)
      if (entry->d_tag == DT_SONAME && tally_bytes_same(names + entry->d_un.d_val, soname))
        return find_function(file, name);
  }
  return NULL;
}

tally_function *tally_loader_in_vdso(const char *name) {
  int saved = errno; /* it is set if there is no such code */
  const ElfW(Ehdr) *header = (const void *)tally_loader_auxiliary(AT_SYSINFO_EHDR);
  errno = saved;
  if (!header)
    return NULL;
  struct link_map vdso = file_of(segments_at((uintptr_t)header + header->e_phoff, header->e_phnum));
  return find_function(&vdso, name);
}
