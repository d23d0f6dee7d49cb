// Finds what a rule's expressions mean at a site.
#ifndef TALLY_SELECT_OPERANDS_H
#define TALLY_SELECT_OPERANDS_H

#include "select/Site.h"
#include "select/Terms.h"

namespace tally {

struct Probe;

struct Operand {
  Code How;
  const DIType *Declared = nullptr; ///< Null if it is computed, or its source type is unknown.

  bool isText() const { return !How->Result; }
};

/// By the root of each expression.
using Bindings = SmallDenseMap<const tally_expr *, Operand, 2>;

/// For one module, in one phase.
class OperandFinder {
public:
  OperandFinder(Module &M, Phase When) : Known(M), When(When) {}

  /// Adds the probe's value, condition and key to `Bound`, and tells its descriptor of any text and
  /// enumerators. Or else it says why the site has no such values.
  std::optional<Mistake> bind(Probe &Wanted, Function &F, const Site &At, Bindings &Bound);

  /// Whether the function, or at a call the callee, has a parameter of this name.
  bool hasParameter(Function &F, const Site &At, StringRef Name);

private:
  void describe(Probe &Wanted, const Site &At, const Bindings &Bound);
  /// The name of a `case` of a switch over an enum, or nothing.
  StringRef enumeratorOf(const Site &Case);

  Variables Known;
  Phase When;
  DenseMap<const Value *, std::map<int64_t, StringRef>> CaseNames;
};

} // namespace tally

#endif
