/* Fills the numbers into the text that the pass wrote; see tally_abi_bare.h. The dump has the
 * fields that docs/format.md gives under "Dumps without an operating system". */
#include "bare/timers.h"
#include "bare/updates.h"

/* The linker defines these if any module was instrumented. */
extern const struct tally_bare_module *const __start_tally_modules[] __attribute__((weak));
extern const struct tally_bare_module *const __stop_tally_modules[] __attribute__((weak));

/* Marked as code, the section goes right after .text. As data, lld would put it last in flash,
 * where many linker scripts load .data. */
#if defined __clang__ && defined __ELF__ && !defined __PIC__
__asm__(".pushsection " TALLY_BARE_SECTION ",\"axR\",%progbits\n.popsection");
#endif

enum { PIECE_SIZE = 96, BUCKETS_IN_LINE = 24 };

struct writer {
  tally_write_fn *write;
  void *context;
  uint32_t crc, file_id, length;
  char piece[PIECE_SIZE];
};

static uint32_t dump_count, dumps_before_reset;

static void put_char(struct writer *out, char byte) {
  out->crc ^= (uint8_t)byte;
  for (int bit = 0; bit < 8; bit++)
    out->crc = out->crc >> 1 ^ (out->crc & 1 ? 0xedb88320 : 0);
  out->piece[out->length++] = byte;
  if (byte == '\n' || out->length == PIECE_SIZE) {
    out->write(out->context, out->piece, out->length);
    out->length = 0;
  }
}

/* Divides bit by bit, as there may be no instruction for it. */
static void put_number(struct writer *out, uint64_t number) {
  if (number > INT64_MAX) {
    put_char(out, '-');
    number = -number;
  }
  char digits[20], *next = digits;
  do {
    unsigned rest = 0;
    for (int bit = 0; bit < 64; bit++) {
      rest = 2 * rest + (unsigned)(number >> 63);
      number *= 2;
      if (rest > 9) {
        rest -= 10;
        number |= 1;
      }
    }
    *next++ = (char)('0' + rest);
  } while (number);
  while (next > digits)
    put_char(out, *--next);
}

/* Returns what follows the NUL. */
static const char *put_text(struct writer *out, const char *text) {
  for (char byte; (byte = *text++);) {
    if ((uint8_t)byte <= TALLY_BARE_NEW_FILE_ID)
      put_number(out, out->file_id += byte == TALLY_BARE_NEW_FILE_ID);
    else
      put_char(out, byte);
  }
  return text;
}

static const char *put_field(struct writer *out, const char *lead, uint64_t number) {
  const char *rest = put_text(out, lead);
  put_number(out, number);
  return rest;
}

static const char *put_sum(struct writer *out, const char *lead, uint64_t low, uint64_t carry) {
  const char *rest = put_field(out, lead, carry ? INT64_MAX + (carry >> 63) : low);
  if (carry)
    put_text(out, "\toverflow=1");
  return rest;
}

static uint32_t take_operand(const char **script) {
  uint32_t operand = 0;
  for (int shift = 0;; shift += 7) {
    uint8_t byte = (uint8_t)*(*script)++;
    operand |= (byte & 0x7fU) << shift;
    if (byte < 0x80)
      return operand;
  }
}

static uint64_t take_count(const char **script, uint64_t *cells) {
  uint64_t count = 0;
  for (int32_t factor; (factor = (int32_t)take_operand(script));)
    count += tally_bare_multiply(tally_bare_read(cells + take_operand(script)), (uint64_t)factor);
  return count;
}

static void put_script(struct writer *out, const char *script, uint64_t *cells) {
  for (char step; (step = *script++) != TALLY_BARE_END;) {
    if (step == TALLY_BARE_SUM) {
      uint64_t *sum = cells + take_operand(&script);
      script = put_sum(out, script, tally_bare_read(sum + TALLY_SUM_LOW),
                       tally_bare_read(sum + TALLY_SUM_CARRY));
    } else if (step != TALLY_BARE_TEXT) {
      uint64_t count = take_count(&script, cells);
      if ((step & TALLY_BARE_DERIVED) && (int64_t)count < 0)
        count = 0;
      if ((step & TALLY_BARE_OMIT_ZERO) && count == 0) {
        for (int texts = 2; texts > 0; script++)
          texts -= *script == '\0';
        continue;
      }
      script = put_field(out, script, count);
    }
    script = put_text(out, script);
  }
}

/* Returns the end of the record's line. */
static const char *start_line(struct writer *out, const struct tally_bare_record *record,
                              uint64_t number) {
  put_text(out, record->file);
  return put_field(out, record->text, number);
}

/* Samples may arrive while a slow line is written, so it is made from a copy. A histogram with more
 * buckets than the copy holds takes more lines, which the reader merges. */
