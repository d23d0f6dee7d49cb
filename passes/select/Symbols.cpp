#include "select/Symbols.h"

#include "select/LibraryNames.h"
#include "select/RustNames.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace tally {
namespace {

/// With -g, clang starts an OpenMP region through a function that only passes the arguments on.
bool callsDebugRegion(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    const auto *Call = dyn_cast<CallInst>(&I);
    return Call && endsWith(Call->getCalledOperand()->getName().rtrim(".0123456789"), "_debug__");
  });
}

Symbol::VariantKind partKind(const Function &F) {
  const StringRef Name = F.getName().rtrim(".0123456789");
  const StringRef Suffix = Name.rsplit('.').second;
  const bool IsTargetRegion = startsWith(Name, "__omp_offloading_") && Suffix.empty();
  if (IsTargetRegion || endsWith(Name, "omp_outlined") || endsWith(Name, "omp_outlined_debug__") ||
      is_contained(
          ArrayRef<StringRef>{".omp_outlined._debug__", ".omp_task_entry", "__captured_stmt"},
          Name))
    return callsDebugRegion(F) ? Symbol::Helper : Symbol::Outlined;
  if (is_contained(ArrayRef<StringRef>{"resume", "destroy", "cleanup", "cold"}, Suffix))
    return Symbol::Outlined;
  const bool Helps = Name.contains(".omp") || startsWith(Name, ".red_") || Suffix == "resolver" ||
                     Name.contains("__await_suspend_wrapper");
  return Helps ? Symbol::Helper : Symbol::Ordinary;
}

/// No identifier has a dot or an @, so what follows one marks a clone or a version: `f.avx2.0`,
/// `f.__uniq.42` or `f@GLIBC_2.2`. The initialisers of globals have no other names than theirs.
StringRef withoutSuffix(StringRef Name) {
  if (startsWith(Name, "_GLOBAL_") || startsWith(Name, "__cxx_global_") || startsWith(Name, "."))
    return Name;
  return Name.take_until([](char C) { return C == '.' || C == '@'; });
}

/// Such as `v2`, `v3_11`, `lts_20240116` or `json_abi_v3_11_2`.
bool isVersion(StringRef Name) {
  const StringRef Stem = Name.rtrim("_0123456789");
  return Stem != Name && (Stem == "v" || Stem == "lts" || endsWith(Stem, "_v"));
}

Instruction *findReference(const Value &Used, const Function &Part) {
  for (const User *Use : Used.users()) {
    auto *I = isa<ConstantExpr>(Use) ? findReference(*Use, Part)
                                     : dyn_cast<Instruction>(const_cast<User *>(Use));
    if (I && I->getFunction() != &Part)
      return I;
  }
  return nullptr;
}

} // namespace

Instruction *referenceTo(const Function &Part) { return findReference(Part, Part); }

std::string component(StringRef Text) {
  std::string Out(tally_name_component(nullptr, 0, Text.data(), Text.size()), '\0');
  tally_name_component(Out.data(), Out.size() + 1, Text.data(), Text.size());
  return Out;
}

SmallVector<const char *, 8> Symbol::spellings() const {
  SmallVector<const char *, 8> All{Full.c_str()};
  for (const std::string *Other : {&Mangled, &Short, &Component})
    if (*Other != Full)
      All.push_back(Other->c_str());
  return All;
}

Symbols &Symbols::get(const Module &M, Plan &P) {
  if (!P.Names)
    P.Names = std::make_shared<Symbols>(M, P);
  return *P.Names;
}

// Of the front ends, only clang states the size of wchar_t, and it does so even with -fno-ident.
Symbols::Symbols(const Module &M, Plan &P)
    : P(P), FromClang(M.getModuleFlag("wchar_size")),
      IsC(is_contained(ArrayRef<StringRef>{".c", ".i"},
                       sys::path::extension(M.getSourceFileName()))) {
  // The compile unit's path is the one that -ffile-prefix-map has been applied to.
  const NamedMDNode *Units = M.getNamedMetadata("llvm.dbg.cu");
  if (Units && Units->getNumOperands() > 0) {
    // rustc adds `/@/` and the name of the codegen unit.
    SourceFile =
        P.save(pathOf(*cast<DICompileUnit>(Units->getOperand(0))->getFile()).rsplit("/@/").first);
  } else {
    SmallString<128> Path(M.getSourceFileName());
    // A path that stays relative still tells most files apart.
    std::ignore = sys::fs::make_absolute(Path);
    sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    SourceFile = P.save(Path);
  }

  if (P.Rules.all().empty() && !P.TakesInventory)
    return;
  if (FromClang && (P.TakesInventory || any_of(P.Rules.all(), [](const tally_rule &Rule) {
                      return Rule.point == TALLY_POINT_CALL || Rule.point == TALLY_POINT_ICALL;
                    })))
    Text.readLabels(M.getSourceFileName());
  UnreadFiles.insert(M.getSourceFileName());
  for (const Function &F : M) {
    if (!F.isIntrinsic())
      BySubprogram[F.getSubprogram()] = &of(F);
    if (F.getSubprogram())
      noteNamespacesOf(*F.getSubprogram());
  }
}

