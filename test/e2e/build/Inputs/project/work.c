static int inner(void) { return 2; }

int outer(int times) {
  int total = 0;
  while (times-- > 0)
    total += inner();
  return total;
}

int never(void) { return inner(); }
