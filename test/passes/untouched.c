// With nothing selected the object file is the plain one, byte for byte.
// RUN: for flags in -O0 '-O2 -g' '-O2 -flto'; do \
// RUN:   %clang $flags -c %s -o %t.plain.o && \
// RUN:   for rules in '' 'set update=sharded' 'count absent; hist trips at loop:absent'; do \
// RUN:     TALLY_RULES=$rules %clang $flags -fpass-plugin=%plugin -c %s -o %t.o && \
// RUN:     cmp %t.plain.o %t.o || exit 1; \
// RUN:   done; \
// RUN: done
// RUN: TALLY_RULES='count total' %clang -O2 -flto -fpass-plugin=%plugin -c %s -o %t.o
// RUN: not cmp -s %t.plain.o %t.o

int total(const int *values, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++)
    sum += values[i];
  return sum;
}
