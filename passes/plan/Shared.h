// The C that the pass shares with the runtime and the command.
#ifndef TALLY_PLAN_SHARED_H
#define TALLY_PLAN_SHARED_H

#include <cstddef>
#include <cstdint>

extern "C" {
#include "common/buckets.h"
#include "common/dump_writer.h"
#include "common/name.h"
#include "common/pattern.h"
#include "rules/builtins.h"
#include "rules/choices.h"
#include "rules/cxx_names.h"
#include "rules/inventory.h"
#include "rules/matcher.h"
#include "rules/nearest.h"
#include "rules/needs.h"
#include "rules/rules.h"
#include "rules/rust_names.h"
#include "rules/site_name.h"
#include "tally_abi.h"
}

#endif
