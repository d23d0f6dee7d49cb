#include "log/log.h"

#include "common/atomics.h"
#include "common/bytes.h"
#include "core/arena.h"
#include "core/lock.h"
#include "core/process.h"
#include "files/target.h"
#include "os/os.h"

#include <fcntl.h>

/* A line holds up to seven numbers, and escaping makes a byte four. */
enum { ROOM_FOR_NUMBERS = 256, ROOM_PER_BYTE = 4 };
enum { BUFFER_SIZE = 1 << 16 };

static const char last_line[] = "end\n";

struct tally_log_buffer {
  struct tally_log_buffer *older;
  size_t filled;  /* by its thread, in whole lines */
  size_t flushed; /* by anyone */
  char text[BUFFER_SIZE];
};

static struct {
  bool on;
  bool open;    /* the file has its head */
  bool ended;   /* no more is to be written */
  bool has_end; /* the file has its last line */
  bool has_run; /* a head has counted this process's run */
  /* Relatives by fork share a stream, and take turns: each ends the log that it finds unfinished
   * there, and begins its own anew. A turn is a number that is odd while its log is unfinished. */
  uint64_t *stream_turn, own_turn;
  uint64_t origin_ns, start_ns;
  uint64_t dropped; /* lines, since the file last said so */
  struct tally_log_buffer *newest_buffer;
  struct tally_definition *oldest, *newest, *written;
  struct tally_target target;
  char scratch[4096];
} *log;

void tally_log_attach(struct tally_shared *shared) { log = tally_shared_take(shared, sizeof *log); }

bool tally_log_is_on(void) { return log->on; }

/* Whether the file is the log of a process that still runs. Its claim shows that across containers,
 * and its `writer` line across exec. */
static bool is_in_use(const char *path) {
  char text[128];
  int fd = tally_os_open(path, O_RDONLY);
  if (fd < 0)
    return false;
  text[tally_os_read_at(fd, text, sizeof text - 1, 0)] = '\0';
  bool claimed = tally_os_is_claimed(fd);
  tally_os_close(fd);
  const char *writer = tally_bytes_find(text, "\nmeta\twriter\t");
  return claimed || (writer && tally_os_process_is_alive(tally_bytes_decimal(writer)));
}

void tally_log_create(void) {
  const char *name = tally_os_variable("TALLY_EVENTS");
  if (!(log->on = name && *name))
    return;
  tally_target_set(&log->target, name);
  if (!log->target.stream && is_in_use(log->target.path))
    tally_target_make_per_process(&log->target);
  if (log->target.stream)
    log->stream_turn = tally_os_map_shared(sizeof *log->stream_turn);
  log->origin_ns = tally_os_steady_ns();
  log->start_ns = tally_os_clock_ns(CLOCK_REALTIME);
}

static int write_head(int fd, void *unused) {
  (void)unused;
  if (!log->target.stream)
    tally_os_claim(fd, false);
  struct tally_out out = tally_out_to_file(log->scratch, sizeof log->scratch, fd);
  if (log->stream_turn) {
    tally_out_text(&out, *log->stream_turn % 2 ? last_line : "");
    log->own_turn = *log->stream_turn = (*log->stream_turn + 1) | 1;
  }
  tally_out_field(&out, "tally-log\t1\nruns\t", log->has_run ? 0 : tally_arena_header()->runs);
  tally_out_field(&out, "\nmeta\twriter\t", tally_os_process_handle());
  tally_out_field(&out, "\nmeta\tstart_ns\t", log->start_ns);
  tally_out_field(&out, "\nmeta\tpid\t", tally_process_id());
  tally_out_char(&out, '\n');
  log->written = NULL;
  return tally_out_flush(&out);
}

static int start_file(void) {
  int error = tally_target_write(&log->target, write_head, NULL);
  log->open = !error;
  log->has_run |= log->open && log->target.stream;
  return error;
}

/* Opens the file each time, because programs close descriptors that they do not know. If another
 * process has put its own file there, this one starts a new one. */
static int open_file(void) {
  struct stat status;
  if (log->open && !log->target.stream && tally_os_stat(log->target.path, &status) == 0 &&
      !tally_os_same_file(&status, &log->target.seen)) {
    tally_target_make_per_process(&log->target);
    log->open = false;
  }
  int error = log->open ? 0 : start_file();
  int fd = error ? -error : tally_target_open(&log->target, O_WRONLY);
  if (fd >= 0 && log->stream_turn && *log->stream_turn != log->own_turn)
    write_head(fd, NULL);
  return fd;
}

void tally_log_define(struct tally_definition *definition, const struct tally_record_block *record,
                      const char *name) {
  *definition = (struct tally_definition){NULL, record, name};
  TALLY_PUBLISH(*(log->newest ? &log->newest->next : &log->oldest), definition);
  TALLY_PUBLISH(log->newest, definition);
}

