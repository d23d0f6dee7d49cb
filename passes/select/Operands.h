// Finds what the leaves of a rule's expressions stand for at a site.
#ifndef TALLY_SELECT_OPERANDS_H
#define TALLY_SELECT_OPERANDS_H

#include "select/Site.h"

#include <map>

namespace tally {

struct Operand {
  /// Null for `ret` of a function and for `trips`, which only the place of the probe can give.
  Value *Source = nullptr;
  bool Unsigned = false;
  /// For a C++ reference: Source is an address, and the operand is the value of this type that is
  /// there when the call is made or, if Source is the function's own argument, on entry.
  Type *Referent = nullptr;
};

using Bindings = SmallDenseMap<const tally_expr *, Operand, 2>;

/// Caches each function's parameters, for one module.
class OperandFinder {
public:
  /// Adds every leaf of the tree to `Bound`. Returns why the site has no such value, or nothing.
  std::string bind(const tally_expr *Tree, Function &F, const Site &At, Bindings &Bound,
                   bool Timed);

  /// Whether the function, or at a call the callee, has a parameter of this name.
  bool hasParameter(Function &F, const Site &At, StringRef Name);

private:
  struct Parameter {
    StringRef Name;
    const DIType *Declared = nullptr;
  };

  /// By the IR's argument number; empty where the debug information has none.
  ArrayRef<Parameter> parametersOf(Function &F);
  std::string bindArgument(const tally_expr &Leaf, Function &F, const Site &At, Operand &Out);

  std::map<const Function *, std::vector<Parameter>> Parameters;
};

/// Whether the IR or the debug information says that a value is unsigned.
bool isUnsignedValue(Value &V, Function &F);

/// Whether the function was compiled with -g, and not only with line tables.
bool hasVariableInfo(const Function &F);

} // namespace tally

#endif
