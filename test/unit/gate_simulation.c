/* Prints in how many seeded trials the gate fails. test/bench/sections/gate.py runs it. */
#include "gate_trials.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
  struct trial trial = {0};
  while (argc == 8 && trial.model < NOISE_MODELS &&
         strcmp(argv[1], noise_model_names[trial.model]) != 0)
    trial.model++;
  if (argc != 8 || trial.model == NOISE_MODELS) {
    fprintf(stderr, "usage: %s MODEL OLD_RUNS NEW_RUNS ROWS GROWTH STEADY TRIALS\n", argv[0]);
    return 2;
  }
  trial.old_runs = (int)strtol(argv[2], NULL, 10);
  trial.new_runs = (int)strtol(argv[3], NULL, 10);
  trial.rows = (int)strtol(argv[4], NULL, 10);
  trial.growth = strtod(argv[5], NULL);
  trial.steady = strtol(argv[6], NULL, 10);
  printf("%d\n", gate_failures(&trial, (int)strtol(argv[7], NULL, 10)));
  return 0;
}
