// The shorter ways in which people write a C++ name: `std::vector::push_back` for
// `std::__1::vector<int, std::__1::allocator<int>>::push_back(int const&)`.
#ifndef TALLY_SELECT_CXXSPELLINGS_H
#define TALLY_SELECT_CXXSPELLINGS_H

#include "Compat.h"

struct tally_alternative;
struct tally_index;

namespace tally {

/// Says whether a component of a name outside `std` is an inline namespace.
using IsInlineNamespace = function_ref<bool(StringRef Name, bool Outermost)>;

/// Each part of a name may be shortened or not, so there are too many spellings to list. They are
/// kept as one text with choices in it, which is read once for each question.
class CxxSpellings {
public:
  /// The first three are as in Demangled.
  CxxSpellings(StringRef Full, StringRef Short, ArrayRef<std::string> Variadic,
               IsInlineNamespace IsInline);

  /// Whether a glob matches any of them. A regex matches none.
  bool matches(const tally_alternative &Alternative) const;

  /// Adds what tally_index_candidates would visit for any of them.
  void findCandidates(const tally_index &Index, std::vector<uint32_t> &Ids) const;

private:
  std::string Choices; ///< Empty if the name has only one spelling.
};

} // namespace tally

#endif
