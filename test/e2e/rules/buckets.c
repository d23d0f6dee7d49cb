// RUN: %counts %s | %rows %s
// RULE: set buckets=3
// RULE: hist arg0 at sample
static void sample(int value) {}

int main(void) {
  for (int value = 8; value < 16; value++)
    sample(value);
  sample(-9);
  return 0;
}

// CHECK: entry/sample:arg0 count=9 sum=83 -9..-8:1 8..9:2 10..12:3 13..15:3
