#ifndef TALLY_PLAN_DIAGNOSTICS_H
#define TALLY_PLAN_DIAGNOSTICS_H

#include "Compat.h"

namespace tally {

/// These go through the host's diagnostics, so an error fails the compile without a crash report.
void reportError(const Module &M, const Twine &Message);
void reportWarning(const Module &M, const Twine &Message);
/// A warning that -Werror does not turn into an error.
void reportAdvice(const Twine &Message);

/// For -Rpass=tally and -Rpass-missed=tally. The message is made only if it is wanted.
void remarkChosen(const BasicBlock &Block, const DILocation *Where,
                  function_ref<std::string()> Message);
void remarkMissed(const BasicBlock &Block, const DILocation *Where,
                  function_ref<std::string()> Message);

} // namespace tally

#endif
