/* Chrome's trace event JSON. Viewers hold times as doubles, which lose nanoseconds since 1970, so
 * times count from the earliest. That is known only at the end; until then the events wait in a
 * temporary file, a line each: the time, then the event's JSON without it. */
#include "export/export.h"
#include "export/json_value.h"

#include <errno.h>
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

/* Linux gives no process an ID as high as this. */
enum { FIRST_SUBSTITUTE_PID = 1 << 22 };

struct trace_writer {
  FILE *waiting;
  int64_t earliest_ns;
  bool part_is_log;
  int64_t pid; /* that the present log has in the trace */
  void *pids;  /* a tsearch tree of all that logs have been given */
  int64_t substitutes;
};

static struct number_text microseconds(int64_t nanoseconds) {
  struct number_text result;
  snprintf(result.text, sizeof result.text, "%" PRId64 ".%03" PRId64, nanoseconds / 1000,
           nanoseconds % 1000);
  return result;
}

static void append_context(json_object *array, const struct context *context) {
  if (context->parent)
    append_context(array, context->parent);
  char *pair = memory_format("%s=%s", context->key, context->value);
  json_append(array, json_text(pair));
  free(pair);
}

static json_object *describe(const struct occurrence *occurrence, int64_t pid) {
  bool is_span = occurrence->kind == KIND_TIMER;
  json_object *arguments = json_object_new_object();
  json_put(arguments, is_span ? "self_ns" : "value", json_number(occurrence->value));
  if (occurrence->resumed)
    json_put(arguments, "resumed", json_object_new_boolean(true));
  if (occurrence->context) {
    json_object *pairs = json_object_new_array();
    append_context(pairs, occurrence->context);
    json_put(arguments, "context", pairs);
  }
  json_object *event = json_object_new_object();
  json_put(event, "name", json_text(occurrence->name));
  json_put(event, "cat", json_text(kind_name(occurrence->kind)));
  json_put(event, "ph", json_text(is_span ? "X" : "i"));
  if (is_span)
    json_put(event, "dur", json_object_new_double_s(0, microseconds(occurrence->duration_ns).text));
  json_put(event, "pid", json_object_new_int64(pid));
  json_put(event, "tid", json_object_new_int64(occurrence->thread));
  json_put(event, "args", arguments);
  return event;
}

static int compare_pids(const void *left, const void *right) {
  int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
  return (a > b) - (a < b);
}

/* Each log is a process of its own, though its ID may have been reused, or be that of another
 * machine or container. A viewer would mix such processes up, so all but the first get a new ID,
 * and a name that gives the real one. */
static void begin_process(struct trace_writer *writer, const struct occurrence *first) {
  int64_t *pid = memory_new(1, sizeof *pid);
  for (*pid = first->pid; tfind(pid, &writer->pids, compare_pids);)
    *pid = FIRST_SUBSTITUTE_PID + writer->substitutes++;
  if (!tsearch(pid, &writer->pids, compare_pids))
    memory_exhausted();
  writer->pid = *pid;
  if (*pid != first->pid)
    fprintf(writer->waiting,
            "%" PRId64 "{\"name\":\"process_name\",\"ph\":\"M\",\"pid\":%" PRId64
            ",\"tid\":%" PRId64 ",\"args\":{\"name\":\"another process %" PRId64 "\"}}\n",
            first->time_ns, *pid, first->thread, first->pid);
}

static bool fail_waiting(struct failure *failure) {
  return fail(failure, "cannot keep the trace in a temporary file: %s", strerror(errno));
}

static bool fail_untimed(struct failure *failure) {
  return fail(failure, "a trace needs times, which only the full event log has; "
                       "run the program with TALLY_EVENTS=FILE and export that file");
}

static bool begin(struct export_job *job, struct failure *failure) {
  struct trace_writer *writer = job->state;
  writer->earliest_ns = INT64_MAX;
  writer->waiting = tmpfile();
  return writer->waiting || fail_waiting(failure);
}

static bool occur(struct export_job *job, const struct occurrence *occurrence,
                  struct failure *failure) {
  struct trace_writer *writer = job->state;
  if (!occurrence->timed)
    return fail_untimed(failure);
  if (!writer->part_is_log)
    begin_process(writer, occurrence);
  writer->part_is_log = true;
  if (occurrence->time_ns < writer->earliest_ns)
    writer->earliest_ns = occurrence->time_ns;
  fprintf(writer->waiting, "%" PRId64, occurrence->time_ns);
  json_emit(writer->waiting, describe(occurrence, writer->pid), "");
  fputc('\n', writer->waiting);
  return true;
}

/* A log in which nothing occurred may still name timers, which never closed. */
static bool visit(struct export_job *job, struct profile *part, struct failure *failure) {
  struct trace_writer *writer = job->state;
  for (size_t i = 0; !writer->part_is_log && i < part->record_count; i++)
    if (part->records[i]->kind != KIND_TIMER || part->records[i]->number.value)
      return fail_untimed(failure);
  writer->part_is_log = false;
  return true;
}

static void write_events(FILE *stream, const struct trace_writer *writer) {
  char *line = NULL;
  size_t capacity = 0;
  fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", stream);
  for (const char *separator = ""; getline(&line, &capacity, writer->waiting) > 0;
       separator = ",") {
    char *object = NULL;
    int64_t time_ns = strtoll(line, &object, 10);
    fprintf(stream, "%s\n{\"ts\":%s,", separator, microseconds(time_ns - writer->earliest_ns).text);
    const char *members = object + strlen("{");
    fwrite(members, 1, strcspn(members, "\n"), stream);
  }
  fputs("\n]}\n", stream);
  free(line);
}

static bool finish(struct export_job *job, struct profile *profile, struct failure *failure) {
  (void)profile;
  struct trace_writer *writer = job->state;
  bool written = !ferror(writer->waiting) && fseek(writer->waiting, 0, SEEK_SET) == 0;
  if (written)
    write_events(job->stream, writer);
  written = (written && !ferror(writer->waiting)) || fail_waiting(failure);
  fclose(writer->waiting);
  tdestroy(writer->pids, free);
  return written;
}

const struct export_format export_trace = {.name = "trace",
                                           .state_size = sizeof(struct trace_writer),
                                           .begin = begin,
                                           .occur = occur,
                                           .visit = visit,
                                           .finish = finish};
