// RUN: %counts %s | %rows %s
// RULE: fine = hist buckets at sample if buckets > 0 buckets 8
// RULE: keyed = hist buckets at sample buckets 4 by buckets<20
// RULE: mixed = hist buckets at sample buckets 8
// RULE: mixed = hist value at other
// RULE: odd = hist buckets at sample buckets 3
// RULE: odd = hist value at other
// RULE: req/sizes = pulse buckets at sample buckets 16
// RULE: req = tick other
static void sample(int buckets) {}
static void other(int value) {}

int main(void) {
  sample(18);
  other(17);
  sample(22);
  other(30);
  return 0;
}

// CHECK: entry/other 2
// CHECK: entry/sample 2
// CHECK: fine count=2 sum=40 18..19:1 22..23:1
// CHECK: keyed count=2 sum=40 16..19:1 20..23:1
// CHECK: keyed:by-buckets<20/0 count=1 sum=22 20..23:1
// CHECK: keyed:by-buckets<20/1 count=1 sum=18 16..19:1
// CHECK: mixed count=4 sum=87 16..23:3 24..31:1
// CHECK: odd count=2 sum=40 16..20:1 21..25:1
// CHECK: odd:buckets=2 count=2 sum=47 16..23:1 24..31:1
// CHECK: req/sizes count=2 sum=40 18..18:1 22..22:1