void Symbols::noteNamespacesOf(const DISubprogram &Source) {
  if (Source.getFile())
    UnreadFiles.insert(pathOf(*Source.getFile()));
  for (const DIScope *Scope = Source.getScope(); Scope; Scope = Scope->getScope())
    if (const auto *Namespace = dyn_cast<DINamespace>(Scope))
      DescribedNamespaces[Namespace->getName()] |= Namespace->getExportSymbols();
}

/// Neither a symbol nor a line table says that a namespace is inline. If nothing else does, one
/// that is named like a version is taken to be.
bool Symbols::isInlineNamespace(StringRef Name, bool Outermost) {
  if (const auto Found = DescribedNamespaces.find(Name); Found != DescribedNamespaces.end())
    return Found->second;
  for (const StringRef Path : UnreadFiles.takeVector())
    Text.readNamespaces(Path);
  return Text.isInlineNamespace(Name).value_or(!Outermost && isVersion(Name));
}

std::string Symbols::cxxSpellings(const Symbol &Name) {
  if (isRustSymbol(Name.Mangled))
    return rustSpellings(Name.Mangled, Name.Full);
  if (!startsWith(Name.Full, Name.Short))
    return "";
  using Closure = std::pair<Symbols &, const Symbol &>;
  Closure Known{*this, Name};
  const tally_cxx_name Cxx{Name.Full.data(),
                           Name.Full.size(),
                           Name.Short.size(),
                           [](void *Given, const char *Word, size_t Length, bool Outermost) {
                             return static_cast<Closure *>(Given)->first.isInlineNamespace(
                                 {Word, Length}, Outermost);
                           },
                           [](void *Given, const char *Word, size_t Length) {
                             return !is_contained(static_cast<Closure *>(Given)->second.Variadic,
                                                  StringRef(Word, Length));
                           },
                           &Known};
  return std::unique_ptr<char, decltype(&std::free)>(tally_cxx_choices(&Cxx), std::free).get();
}

const Symbol &Symbols::of(const GlobalValue &Global) {
  const auto [Entry, IsNew] = ByGlobal.try_emplace(Global.getName());
  Symbol &Known = Entry->second;
  if (!IsNew)
    return Known;
  // DataFlowSanitizer renames functions before they are lowered.
  if (StringRef Before = Global.getName(); Before.consume_back(".dfsan") && formerly(Before))
    return Known = *formerly(Before);
  StringRef Name = GlobalValue::dropLLVMManglingEscape(Global.getName());
  const auto *F = dyn_cast<Function>(&Global);
  if (F && (F->isDeclarationForLinker() || isFortifyWrapper(*F)))
    Name = undecorated(Name);
  const bool IsPart = FromClang && F && partKind(*F) != Symbol::Ordinary;
  Known = IsPart ? describePart(*F, Name) : describeWhole(Global, Name);
  Known.Linked = Known.Mangled == Name ? nullptr : &named(Name);
  return Known;
}

std::string Symbols::libraryName(const Function &F, StringRef Name) {
  if (const StringRef Declared = Text.labelled(Name); !Declared.empty())
    return Declared.str();
  if (isFortifyWrapper(F))
    Name = named(Name).Short;
  return redirectedFrom(Name, *F.getParent());
}

