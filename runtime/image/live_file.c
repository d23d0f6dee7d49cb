#include "image/live_file.h"

#include "common/bytes.h"
#include "image/check.h"
#include "image/dump_text.h"
#include "os/cpu_counter.h"
#include "os/os.h"

enum { TEXT_BUFFER_SIZE = 1 << 16, MOST_TRIES = 8 };

static const char no_memory[] = "there is not enough memory to read the live file";
static const char cut_short[] = "the live file is cut short";

/* An open file, or bytes. */
struct source {
  int fd;
  const char *bytes;
  uint64_t size;
};

struct reading {
  struct tally_pool pool;
  struct tally_image_header *header, *later; /* as copied, and as it was a moment later */
  struct tally_image image;
  bool running;
};

bool tally_live_has_magic(const void *bytes, size_t size) {
  return size >= TALLY_LIVE_MAGIC_SIZE &&
         tally_bytes_equal(bytes, TALLY_LIVE_MAGIC, TALLY_LIVE_MAGIC_SIZE);
}

static bool fetch(const struct source *source, void *to, uint64_t size, uint64_t offset) {
  if (!source->bytes)
    return tally_os_read_at(source->fd, to, size, offset) == size;
  if (offset > source->size || size > source->size - offset)
    return false;
  tally_bytes_copy(to, source->bytes + offset, size);
  return true;
}

static uint64_t size_of(const struct source *source) {
  struct stat status;
  if (source->bytes)
    return source->size;
  return tally_os_fstat(source->fd, &status) == 0 ? (uint64_t)status.st_size : 0;
}

/* A writer allots cells before it appends the blocks that name them. So the blocks are taken as of
 * one look at the header, and the cells as of a later one. */
static const char *fetch_header(const struct source *source, struct reading *reading,
                                uint64_t *extent) {
  struct tally_image_header *header = reading->header, *later = reading->later;
  if (!fetch(source, header, sizeof *header, 0) || !fetch(source, later, sizeof *later, 0))
    return cut_short;
  if (!tally_live_has_magic(header, sizeof *header))
    return "this is not a live file";
  for (uint64_t i = 0; i < TALLY_MAX_SEGMENTS; i++) {
    uint64_t blocks_used = i < header->segment_count ? header->segments[i].used : 0;
    header->segments[i] = later->segments[i];
    if (header->segments[i].kind == TALLY_SEGMENT_BLOCKS)
      header->segments[i].used = blocks_used;
  }
  header->segment_count = later->segment_count;
  return tally_check_header(header, size_of(source), extent);
}

static uint64_t ticks_now(const struct reading *reading) {
  const struct tally_image_header *header = reading->header;
  if (header->stop_ns)
    return header->stop_ticks;
  if (reading->running && header->clock == TALLY_CLOCK_CPU)
    return tally_cpu_counter();
  if (reading->running && header->clock == TALLY_CLOCK_MONOTONIC)
    return tally_os_clock_ns(CLOCK_MONOTONIC);
  return 0;
}

/* Works on a copy, which neither the writer nor anyone who truncates the file can disturb. */
static const char *fetch_image(const struct source *source, struct reading *reading) {
  struct tally_image_header *header = tally_pool_take(&reading->pool, 2 * sizeof *header);
  if (!header)
    return no_memory;
  reading->header = header;
  reading->later = header + 1;
  uint64_t extent = 0;
  const char *failure = fetch_header(source, reading, &extent);
  if (failure)
    return failure;
  char *file = tally_pool_take(&reading->pool, extent);
  if (!file)
    return no_memory;
  reading->image = (struct tally_image){header, file, ticks_now(reading), 0};
  for (uint64_t i = 0; i < header->segment_count; i++) {
    const struct tally_segment *segment = &header->segments[i];
    if (!fetch(source, file + segment->offset, segment->used, segment->offset))
      return cut_short;
  }
  return fetch(source, reading->later, sizeof *header, 0) ? NULL : cut_short;
}

static struct tally_dump_span span_of(const struct reading *reading) {
  const struct tally_image_header *header = reading->header;
  struct tally_dump_span span = {.runs = header->runs, .start_ns = header->start_ns};
  if (header->stop_ns) {
    span.stop_ns = header->stop_ns;
    span.cpu_ns = header->cpu_ns;
    span.exec_identity = header->exec_identity;
  } else if (reading->running) {
    span.stop_ns = tally_os_clock_ns(CLOCK_REALTIME);
    span.writer = TALLY_WRITER_RUNS;
  } else {
    span.writer = TALLY_WRITER_KILLED;
  }
  if (!header->forked && span.stop_ns > span.start_ns)
    span.elapsed_ns = span.stop_ns - span.start_ns;
  return span;
}

static const char *write_text(struct reading *reading, tally_text_sink *sink, void *context) {
  struct tally_totals totals;
  struct tally_dump_span span = span_of(reading);
  reading->image.now_ns = span.stop_ns;
  char *buffer = tally_pool_take(&reading->pool, TEXT_BUFFER_SIZE);
  if (!buffer || !tally_totals_gather(&totals, &reading->image, &reading->pool))
    return no_memory;
  tally_totals_subtract(&totals, tally_image_baseline(&reading->image));
  struct tally_out out = {buffer, buffer, buffer + TEXT_BUFFER_SIZE, sink, context, 0};
  if (tally_dump_text(&out, &reading->image, &totals, &span, &reading->pool) == 0)
    return NULL;
  return out.error ? "the live file's text was not taken" : no_memory;
}

static const char *read_source(const struct source *source, bool running, tally_text_sink *sink,
                               void *context) {
  struct reading reading = {.running = running};
  const char *failure = fetch_image(source, &reading);
  /* A reset in mid-copy may have rewritten the baseline. */
  for (int tries = 1; !failure && reading.later->resets != reading.header->resets; tries++) {
    tally_pool_free(&reading.pool);
    failure = tries < MOST_TRIES ? fetch_image(source, &reading)
                                 : "the program resets its counts too often to be read";
  }
  if (!failure)
    failure = tally_check_blocks(&reading.image);
  if (!failure)
    failure = write_text(&reading, sink, context);
  tally_pool_free(&reading.pool);
  return failure;
}

const char *tally_live_read_file(int fd, tally_text_sink *sink, void *context) {
  /* The lock is tested before the header is read. A writer that ends cleanly marks the header and
   * then unlocks, so the other order could take it for killed. */
  bool running = tally_os_is_claimed(fd);
  return read_source(&(struct source){.fd = fd}, running, sink, context);
}

bool tally_live_is_running(int fd) {
  char magic[TALLY_LIVE_MAGIC_SIZE];
  return tally_live_has_magic(magic, tally_os_read_at(fd, magic, sizeof magic, 0)) &&
         tally_os_is_claimed(fd);
}

const char *tally_live_copy(int fd, struct tally_live_copy *copy) {
  struct reading reading = {.running = false};
  const char *failure = fetch_image(&(struct source){.fd = fd}, &reading);
  *copy = (struct tally_live_copy){reading.image, reading.pool};
  return failure ? failure : tally_check_blocks(&copy->image);
}

void tally_live_copy_free(struct tally_live_copy *copy) { tally_pool_free(&copy->pool); }

const char *tally_live_read_bytes(const void *bytes, size_t size, tally_text_sink *sink,
                                  void *context) {
  return read_source(&(struct source){-1, size ? bytes : "", size}, false, sink, context);
}