static void put_hist(struct writer *out, const struct tally_bare_record *hist) {
  uint64_t *cells = hist->cells + TALLY_BARE_VALUES;
  uint64_t sum = tally_bare_read(cells + TALLY_SUM_LOW);
  uint64_t carry = tally_bare_read(cells + TALLY_SUM_CARRY);
  for (uint32_t next = 0, end = hist->value_count - TALLY_HIST_BUCKETS; next < end;
       sum = carry = 0) {
    uint64_t hits[BUCKETS_IN_LINE], samples = 0;
    uint16_t buckets[BUCKETS_IN_LINE];
    size_t count = 0;
    for (; next < end && count < BUCKETS_IN_LINE; next++) {
      buckets[count] = (uint16_t)next;
      samples += hits[count] = tally_bare_read(cells + TALLY_HIST_BUCKETS + next);
      count += hits[count] != 0;
    }
    const char *rest = start_line(out, hist, samples);
    if (count) {
      put_sum(out, "\tsum=", sum, carry);
      put_field(out, "\tmin=", ~tally_bare_read(cells + TALLY_HIST_MIN) ^ TALLY_BARE_SIGN);
      put_field(out, "\tmax=", tally_bare_read(cells + TALLY_HIST_MAX) ^ TALLY_BARE_SIGN);
    }
    for (size_t i = 0; i < count; i++) {
      put_field(out, i ? "," : "\tbuckets=", tally_bare_bucket_low(buckets[i], hist->split));
      put_field(out, ":", hits[i]);
    }
    put_text(out, rest);
  }
}

/* Whether this dump has yet to write the record's numbers, which the caller then does. */
static bool claim(const struct tally_bare_record *record) {
  uint32_t *written_by = (uint32_t *)(record->cells + TALLY_BARE_WRITTEN_BY), last = *written_by;
  *written_by = dump_count;
  return last != dump_count;
}

/* Each module writes a line, for its sites. Timers that ran have theirs already. */
static void put_record(struct writer *out, const struct tally_bare_record *record) {
  bool is_first = claim(record);
  if (record->kind == TALLY_BARE_HIST && is_first) {
    put_hist(out, record);
  } else if (record->kind != TALLY_BARE_TIMER || is_first) {
    uint64_t *cells = record->cells;
    const char *rest =
        start_line(out, record, is_first ? tally_bare_read(cells + TALLY_BARE_VALUES) : 0);
    if (record->kind == TALLY_BARE_GAUGE && is_first) {
      put_field(out, "\tmax=", tally_bare_read(cells + TALLY_BARE_PEAK));
      put_field(out, "\tcapacity=", tally_bare_read(cells + TALLY_BARE_CAPACITY));
    }
    put_text(out, rest);
  }
}

/* A timer's first path also gets the calls that found none. */
static void put_paths(struct writer *out, uint32_t last) {
  for (uint32_t id = TALLY_BARE_PATH_CELLS; id <= last; id += TALLY_BARE_PATH_CELLS) {
    struct tally_bare_path *path = tally_bare_path(id);
    const struct tally_bare_record *timer = path->timer;
    if (!timer) /* the path is just being made */
      continue;
    uint64_t calls = tally_bare_read(&path->calls);
    if (claim(timer))
      calls += tally_bare_read(timer->cells + TALLY_BARE_VALUES);
    const char *rest = start_line(out, timer, calls);
    put_field(out, "\tid=", id);
    put_field(out, "\tparent=", path->parent);
    put_field(out, "\ttotal_ns=", path->total_ns);
    put_field(out, "\tself_ns=", path->self_ns);
    put_text(out, rest);
  }
}

static void put_notes(struct writer *out) {
#define NOTE_LEAD(name, key) "note\t" key "\t",
  static const char *const leads[] = {TALLY_BARE_NOTES(NOTE_LEAD)};
  for (int i = 0; i < TALLY_BARE_NOTE_COUNT; i++) {
    if (tally_bare_notes[i] == 0)
      continue;
    put_field(out, leads[i], tally_bare_notes[i]);
    put_char(out, '\n');
  }
}

void tally_dump_to(tally_write_fn *write, void *context) {
  struct writer out; /* an initialiser would be a call of memset */
  out.write = write;
  out.context = context;
  out.file_id = out.length = 0;
  out.crc = UINT32_MAX;
  uint32_t last_path = tally_bare_settle_paths(false);
  put_field(&out, "tally-dump\t1\tsequence=", ++dump_count - dumps_before_reset);
  put_text(&out, "\nruns\t1\n");
  put_paths(&out, last_path);
  for (const struct tally_bare_module *const *each = __start_tally_modules;
       each < __stop_tally_modules; each++) {
    put_script(&out, (*each)->script, (*each)->cells);
    for (const struct tally_bare_record *record = (*each)->records; record != (*each)->records_end;)
      put_record(&out, record++);
  }
  put_notes(&out);
  put_field(&out, "end\tcrc32=", ~out.crc);
  put_char(&out, '\n');
}

static void clear(uint64_t *cells, size_t count) {
  for (; count > 0; count--)
    tally_bare_set(cells++, 0);
}

static void reset_record(const struct tally_bare_record *record) {
  if (record->kind == TALLY_BARE_GAUGE) {
    clear(record->cells + TALLY_BARE_PEAK, 1);
    __tally_bare_gauge(record, 0);
  } else {
    clear(record->cells + TALLY_BARE_VALUES, record->value_count);
  }
}

void tally_reset(void) {
  dumps_before_reset = dump_count;
  tally_bare_settle_paths(true);
  for (const struct tally_bare_module *const *each = __start_tally_modules;
       each < __stop_tally_modules; each++) {
    clear((*each)->cells, (*each)->cell_count);
    for (const struct tally_bare_record *record = (*each)->records; record != (*each)->records_end;)
      reset_record(record++);
  }
  for (int i = 0; i < TALLY_BARE_NOTE_COUNT; i++)
    tally_bare_notes[i] = 0;
}
