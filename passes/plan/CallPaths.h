// Which source functions a call is in, kept exact while LLVM optimises, for `by caller` and
// `by stack`.
//
// Each call that matters carries a "deopt" operand bundle that names its function. When LLVM
// inlines a call with such a bundle, it puts the bundle's operands in front of those of each call
// in the inlined body. It merges no calls whose bundles differ, and makes no loop of a recursive
// one. So at the end each bundle is the path of inlined functions, at no cost to inlining. A
// function that callers pass over gives its calls an empty bundle.
#ifndef TALLY_PLAN_CALLPATHS_H
#define TALLY_PLAN_CALLPATHS_H

#include "plan/RuleSet.h"

#include "llvm/ADT/StringMap.h"

#include <optional>

namespace tally {

bool hasKey(const tally_rule &Rule, tally_key Key);
/// Whether any active rule has the key.
bool usesKey(const RuleSet &Rules, tally_key Key);

class CallPaths {
public:
  explicit CallPaths(Module &M) : M(M) {}

  /// Whether any call in the module has been given a path.
  bool exist() const;

  /// Replaces the call by one whose path is the component, or is empty if that is.
  void attach(CallBase &Call, StringRef Component);

  /// Outermost first. Nothing for a call that has no path.
  std::optional<SmallVector<StringRef, 4>> of(const CallBase &Call) const;

  /// Replaces the call by one without a path, and returns that.
  static CallBase *detach(CallBase &Call);

  /// Removes the module's list of names, once no call has a path.
  void erase();

private:
  Module &M;
  StringMap<unsigned> Indices;
};

/// Whether the symbol is one of the C++ library's, or one of the C library's that may call the
/// program: its allocator, or a function that it is given.
bool isSystemSymbol(StringRef Name);

} // namespace tally

#endif
