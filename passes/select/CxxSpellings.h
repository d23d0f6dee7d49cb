// The shorter ways in which people write a C++ name: `std::vector::push_back` for
// `std::__1::vector<int, std::__1::allocator<int>>::push_back(int const&)`.
#ifndef TALLY_SELECT_CXXSPELLINGS_H
#define TALLY_SELECT_CXXSPELLINGS_H

#include "Compat.h"

namespace tally {

/// Says whether a component of a name outside `std` is an inline namespace.
using IsInlineNamespace = function_ref<bool(StringRef Name, bool Outermost)>;

/// All the spellings as one text with choices in it (see rules/choices.h), or nothing if the name
/// has only one. The first three parameters are as in Demangled.
std::string cxxSpellings(StringRef Full, StringRef Short, ArrayRef<std::string> Variadic,
                         IsInlineNamespace IsInline);

} // namespace tally

#endif
