// What the source calls each function, and where it is.
#ifndef TALLY_SELECT_SYMBOLS_H
#define TALLY_SELECT_SYMBOLS_H

#include "plan/Plan.h"
#include "select/Demangle.h"
#include "select/SourceText.h"

#include "llvm/ADT/SetVector.h"

namespace tally {

/// Wraps text in parentheses where it would not be one component of a name.
std::string component(StringRef Text);

/// A function under its name in the source, whatever the compiler or the C library has made of it.
struct Symbol {
  enum VariantKind : uint8_t {
    Ordinary,
    Structor,
    Thunk,
    Outlined, ///< Code that was moved out of the named function, such as an OpenMP region.
    Helper,   ///< Code that the compiler wrote for the named function, such as its ifunc resolver.
  };

  std::string Mangled;
  std::string Full;      ///< Demangled, with parameters.
  std::string Short;     ///< Without them.
  std::string Component; ///< Full, as it stands in a record's name.
  VariantKind Variant = Ordinary;
  /// The linker's name, if that is another one. A rule may use either.
  const Symbol *Linked = nullptr;
  bool Local = false; ///< Another file may have a different function of this name.
  uint64_t Owner = 0; ///< Of its sites: the same for every copy of the function in the program.
  std::vector<std::string> Variadic = {}; ///< As in Demangled.

  bool isPart() const { return Variant == Outlined || Variant == Helper; }

  /// Whether `Other` is the variant of this constructor or destructor that does its work: D0 calls
  /// D1, which calls D2.
  bool delegatesTo(const Symbol &Other) const {
    return Variant == Structor && Other.Variant == Structor && Full == Other.Full &&
           Mangled < Other.Mangled;
  }

  /// All that a pattern may match, apart from the spellings of Linked.
  SmallVector<const char *, 8> spellings() const;
};

/// The symbols of one module. They are worked out from the front end's IR and then kept, since
/// inlining and the stripping of debug information destroy what they are worked out from.
class Symbols {
public:
  static Symbols &get(const Module &M, Plan &P);
  Symbols(const Module &M, Plan &P);

  const Symbol &of(const GlobalValue &Global);
  /// The function that had this name in the IR, even if it has since been inlined and deleted.
  const Symbol *formerly(StringRef Name) const;
  /// The function that the source has a location in, if it was inlined from there.
  const Symbol *inlinedFrom(const DILocation *Where);
  /// A symbol that is only demangled.
  const Symbol &named(StringRef Mangled);
  /// Text that is never demangled: an opcode, or a mark's name.
  const Symbol &literal(StringRef Text);

  /// The further spellings that a pattern may match.
  std::string cxxSpellings(const Symbol &Name);

  /// The identifier that the source has at an instruction, or nothing.
  StringRef writtenAt(const Instruction &I);

  bool isFromClang() const { return FromClang; }
  StringRef sourceFile() const { return SourceFile; }

  /// Without debug information, the module's source file and no line.
  Place placeOf(const Function &F);
  Place placeOf(const Function &F, const DILocation *Where);

private:
  Symbol describeWhole(const GlobalValue &Global, StringRef Name);
  Symbol describePart(const Function &F, StringRef Name);
  std::string libraryName(const Function &F, StringRef Name);
  StringRef pathOf(const DIFile &File);
  void noteNamespacesOf(const DISubprogram &Source);
  bool isInlineNamespace(StringRef Name, bool Outermost);

  Plan &P;
  bool FromClang, IsC;
  StringRef SourceFile;
  SourceText Text;
  SetVector<StringRef> UnreadFiles;    ///< Searched for inline namespaces once a name needs that.
  StringMap<bool> DescribedNamespaces; ///< Whether each is inline, from the debug information.
  UnnamedTypes Unnamed;
  StringMap<Symbol> ByGlobal, ByMangled, ByText;
  StringMap<unsigned> PartCounts;
  DenseMap<const DISubprogram *, const Symbol *> BySubprogram;
  DenseMap<const DIFile *, StringRef> Paths;
};

/// An instruction of another function that calls or starts this one, or null.
Instruction *referenceTo(const Function &Part);

} // namespace tally

#endif
