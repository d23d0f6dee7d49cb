/* A thread finds its struct through a thread-local variable of the main program. Where only
 * libraries hold the runtime there is none, and it looks its thread pointer up in a hash table. */
#include "core/thread.h"

#include "common/atomics.h"
#include "common/bytes.h"
#include "core/heap.h"
#include "core/lock.h"
#include "core/process.h"
#include "os/os.h"

enum { BUCKETS = 512 };

/* The struct of the latest thread that had this pointer. */
struct address {
  struct address *next;
  uintptr_t pointer;
  struct tally_thread *thread;
};

static struct {
  struct tally_thread *newest, *vacant;
  uint64_t arrivals_before_sweep;
  uint64_t last_ordinal;
  intptr_t slot;
  struct address *buckets[BUCKETS];
} *threads;

intptr_t tally_thread_slot;

void tally_thread_attach(struct tally_shared *shared) {
  threads = tally_shared_take(shared, sizeof *threads);
}

void tally_thread_start(void) {
  intptr_t none = 0;
  TALLY_REPLACE(threads->slot, none, tally_os_thread_slot());
}

static struct address **bucket_of(uintptr_t pointer) {
  return &threads->buckets[tally_bytes_mix(0, pointer) % BUCKETS];
}

static struct address *find_address(uintptr_t pointer) {
  struct address *address = TALLY_ACQUIRE(*bucket_of(pointer));
  while (address && address->pointer != pointer)
    address = address->next;
  return address;
}

/* The caller's struct, or that of an ended thread which had the same pointer. */
static struct tally_thread *find_by_pointer(void) {
  const struct address *address = find_address(tally_os_thread_pointer());
  struct tally_thread *thread = address ? TALLY_ACQUIRE(address->thread) : NULL;
  return thread && TALLY_LOAD(thread->pointer) == address->pointer ? thread : NULL;
}

static struct tally_thread *cache(struct tally_thread *thread) {
  intptr_t slot = TALLY_LOAD(threads->slot);
  if (slot) {
    TALLY_STORE(tally_thread_slot, slot);
    *(struct tally_thread **)(tally_os_thread_pointer() + (uintptr_t)slot) = thread;
  }
  return thread;
}

struct tally_thread *tally_thread_if_any(void) {
  struct tally_thread *thread = tally_thread_if_cached();
  if (thread || !(thread = find_by_pointer()))
    return thread;
  return TALLY_LOAD(thread->tag) == tally_os_thread_tag() ? cache(thread) : NULL;
}

/* The next sweep waits for as many arrivals as there are threads alive, so that an arrival costs
 * one system call on average. */
static void sweep(void) {
  threads->arrivals_before_sweep = 0;
  for (struct tally_thread *thread = threads->newest; thread; thread = thread->older) {
    if (thread->id && tally_os_thread_is_gone(tally_process_id(), thread->id)) {
      TALLY_STORE(thread->pointer, 0);
      thread->next_vacant = threads->vacant;
      threads->vacant = thread;
    } else {
      threads->arrivals_before_sweep++;
    }
  }
}

static struct tally_thread *take_vacant(void) {
  if (threads->arrivals_before_sweep > 0)
    threads->arrivals_before_sweep--;
  else if (!threads->vacant)
    sweep();
  struct tally_thread *thread = threads->vacant;
  if (thread) {
    threads->vacant = thread->next_vacant;
  } else if ((thread = tally_allocate(sizeof *thread))) {
    thread->older = threads->newest;
    TALLY_PUBLISH(threads->newest, thread);
  }
  return thread;
}

static struct tally_thread *arrive(void) {
  uintptr_t pointer = tally_os_thread_pointer();
  struct address *address = find_address(pointer);
  if (!address && (address = tally_allocate(sizeof *address))) {
    *address = (struct address){*bucket_of(pointer), pointer, NULL};
    TALLY_PUBLISH(*bucket_of(pointer), address);
  }
  struct tally_thread *thread = address ? take_vacant() : NULL;
  if (!thread)
    return NULL;
  thread->life++;
  thread->stack = NULL;
  TALLY_STORE(thread->pointer, pointer);
  TALLY_STORE(thread->tag, tally_os_thread_tag());
  /* A child of vfork acts for its parent's thread, whose ID it cannot know. */
  thread->id = tally_os_process_id() == tally_process_id() ? tally_os_thread_id() : 0;
  thread->ordinal = 0;
  thread->call.callee = 0;
  thread->has_pulsed = thread->has_ticked = thread->is_matching = false;
  TALLY_PUBLISH(address->thread, thread);
  return cache(thread);
}

struct tally_thread *tally_thread(void) {
  struct tally_thread *thread = tally_thread_if_any();
  if (thread)
    return thread;
  tally_lock(TALLY_LOCK_STATE);
  if (!(thread = tally_thread_if_any()))
    thread = arrive();
  tally_unlock(TALLY_LOCK_STATE);
  return thread;
}

uint64_t tally_thread_ordinal(struct tally_thread *thread) {
  if (!thread->ordinal)
    thread->ordinal = TALLY_ADD(threads->last_ordinal, 1);
  return thread->ordinal;
}

void tally_thread_after_fork(void) {
  threads->vacant = NULL;
  threads->arrivals_before_sweep = 0;
  struct tally_thread *own = find_by_pointer();
  if (own) {
    own->tag = tally_os_thread_tag();
    own->id = tally_os_thread_id();
    own->has_pulsed = false;
  }
}
