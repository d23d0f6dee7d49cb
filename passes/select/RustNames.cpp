#include "select/RustNames.h"

#include "plan/Shared.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/ConvertUTF.h"

namespace tally {
namespace {

/// Rust's older mangling is Itanium's with a hash for a last component. Returns the others.
StringRef legacyComponents(StringRef Mangled) {
  constexpr size_t HashDigits = 16;
  if (!Mangled.consume_front("_ZN") || !Mangled.consume_back("E") || Mangled.size() <= HashDigits ||
      !all_of(Mangled.take_back(HashDigits), isHexDigit))
    return "";
  Mangled = Mangled.drop_back(HashDigits);
  return Mangled.consume_back("17h") ? Mangled : "";
}

/// Removes a length and so many bytes. Both manglings may put a `_` before the text.
StringRef takeIdentifier(StringRef &Rest, bool IsLegacy) {
  size_t Length = 0;
  if (Rest.consume_front("0") || Rest.consumeInteger(10, Length))
    return "";
  if (!IsLegacy)
    Rest.consume_front("_");
  const StringRef Name = Rest.take_front(Length);
  Rest = Rest.substr(Length);
  return IsLegacy && startsWith(Name, "_$") ? Name.drop_front() : Name;
}

void appendUnescaped(std::string &Out, StringRef Text) {
  static constexpr std::pair<StringLiteral, StringLiteral> Escapes[] = {
      {"$SP$", "@"}, {"$BP$", "*"}, {"$RF$", "&"}, {"$LT$", "<"}, {"$GT$", ">"},
      {"$LP$", "("}, {"$RP$", ")"}, {"$C$", ","},  {"..", "::"}};
  while (!Text.empty()) {
    const auto *Escape =
        find_if(Escapes, [&](const auto &Entry) { return Text.consume_front(Entry.first); });
    unsigned Code = 0;
    char Bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT], *End = Bytes;
    if (Escape != std::end(Escapes)) {
      Out += Escape->second;
    } else if (StringRef Rest = Text; Rest.consume_front("$u") && !Rest.consumeInteger(16, Code) &&
                                      Rest.consume_front("$") &&
                                      ConvertCodePointToUTF8(Code, End)) {
      Out.append(Bytes, End);
      Text = Rest;
    } else {
      Out += Text.front();
      Text = Text.drop_front();
    }
  }
}

void dropDisambiguator(StringRef &Rest) {
  if (startsWith(Rest, "s"))
    Rest = Rest.split('_').second;
}

/// The module that holds a method's `impl`, which the newer mangling has but no demangler prints.
/// Nothing for any other function, or for a method that its trait provides.
std::string moduleOfImpl(StringRef Mangled) {
  if (!Mangled.consume_front("_R"))
    return "";
  // A path is written as its tags, outermost first, and then its identifiers, starting at the
  // crate.
  bool InImpl = false;
  unsigned Identifiers = 1;
  while (!Mangled.consume_front("C")) {
    if (Mangled.consume_front("N")) {
      Mangled = Mangled.substr(1);
      ++Identifiers;
    } else if (Mangled.consume_front("M") || Mangled.consume_front("X")) {
      dropDisambiguator(Mangled);
      InImpl = true;
      Identifiers = 1;
    } else if (!Mangled.consume_front("I")) {
      return "";
    }
  }
  SmallVector<StringRef, 4> Path;
  while (InImpl && Path.size() < Identifiers) {
    dropDisambiguator(Mangled);
    Mangled.consume_front("u");
    Path.push_back(takeIdentifier(Mangled, /*IsLegacy=*/false));
  }
  return join(Path, "::");
}

StringRef textOf(tally_rust_text Part) { return {Part.text, Part.length}; }

bool isInLibrary(StringRef Path) {
  return is_contained(
      ArrayRef<StringRef>{"core", "alloc", "std", "std_detect", "test", "proc_macro"},
      Path.split("::").first);
}

} // namespace

bool isFromRustc(const Module &M) {
  const NamedMDNode *Compilers = M.getNamedMetadata("llvm.ident");
  return Compilers && any_of(Compilers->operands(), [](const MDNode *Compiler) {
           return startsWith(cast<MDString>(Compiler->getOperand(0))->getString(), "rustc ");
         });
}

bool isRustSymbol(StringRef Mangled) {
  return startsWith(Mangled, "_R") || !legacyComponents(Mangled).empty();
}

std::string demangleRust(StringRef Mangled) {
  StringRef Rest = legacyComponents(Mangled);
  if (Rest.empty())
    return demangle(Mangled.str());
  std::string Name;
  while (!Rest.empty() && isDigit(Rest.front())) {
    Name += Name.empty() ? "" : "::";
    appendUnescaped(Name, takeIdentifier(Rest, /*IsLegacy=*/true));
  }
  return Name;
}

bool isRustShim(StringRef Full) {
  return endsWith(Full, ".shim}}") || startsWith(Full.rsplit("::").second, "{shim:");
}

bool isRustLibrary(const Function &F, StringRef Full) {
  // The crates that the library uses, such as hashbrown, may also be among the program's own.
  if (const DISubprogram *Source = F.getSubprogram();
      Source && (startsWith(Source->getDirectory(), "/rust/deps/") ||
                 startsWith(Source->getFilename(), "/rust/deps/")))
    return true;
  const StringRef Mangled = F.getName();
  if (!isRustSymbol(Mangled))
    return false;
  if (const std::string Module = moduleOfImpl(Mangled); !Module.empty())
    return isInLibrary(Module);
  const tally_rust_name Parts = tally_rust_split(Full.data(), Full.size());
  if (Parts.module.length != 0 || Parts.trait.length == 0)
    return isInLibrary(Full);
  // The older mangling leaves out the module of an `impl` that is beside its type or its trait.
  const StringRef Type = textOf(Parts.type).split('<').first;
  const bool MayBeBesideType = !startsWith(Mangled, "_R") && Type.contains("::");
  return isInLibrary(textOf(Parts.trait)) &&
         (!MayBeBesideType ||
          isInLibrary(Type.substr(Type.find_last_of("&([ ", Type.find(':')) + 1)));
}

std::string rustSpellings(StringRef Mangled, StringRef Full) {
  tally_rust_name Parts = tally_rust_split(Full.data(), Full.size());
  const std::string Module = moduleOfImpl(Mangled);
  if (!Module.empty())
    Parts.module = {Module.data(), Module.size()};
  return std::unique_ptr<char, decltype(&std::free)>(tally_rust_choices(&Parts), std::free).get();
}

} // namespace tally
