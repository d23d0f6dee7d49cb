#ifndef TALLY_PLAN_FLAGS_H
#define TALLY_PLAN_FLAGS_H

namespace tally {

/// Turns on each option that TALLY_PASS_FLAGS names, as `inventory` does -tally-inventory. rustc
/// parses LLVM's options before it loads a plugin. Any thread may call this, and only the first
/// call has an effect.
void takeFlagsFromEnvironment();

} // namespace tally

#endif
