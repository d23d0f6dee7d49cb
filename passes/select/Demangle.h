// Spells the symbols of C++ and Rust as their source does, and alike under every LLVM.
#ifndef TALLY_SELECT_DEMANGLE_H
#define TALLY_SELECT_DEMANGLE_H

#include "Compat.h"

#include "llvm/ADT/StringMap.h"

namespace tally {

struct Demangled {
  std::string Full;  ///< With parameters, but no return type or ABI tags.
  std::string Short; ///< Without parameters.
  bool IsStructor = false, IsThunk = false;
  /// The templates in it that were given a parameter pack, without their scopes.
  std::vector<std::string> Variadic = {};
};

/// For each function, clang's names for its lambdas and unnamed classes, in the order of first use.
using UnnamedTypes = StringMap<SmallVector<std::string, 2>>;

/// A type's typeinfo is spelled as the type, and any other symbol as it is. The `$_N` of an unnamed
/// type becomes its index in `Seen`, because LLVM 14 numbers them through the file and later
/// versions in each function.
Demangled demangleSymbol(StringRef Mangled, UnnamedTypes &Seen);

} // namespace tally

#endif