/* Writes the contexts and timer paths that the log does not have yet, and returns the last. */
static struct tally_definition *write_definitions(struct tally_out *out) {
  struct tally_definition *last = log->written, *next;
  while ((next = TALLY_ACQUIRE(*(last ? &last->next : &log->oldest)))) {
    bool context = next->record->block.kind == TALLY_BLOCK_CONTEXT;
    tally_out_field(out, context ? "context\t" : "path\t", next->record->id);
    tally_out_field(out, "\t", next->record->parent);
    tally_out_escaped(out, "\t", next->name);
    if (context)
      tally_out_escaped(out, "\t", tally_record_block_text(next->record));
    tally_out_char(out, '\n');
    last = next;
  }
  return last;
}

/* Writes all or nothing. */
static int write_lines(const char *text, size_t size) {
  int fd = open_file();
  if (fd < 0)
    return -fd;
  struct stat status;
  uint64_t size_before = tally_os_fstat(fd, &status) == 0 ? (uint64_t)status.st_size : 0;
  struct tally_out out = tally_out_to_file(log->scratch, sizeof log->scratch, fd);
  struct tally_definition *written = write_definitions(&out);
  uint64_t dropped = TALLY_EXCHANGE(log->dropped, 0);
  if (dropped) {
    tally_out_field(&out, "note\tlog-dropped\t", dropped);
    tally_out_char(&out, '\n');
  }
  int error = tally_out_flush(&out);
  if (!error && !(error = tally_os_write(fd, text, size))) {
    log->written = written;
    if (log->stream_turn && text == last_line)
      ++*log->stream_turn;
  } else {
    TALLY_ADD(log->dropped, dropped);
    if (!log->target.stream)
      tally_os_truncate(fd, size_before);
  }
  tally_os_close(fd);
  return error;
}

void tally_log_drop_line(void) {
  TALLY_ADD(log->dropped, 1);
  tally_note(TALLY_NOTE_LOG_DROPPED);
}

static int flush_buffer(struct tally_log_buffer *buffer) {
  size_t start = buffer->flushed, stop = TALLY_ACQUIRE(buffer->filled);
  if (start == stop)
    return 0;
  int error = log->ended ? 0 : write_lines(buffer->text + start, stop - start);
  for (size_t i = start; (error || log->ended) && i < stop; i++)
    if (buffer->text[i] == '\n')
      tally_log_drop_line();
  buffer->flushed = stop;
  return error;
}

int tally_log_flush(void) {
  int error = 0;
  for (struct tally_log_buffer *buffer = log->newest_buffer; buffer; buffer = buffer->older) {
    int failure = flush_buffer(buffer);
    error = error ? error : failure;
  }
  return error;
}

void tally_log_begin(void) {
  if (!log->on)
    return;
  if (!log->open) {
    tally_target_warn(&log->target, start_file());
  } else if (log->has_end && !log->target.stream) {
    int fd = open_file();
    struct stat status;
    if (fd >= 0 && tally_os_fstat(fd, &status) == 0)
      tally_os_truncate(fd, (uint64_t)status.st_size - (sizeof last_line - 1));
    tally_os_close(fd);
  }
  log->ended = log->has_end = false;
}

void tally_log_end(void) {
  if (!log->on || log->ended)
    return;
  tally_target_warn(&log->target, tally_log_flush());
  /* A child that logged nothing leaves no file. */
  log->has_end = (log->open || log->dropped) && write_lines(last_line, sizeof last_line - 1) == 0;
  log->ended = true;
}

void tally_log_after_fork(void) {
  if (!log->on)
    return;
  for (struct tally_log_buffer *buffer = log->newest_buffer; buffer; buffer = buffer->older)
    buffer->filled = buffer->flushed = 0;
  log->open = log->ended = log->has_end = false;
  log->dropped = 0;
  tally_target_make_per_process(&log->target);
}

uint64_t tally_log_time(void) { return tally_os_steady_ns() - log->origin_ns; }

/* Returns the buffer, made or emptied; NULL if memory has run out. */
static struct tally_log_buffer *make_room(struct tally_log_buffer *buffer) {
  tally_lock(TALLY_LOCK_OUTPUT);
  if (buffer) {
    tally_target_warn(&log->target, flush_buffer(buffer));
    buffer->filled = buffer->flushed = 0;
  } else if ((buffer = tally_os_map(sizeof *buffer))) {
    buffer->older = log->newest_buffer;
    TALLY_PUBLISH(log->newest_buffer, buffer);
  }
  tally_unlock(TALLY_LOCK_OUTPUT);
  return buffer;
}

bool tally_log_start_line(struct tally_log_buffer **buffer, size_t text_length,
                          struct tally_out *line) {
  size_t room = ROOM_FOR_NUMBERS + ROOM_PER_BYTE * text_length;
  if (!*buffer || room > BUFFER_SIZE - (*buffer)->filled)
    *buffer = make_room(*buffer);
  if (!*buffer || room > BUFFER_SIZE) {
    tally_log_drop_line();
    return false;
  }
  *line = tally_out_to_buffer((*buffer)->text + (*buffer)->filled, room);
  return true;
}

void tally_log_end_line(struct tally_log_buffer *buffer, struct tally_out *line) {
  tally_out_char(line, '\n');
  TALLY_PUBLISH(buffer->filled, (size_t)(line->next - buffer->text));
}
