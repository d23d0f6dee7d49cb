// A module of another ABI version is refused, and the rest of the program is counted.
// RUN: rm -rf %t && mkdir %t && cd %t && %modes cc p %s -I%root/runtime/include
// RUN: %each --work 5 --warnings 1 --note other-abi p
// RUN: ./p.atomic 2>&1 | FileCheck %s
// CHECK: tally: warning: code that was built for another ABI version of Tally is not counted

#include "tally_abi.h"
#include "work.h"

static const struct tally_table table = {.abi_version = TALLY_ABI_VERSION + 1};
static struct tally_module module = {.table = &table};

int main(void) {
  __tally_register(&module);
  __tally_apply(&module, 7, 1, 0);
  __tally_scope_end(__tally_scope_begin(&module, 7, 0));
  __tally_unregister(&module);
  REQUIRE(!module.cells && !module.state);
  work_times(5);
}
