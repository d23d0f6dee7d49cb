// The functions of <tally.h>, and of the header for pass authors, whose calls the pass knows.
#ifndef TALLY_SELECT_API_H
#define TALLY_SELECT_API_H

#include "select/Site.h"

namespace tally {

struct ApiFunction {
  static constexpr int None = -1;

  StringLiteral Name;
  std::optional<tally_op> Op; ///< Without one, the call is left to the runtime.
  unsigned Arity;
  int NameIndex, ValueIndex, FidelityIndex;
  bool Foreign;
};

/// Null unless the call is of one of them, with the right arguments.
const ApiFunction *apiFunction(const CallBase &Call);

/// Whether the module may hold marks that belong to the phase.
bool declaresApi(const Module &M, Phase When);

/// Whether calls of it are probes, and so never the program's own.
bool isTallyFunction(const GlobalValue &Callee);

/// Nothing if the rating is only known at run time.
std::optional<int64_t> fidelityOf(const CallBase &Call, const ApiFunction &Api);

} // namespace tally

#endif
