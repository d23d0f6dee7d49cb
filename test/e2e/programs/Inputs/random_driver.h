/* The fixed part of a random program. With -DOWN_COUNTS the program counts for itself and each of
 * its processes prints `slot SLOT COUNT` lines. Without, the macros leave plain code for Tally. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROUNDS = 40, FORKS_A_ROUND = 1, DEPTH = 2 };

#ifdef OWN_COUNTS
static unsigned long own[SLOTS];
#define ADD(slot, value) (own[slot] += (value))
#define CHOICE(slot, value) choose(slot, value)
static unsigned choose(unsigned slot, unsigned value) {
  own[slot + value]++;
  return value;
}
static void forget_own_counts(void) { memset(own, 0, sizeof own); }
__attribute__((destructor)) static void print_own_counts(void) {
  for (unsigned slot = 0; slot < SLOTS; slot++)
    if (own[slot])
      printf("slot %u %lu\n", slot, own[slot]);
}
#else
#define ADD(slot, value) ((void)0)
#define CHOICE(slot, value) (value)
static void forget_own_counts(void) {}
#endif

typedef unsigned function(unsigned x, unsigned depth);
extern function *const roots[];

unsigned data[64], thrown, exit_odds;
jmp_buf *catcher;
static int forks_left, is_child;

/* The child goes on from here to the end of the round, unless it exits on the way. */
static unsigned split(void) {
  if (forks_left == 0)
    return 0;
  forks_left--;
  fflush(stdout);
  pid_t child = fork();
  if (child == 0) {
    forget_own_counts();
    is_child = 1;
    exit_odds = 4;
    return 1;
  }
  int status;
  if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
    abort();
  return 0;
}

static unsigned call_and_catch(function *root, unsigned x) {
  jmp_buf here;
  catcher = &here;
  if (setjmp(here))
    return thrown;
  return root(x, DEPTH);
}

int main(void) {
  unsigned x = 1, count = 0;
  while (roots[count])
    count++;
  for (unsigned round = 1; round <= ROUNDS && !is_child; round++) {
    forks_left = FORKS_A_ROUND;
    exit_odds = round == ROUNDS ? 4 : 0;
    for (unsigned i = 0; i < count; i++)
      x = call_and_catch(roots[(round + i) % count], x * 2654435761U + round);
    printf("round %u gave %u\n", round, x);
  }
  return 0;
}
