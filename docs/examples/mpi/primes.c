/* Counts the primes below LIMIT. Each rank takes an equal range, which is not equal work. */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>

enum { LIMIT = 100000 };

static bool is_prime(int number) {
  for (int divisor = 2; divisor * divisor <= number; divisor++)
    if (number % divisor == 0)
      return false;
  return number >= 2;
}

int main(int argc, char **argv) {
  int rank, ranks, found = 0, total = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int number = LIMIT * rank / ranks; number < LIMIT * (rank + 1) / ranks; number++)
    found += is_prime(number);
  MPI_Reduce(&found, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("%d primes\n", total);
  MPI_Finalize();
  return 0;
}
