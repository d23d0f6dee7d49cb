#include "select/Symbols.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <cstdlib>

namespace tally {
namespace {

std::string take(char *Allocated) {
  const std::unique_ptr<char, decltype(&std::free)> Owned(Allocated, std::free);
  return Allocated ? Allocated : "";
}

/// Drops ABI tags, and the space that some LLVM versions put between closing brackets.
std::string normalise(StringRef Text) {
  std::string Out;
  while (!Text.empty()) {
    if (Text.consume_front("[abi:")) {
      Text = Text.split(']').second;
      continue;
    }
    if (!(startsWith(Text, " >") && endsWith(Out, ">")))
      Out += Text.front();
    Text = Text.drop_front();
  }
  return Out;
}

/// The ` const &` that tells overloads of a method apart.
std::string qualifiers(StringRef Whole, StringRef Signature) {
  const size_t Start = Whole.rfind(Signature);
  StringRef Rest = Start == StringRef::npos ? "" : Whole.substr(Start + Signature.size());
  std::string Found;
  for (const StringRef Word : {" const", " volatile", " restrict", " &&", " &"})
    if (Rest.consume_front(Word))
      Found += Word;
  return Found;
}

/// Rust's older mangling is Itanium's with a hash for a last component and `$` escapes.
bool isLegacyRust(StringRef Mangled) {
  constexpr size_t HashDigits = 16;
  return startsWith(Mangled, "_ZN") && Mangled.consume_back("E") && Mangled.size() > HashDigits &&
         all_of(Mangled.take_back(HashDigits), isHexDigit) &&
         endsWith(Mangled.drop_back(HashDigits), "17h");
}

std::string unescapeLegacyRust(StringRef Text) {
  static constexpr std::pair<StringLiteral, StringLiteral> Escapes[] = {
      {"$SP$", "@"}, {"$BP$", "*"}, {"$RF$", "&"}, {"$LT$", "<"}, {"_$LT$", "<"}, {"$GT$", ">"},
      {"$LP$", "("}, {"$RP$", ")"}, {"$C$", ","},  {"..", "::"},  {"_$u7b$", "{"}};
  std::string Out;
  while (!Text.empty()) {
    const auto *Escape =
        find_if(Escapes, [&](const auto &Entry) { return Text.consume_front(Entry.first); });
    unsigned Code = 0;
    if (Escape != std::end(Escapes)) {
      Out += Escape->second;
    } else if (startsWith(Text, "$u") && Text.substr(4, 1) == "$" &&
               !Text.substr(2, 2).getAsInteger(16, Code)) {
      Out += char(Code);
      Text = Text.drop_front(5);
    } else {
      Out += Text.front();
      Text = Text.drop_front();
    }
  }
  return Out;
}

void demangleItanium(Symbol &Name) {
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Name.Mangled.c_str()))
    return;
  const std::string Whole = take(Demangler.finishDemangle(nullptr, nullptr));
  if (isLegacyRust(Name.Mangled)) {
    Name.Full = Name.Short = unescapeLegacyRust(StringRef(Whole).rsplit("::").first);
  } else if (Demangler.isFunction()) {
    const std::string Short = take(Demangler.getFunctionName(nullptr, nullptr));
    const std::string Signature = Short + take(Demangler.getFunctionParameters(nullptr, nullptr));
    Name.Short = normalise(Short);
    Name.Full = normalise(Signature + qualifiers(Whole, Signature));
    Name.Variant = Demangler.isCtorOrDtor() ? Symbol::Structor : Symbol::Ordinary;
  } else {
    Name.Full = Name.Short = normalise(Whole);
  }
}

/// The symbol that a thunk leads to, or nothing. Its one or two offsets stand after `_ZT`.
std::string thunkTarget(StringRef Mangled) {
  if (!Mangled.consume_front("_ZT"))
    return "";
  for (int Offsets = Mangled.consume_front("c") ? 2 : 1; Offsets > 0; --Offsets) {
    if (Mangled.consume_front("v"))
      Mangled = Mangled.split('_').second;
    else if (!Mangled.consume_front("h"))
      return "";
    Mangled = Mangled.split('_').second;
  }
  return ("_Z" + Mangled).str();
}

} // namespace

std::string component(StringRef Text) {
  std::string Out(tally_name_component(nullptr, 0, Text.data(), Text.size()), '\0');
  tally_name_component(Out.data(), Out.size() + 1, Text.data(), Text.size());
  return Out;
}

Symbol::Symbol(StringRef Name, Spelling Kind)
    : Mangled(Name), Full(Name), Short(Name), Component(Name) {
  if (Kind == Literal)
    return;
  if (const std::string Target = thunkTarget(Mangled); !Target.empty()) {
    const Symbol Real(Target, Linker);
    Full = Real.Full;
    Short = Real.Short;
    Variant = Thunk;
  } else if (startsWith(Mangled, "_Z")) {
    demangleItanium(*this);
  } else if (startsWith(Mangled, "_R")) {
    Full = Short = demangle(Mangled);
  }
  Component = component(Full);
}

SmallVector<const char *, 4> Symbol::spellings() const {
  SmallVector<const char *, 4> All{Full.c_str()};
  for (const std::string *Other : {&Mangled, &Short, &Component})
    if (*Other != Full)
      All.push_back(Other->c_str());
  return All;
}

Symbols::Symbols(const Module &M, Plan &P) : P(P) {
  SmallString<128> Path(M.getSourceFileName());
  // A path that stays relative still tells most files apart.
  std::ignore = sys::fs::make_absolute(Path);
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  SourceFile = P.save(Path);
}

const Symbol &Symbols::named(StringRef Mangled) {
  Mangled.consume_back(".dfsan"); // DataFlowSanitizer renames every function.
  Mangled = GlobalValue::dropLLVMManglingEscape(Mangled);
  return ByName.try_emplace(Mangled, Mangled, Symbol::Linker).first->second;
}

const Symbol &Symbols::literal(StringRef Text) {
  return ByText.try_emplace(Text, Text, Symbol::Literal).first->second;
}

StringRef Symbols::pathOf(const DIFile &File) {
  StringRef &Known = Paths[&File];
  if (Known.empty()) {
    SmallString<128> Path(sys::path::is_absolute(File.getFilename()) ? "" : File.getDirectory());
    sys::path::append(Path, File.getFilename());
    sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    Known = P.save(Path);
  }
  return Known;
}

Place Symbols::placeOf(const Function &F) {
  const DISubprogram *Source = F.getSubprogram();
  if (!Source || !Source->getFile())
    return {SourceFile, 0};
  return {pathOf(*Source->getFile()), Source->getLine()};
}

Place Symbols::placeOf(const Function &F, const DILocation *Where) {
  if (!Where || !Where->getFile() || Where->getLine() == 0)
    return placeOf(F);
  return {pathOf(*Where->getFile()), Where->getLine()};
}

uint64_t Symbols::ownerOf(const Function &F) {
  const Symbol &Name = of(F);
  // The variants of a constructor are one function in the source.
  std::string Identity = Name.Variant == Symbol::Structor ? Name.Full : Name.Mangled;
  if (F.hasLocalLinkage())
    Identity += placeOf(F).File;
  return xxHash64(Identity);
}

} // namespace tally
