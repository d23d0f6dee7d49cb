/* 1,000 threads that are all alive at once, each of which has run a little of a large library. */
#include <duktape.h>
#include <pthread.h>

enum { THREADS = 1000, STACK_SIZE = 1 << 17 };

static pthread_barrier_t all_alive;
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

static void *evaluate(void *engine) {
  pthread_mutex_lock(&turn);
  duk_eval_string_noresult(engine, "JSON.stringify([1, 2, 3].map(Math.sqrt))");
  pthread_mutex_unlock(&turn);
  pthread_barrier_wait(&all_alive);
  return NULL;
}

int main(void) {
  static pthread_t threads[THREADS];
  duk_context *engine = duk_create_heap_default();
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_SIZE);
  pthread_barrier_init(&all_alive, NULL, THREADS);
  for (int i = 0; i < THREADS; i++)
    if (pthread_create(&threads[i], &attributes, evaluate, engine) != 0)
      return 1;
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  duk_destroy_heap(engine);
  return 0;
}
