#include "output/log.h"

#include "core/process.h"
#include "os/proc.h"

#include <fcntl.h>
#include <stdlib.h>

/* A line holds up to seven numbers, and escaping makes a byte four. */
enum { ROOM_FOR_NUMBERS = 256, ROOM_PER_BYTE = 4 };

/* Whether the file is the log of a process that still runs: a parent, or this one before an exec.
 */
static bool is_in_use(const char *path) {
  char text[128];
  int fd = tally_os_open(path, O_RDONLY);
  if (fd < 0)
    return false;
  text[tally_os_read_at(fd, text, sizeof text - 1, 0)] = '\0';
  tally_os_close(fd);
  const char *writer = tally_bytes_find(text, "\nmeta\twriter\t");
  return writer && tally_proc_is_alive(tally_bytes_decimal(writer));
}

void tally_log_configure(void) {
  struct tally_log *log = &tally_process->log;
  const char *name = secure_getenv("TALLY_EVENTS");
  if (!(log->on = name && *name))
    return;
  tally_target_set(&log->target, name);
  if (!log->target.stream && is_in_use(log->target.path))
    tally_target_make_personal(&log->target);
  log->origin_ns = tally_clock_ns();
  log->start_ns = tally_os_clock_ns(CLOCK_REALTIME);
}

static int open_file(struct tally_log *log) {
  struct tally_target *target = &log->target;
  int fd = target->stream ? tally_target_open(target, O_WRONLY) : tally_target_create(target);
  if (fd < 0)
    return -fd;
  struct tally_out out = tally_out_to_file(log->scratch, sizeof log->scratch, fd);
  tally_out_field(&out, "tally-log\t1\nruns\t", tally_process->arena.header.runs);
  tally_out_field(&out, "\nmeta\twriter\t", tally_proc_identity(tally_process->id));
  tally_out_field(&out, "\nmeta\tstart_ns\t", log->start_ns);
  tally_out_field(&out, "\nmeta\tpid\t", tally_process->id);
  tally_out_char(&out, '\n');
  int error = tally_out_flush(&out);
  if (target->stream)
    tally_os_close(fd);
  else
    error = tally_target_commit(target, fd, error);
  log->open = !error;
  return error;
}

void tally_log_define(struct tally_definition *definition, const struct tally_record_block *record,
                      const char *name) {
  struct tally_log *log = &tally_process->log;
  *definition = (struct tally_definition){NULL, record, name};
  TALLY_PUBLISH(*(log->newest ? &log->newest->next : &log->oldest), definition);
  TALLY_PUBLISH(log->newest, definition);
}

/* Returns the last that it wrote. */
static struct tally_definition *write_definitions(struct tally_log *log, struct tally_out *out) {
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

/* Writes all or nothing. The file is opened each time, because programs close descriptors that they
 * do not know. */
static int write_lines(struct tally_log *log, const char *text, size_t size) {
  int error = log->open ? 0 : open_file(log);
  int fd = error ? -error : tally_target_open(&log->target, O_WRONLY);
  if (fd < 0)
    return -fd;
  struct stat status;
  uint64_t size_before = tally_os_fstat(fd, &status) == 0 ? (uint64_t)status.st_size : 0;
  struct tally_out out = tally_out_to_file(log->scratch, sizeof log->scratch, fd);
  struct tally_definition *written = write_definitions(log, &out);
  uint64_t dropped = TALLY_EXCHANGE(log->dropped, 0);
  if (dropped) {
    tally_out_field(&out, "note\tlog-dropped\t", dropped);
    tally_out_char(&out, '\n');
  }
  if (!(error = tally_out_flush(&out)) && !(error = tally_os_write(fd, text, size))) {
    log->written = written;
  } else {
    TALLY_ADD(log->dropped, dropped);
    if (!log->target.stream)
      tally_os_truncate(fd, size_before);
  }
  tally_os_close(fd);
  return error;
}

void tally_log_drop_line(void) {
  TALLY_ADD(tally_process->log.dropped, 1);
  tally_note(TALLY_NOTE_LOG_DROPPED);
}

static int flush_buffer(struct tally_log *log, struct tally_log_buffer *buffer) {
  size_t start = buffer->flushed, stop = TALLY_ACQUIRE(buffer->filled);
  if (start == stop)
    return 0;
  int error = log->ended ? 0 : write_lines(log, buffer->text + start, stop - start);
  for (size_t i = start; (error || log->ended) && i < stop; i++)
    if (buffer->text[i] == '\n')
      tally_log_drop_line();
  buffer->flushed = stop;
  return error;
}

int tally_log_flush(void) {
  struct tally_log *log = &tally_process->log;
  int error = 0;
  for (struct tally_log_buffer *buffer = log->newest_buffer; buffer; buffer = buffer->older) {
    int failure = flush_buffer(log, buffer);
    error = error ? error : failure;
  }
  return error;
}

void tally_log_begin(void) {
  struct tally_log *log = &tally_process->log;
  if (!log->on)
    return;
  if (!log->open) {
    tally_dump_warn(&log->target, open_file(log));
  } else if (log->has_end && log->target.stream) {
    log->open = false;
    log->written = NULL;
  } else if (log->has_end) {
    int fd = tally_target_open(&log->target, O_WRONLY);
    struct stat status;
    if (fd >= 0 && tally_os_fstat(fd, &status) == 0)
      tally_os_truncate(fd, (uint64_t)status.st_size - (sizeof "end\n" - 1));
    tally_os_close(fd);
  }
  log->ended = log->has_end = false;
}

void tally_log_end(void) {
  struct tally_log *log = &tally_process->log;
  if (!log->on || log->ended)
    return;
  tally_dump_warn(&log->target, tally_log_flush());
  /* A child that logged nothing leaves no file. */
  log->has_end = (log->open || log->dropped) && write_lines(log, "end\n", sizeof "end\n" - 1) == 0;
  log->ended = true;
}

void tally_log_after_fork(void) {
  struct tally_log *log = &tally_process->log;
  if (!log->on)
    return;
  for (struct tally_log_buffer *buffer = log->newest_buffer; buffer; buffer = buffer->older)
    buffer->filled = buffer->flushed = 0;
  log->open = log->ended = log->has_end = false;
  log->written = NULL;
  log->dropped = 0;
  tally_target_make_personal(&log->target);
}

uint64_t tally_log_time(void) { return tally_clock_ns() - tally_process->log.origin_ns; }

/* Returns the buffer, made or emptied; NULL if memory has run out. */
static struct tally_log_buffer *make_room(struct tally_log *log, struct tally_log_buffer *buffer) {
  tally_lock(TALLY_LOCK_OUTPUT);
  if (buffer) {
    tally_dump_warn(&log->target, flush_buffer(log, buffer));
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
  struct tally_log *log = &tally_process->log;
  size_t room = ROOM_FOR_NUMBERS + ROOM_PER_BYTE * text_length;
  if (!*buffer || room > TALLY_LOG_BUFFER_SIZE - (*buffer)->filled)
    *buffer = make_room(log, *buffer);
  if (!*buffer || room > TALLY_LOG_BUFFER_SIZE) {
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
