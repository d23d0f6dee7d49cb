/* The entry points that take a name as text: <tally.h> but for its scopes, and the probes of other
 * passes. */
#include "common/name.h"
#include "core/lock.h"
#include "dump/dump.h"
#include "entry/entry.h"
#include "image/totals.h"
#include "os/os.h"
#include "records/action.h"
#include "records/counter.h"
#include "scopes/named.h"
#include "tally.h"

#include <errno.h>
#include <stdarg.h>

static void act(enum tally_op op, const char *name, int64_t value, uintptr_t sp) {
  if (tally_ready())
    tally_act(op, op == TALLY_OP_COUNT ? tally_label_to_count(name) : tally_label(name), value,
              tally_module_split(), sp);
}

#define ACT(op, name, value) act(TALLY_OP_##op, name, value, TALLY_CALLER_SP())

void tally_count(const char *name, int64_t delta) { ACT(COUNT, name, delta); }

void tally_count_rated(const char *name, int64_t delta, int fidelity) {
  (void)fidelity;
  ACT(COUNT, name, delta);
}

void tally_hist(const char *name, int64_t value) { ACT(HIST, name, value); }

void tally_gauge(const char *name, int64_t delta) { ACT(GAUGE, name, delta); }

void tally_capacity(const char *name, int64_t capacity) { ACT(CAPACITY, name, capacity); }

void tally_pulse(const char *name, int64_t delta) { ACT(PULSE, name, delta); }

void tally_tick(const char *name) { ACT(TICK, name, 0); }

void tally_begin(const char *name) { ACT(BEGIN, name, 0); }

void tally_end(const char *name) { ACT(END, name, 0); }

void tally_event(const char *name, double value) {
  ACT(EVENT_DOUBLE, name, (int64_t)tally_bits_of(value));
}

void tally_event_int(const char *name, int64_t value) { ACT(EVENT_INT, name, value); }

void tally_event_uint(const char *name, uint64_t value) { ACT(EVENT_UINT, name, (int64_t)value); }

void tally_push(const char *key, const char *value) {
  if (tally_ready())
    tally_named_push(tally_label(key), value, TALLY_CALLER_SP());
}

void tally_pop(const char *key) {
  if (tally_ready())
    tally_named_pop(tally_label(key), TALLY_CALLER_SP());
}

struct formatted {
  char *text; /* NULL on failure; cut after the first byte past the limit of a name */
  size_t mapped;
  char small[256];
};

static void format_text(struct formatted *out, const char *format, va_list arguments) {
  if (!tally_ready())
    format = NULL;
  va_list again;
  va_copy(again, arguments);
  int length = format ? tally_os_format(out->small, sizeof out->small, format, arguments) : -1;
  out->text = length < 0 ? NULL : out->small;
  out->mapped = 0;
  if (length >= (int)sizeof out->small) {
    size_t size = (length > TALLY_MAX_NAME ? TALLY_MAX_NAME : (size_t)length) + 2;
    if ((out->text = tally_os_map(size)))
      tally_os_format(out->text, out->mapped = size, format, again);
  }
  va_end(again);
}

static void release_text(struct formatted *formatted) {
  if (formatted->mapped)
    tally_os_unmap(formatted->text, formatted->mapped);
}

void tally_countf(int64_t delta, const char *format, ...) {
  struct formatted name;
  va_list arguments;
  va_start(arguments, format);
  format_text(&name, format, arguments);
  va_end(arguments);
  ACT(COUNT, name.text, delta);
  release_text(&name);
}

void tally_pushf(const char *key, const char *format, ...) {
  struct formatted value;
  va_list arguments;
  va_start(arguments, format);
  format_text(&value, format, arguments);
  va_end(arguments);
  if (tally_ready())
    tally_named_push(tally_label(key), value.text, TALLY_CALLER_SP());
  release_text(&value);
}

bool tally_events_enabled(void) { return tally_ready() && tally_log_is_on(); }

int tally_dump(const char *path) {
  if (!tally_ready())
    return EAGAIN;
  tally_lock(TALLY_LOCK_OUTPUT);
  int log_error = tally_log_flush(), error = tally_dump_snapshot(path);
  tally_unlock(TALLY_LOCK_OUTPUT);
  return error ? error : log_error;
}

void tally_reset(void) {
  if (!tally_ready())
    return;
  tally_lock(TALLY_LOCK_OUTPUT);
  tally_dump_reset();
  tally_unlock(TALLY_LOCK_OUTPUT);
}

TALLY_EXPORT void __tally_foreign_count(const char *name, int64_t delta, int32_t fidelity) {
  (void)fidelity;
  ACT(COUNT, name, delta);
}

TALLY_EXPORT void __tally_foreign_hist(const char *name, int64_t value, int32_t fidelity) {
  (void)fidelity;
  ACT(HIST, name, value);
}

TALLY_EXPORT void __tally_foreign_sites(const char *name, int64_t sites, int32_t fidelity,
                                        uint64_t owner, int32_t is_hist) {
  (void)fidelity;
  struct tally_label *label = tally_ready() ? tally_label(name) : NULL;
  if (label && sites >= 0)
    tally_counter_add_sites(label, is_hist ? tally_module_split() : 0, owner,
                            sites > UINT32_MAX ? UINT32_MAX : (uint32_t)sites);
}