Symbol Symbols::describeWhole(const GlobalValue &Global, StringRef Name) {
  const auto *F = dyn_cast<Function>(&Global);
  const bool IsLibrary = F && (F->isDeclarationForLinker() || isFortifyWrapper(*F));
  std::string Source = (FromClang ? withoutSuffix(Name) : Name).str();
  if (FromClang && IsLibrary) {
    Source = libraryName(*F, Source);
  } else if (FromClang && IsC && Name.contains(".__uniq.")) {
    // -funique-internal-linkage-names mangles a C function as if it were C++.
    Source = named(Source).Short;
  } else if (FromClang && F && F->getSubprogram() && !startsWith(Name, "_Z")) {
    // A definition with an asm label has its own name in the line table.
    const StringRef Described = F->getSubprogram()->getName();
    if (!Described.empty() && !startsWith(Name, "__cxx_global_"))
      Source = withoutSuffix(Described).str();
  }

  Symbol Whole = named(Source);
  // A block is named as a lambda is: `__f_block_invoke_2` becomes `f::'block2'`.
  if (auto [Outer, Number] = StringRef(Source).rsplit("_block_invoke");
      F && F->hasLocalLinkage() && Outer != Source && Outer.consume_front("__"))
    Whole = named((named(Outer).Full + "::'block" + Number.ltrim('_') + "'").str());
  // rustc makes a function local or not, and copies it or not, as suits its codegen units.
  if (isRustSymbol(Source)) {
    Whole.Owner = xxHash64(Whole.Full);
    return Whole;
  }
  Whole.Local = (F || isa<GlobalVariable>(Global)) && Global.hasLocalLinkage() && !IsLibrary;
  // The variants of a constructor are one function in the source.
  Whole.Owner = xxHash64((Whole.Variant == Symbol::Structor ? Whole.Full : Whole.Mangled) +
                         (Whole.Local && F ? placeOf(*F).File.str() : ""));
  return Whole;
}

/// A part's name starts with that of its function, except for some of OpenMP's.
Symbol Symbols::describePart(const Function &F, StringRef Name) {
  const StringRef Stem = withoutSuffix(Name);
  const Symbol *Parent = Stem == Name ? nullptr : formerly(Stem);
  if (const Instruction *Reference = Parent ? nullptr : referenceTo(F))
    Parent = &of(*Reference->getFunction());
  Symbol Part = Parent ? *Parent : describeWhole(F, Stem);
  const StringRef ParentName = Part.Linked ? Part.Linked->Mangled : Part.Mangled;
  Part.Owner = xxHash64(utostr(Part.Owner) + "." + utostr(PartCounts[ParentName]++));
  Part.Variant = partKind(F);
  return Part;
}

const Symbol *Symbols::formerly(StringRef Name) const {
  const auto Found = ByGlobal.find(Name);
  return Found == ByGlobal.end() ? nullptr : &Found->second;
}

const Symbol *Symbols::inlinedFrom(const DILocation *Where) {
  for (; Where && Where->getInlinedAt(); Where = Where->getInlinedAt()) {
    const DISubprogram *Source = Where->getScope()->getSubprogram();
    if (const Symbol *Known = BySubprogram.lookup(Source))
      return Known;
    // It was inlined before the pass ran. clang does that to the body of an OpenMP task.
    const StringRef Name =
        Source->getLinkageName().empty() ? Source->getName() : Source->getLinkageName();
    if (!Name.contains("omp_outlined"))
      return &named(Name);
  }
  return nullptr;
}

const Symbol &Symbols::named(StringRef Mangled) {
  const auto [Entry, IsNew] = ByMangled.try_emplace(Mangled);
  if (IsNew) {
    const Demangled Name = demangleSymbol(Mangled, Unnamed);
    const auto Variant = Name.IsThunk      ? Symbol::Thunk
                         : Name.IsStructor ? Symbol::Structor
                                           : Symbol::Ordinary;
    Entry->second = {Mangled.str(), Name.Full, Name.Short, component(Name.Full), Variant};
    Entry->second.Variadic = Name.Variadic;
  }
  return Entry->second;
}

const Symbol &Symbols::literal(StringRef Text) {
  const auto [Entry, IsNew] = ByText.try_emplace(Text);
  if (IsNew)
    Entry->second = {Text.str(), Text.str(), Text.str(), Text.str()};
  return Entry->second;
}

StringRef Symbols::writtenAt(const Instruction &I) {
  const DILocation *Where = I.getDebugLoc().get();
  return Where && Where->getFile()
             ? Text.identifierAt(pathOf(*Where->getFile()), Where->getLine(), Where->getColumn())
             : "";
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

} // namespace tally
