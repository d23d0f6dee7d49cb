// What functions are called, and where they are.
#ifndef TALLY_SELECT_SYMBOLS_H
#define TALLY_SELECT_SYMBOLS_H

#include "plan/Plan.h"

namespace tally {

/// Wraps text in parentheses where it would not be one component of a name.
std::string component(StringRef Text);

struct Symbol {
  enum VariantKind : uint8_t { Ordinary, Structor, Thunk };

  std::string Mangled;
  std::string Full;      ///< Demangled, with parameters.
  std::string Short;     ///< Without them.
  std::string Component; ///< Full, as it stands in a record's name.
  VariantKind Variant = Ordinary;

  enum Spelling : uint8_t { Linker, Literal };
  Symbol(StringRef Name, Spelling Kind);

  /// Whether `Other` is the variant of this constructor or destructor that does its work: D0 calls
  /// D1, which calls D2.
  bool delegatesTo(const Symbol &Other) const {
    return Variant == Structor && Full == Other.Full && Mangled < Other.Mangled;
  }

  /// All that a pattern may match.
  SmallVector<const char *, 4> spellings() const;
};

/// Caches, for one module.
class Symbols {
public:
  Symbols(const Module &M, Plan &P);

  const Symbol &named(StringRef Mangled);
  /// Text that is never demangled: an opcode, or a mark's name.
  const Symbol &literal(StringRef Text);
  const Symbol &of(const GlobalValue &Global) { return named(Global.getName()); }

  StringRef sourceFile() const { return SourceFile; }

  /// Without debug information, the module's source file and no line.
  Place placeOf(const Function &F);
  Place placeOf(const Function &F, const DILocation *Where);

  /// The same for every copy of a function in the program.
  uint64_t ownerOf(const Function &F);

private:
  StringRef pathOf(const DIFile &File);

  Plan &P;
  StringRef SourceFile;
  StringMap<Symbol> ByName, ByText;
  DenseMap<const DIFile *, StringRef> Paths;
};

} // namespace tally

#endif
