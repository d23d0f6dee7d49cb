#include "core/thread.h"

#include "core/process.h"

#include <errno.h>

static TALLY_THREAD_LOCAL struct tally_thread *own;

/* The next sweep waits for as many arrivals as there are threads alive, so that an arrival costs
 * one system call on average. */
static void sweep(struct tally_threads *threads) {
  threads->arrivals_before_sweep = 0;
  for (struct tally_thread *thread = threads->newest; thread; thread = thread->older) {
    if (thread->id && tally_os_thread_is_gone(tally_process->id, thread->id)) {
      thread->next_vacant = threads->vacant;
      threads->vacant = thread;
    } else {
      threads->arrivals_before_sweep++;
    }
  }
}

static struct tally_thread *arrive(struct tally_threads *threads) {
  if (threads->arrivals_before_sweep > 0)
    threads->arrivals_before_sweep--;
  else if (!threads->vacant)
    sweep(threads);
  struct tally_thread *thread = threads->vacant;
  if (thread) {
    threads->vacant = thread->next_vacant;
  } else if ((thread = tally_allocate(sizeof *thread))) {
    thread->older = threads->newest;
    TALLY_PUBLISH(threads->newest, thread);
  } else {
    return NULL;
  }
  /* A child of vfork acts for its parent's thread, whose ID it cannot know. */
  thread->id = tally_os_process_id() == tally_process->id ? tally_os_thread_id() : 0;
  thread->life++;
  thread->ordinal = 0;
  thread->has_pulsed = thread->has_ticked = false;
  return thread;
}

struct tally_thread *tally_thread_if_any(void) {
  if (!own && tally_process->threads.has_key)
    own = pthread_getspecific(tally_process->threads.key);
  return own;
}

struct tally_thread *tally_thread(void) {
  if (own || tally_thread_if_any())
    return own;
  struct tally_threads *threads = &tally_process->threads;
  tally_lock(TALLY_LOCK_STATE);
  if (!own)
    own = arrive(threads);
  tally_unlock(TALLY_LOCK_STATE);
  int saved = errno;
  if (threads->has_key)
    pthread_setspecific(threads->key, own);
  errno = saved;
  return own;
}

uint64_t tally_thread_ordinal(struct tally_thread *thread) {
  if (!thread->ordinal)
    thread->ordinal = TALLY_ADD(tally_process->threads.last_ordinal, 1);
  return thread->ordinal;
}

void tally_thread_after_fork(void) {
  tally_process->threads.vacant = NULL;
  tally_process->threads.arrivals_before_sweep = 0;
  if (tally_thread_if_any()) {
    own->id = tally_os_thread_id();
    own->has_pulsed = false;
  }
}
