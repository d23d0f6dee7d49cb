#include "mark/Callers.h"

#include "plan/CallPaths.h"
#include "plan/Marker.h"
#include "select/CompilerGenerated.h"
#include "select/Points.h"
#include "select/Select.h"
#include "select/SourceText.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace tally {
namespace {

cl::list<std::string> SystemFolders("tally-system-folder",
                                    cl::desc("A folder of headers that callers pass over"),
                                    cl::value_desc("path"));

/// The IR does not say which headers are the system's, so their paths have to.
class SystemHeaders {
public:
  SystemHeaders() {
    for (const std::string &Folder : headerFolders())
      add(Folder, false);
    for (const std::string &Folder : SystemFolders)
      add(Folder, true);
  }

  bool contain(StringRef Path) {
    const auto [Known, IsNew] = Verdicts.try_emplace(Path);
    if (IsNew)
      Known->second = judge(Path);
    return Known->second;
  }

private:
  void add(StringRef Folder, bool IsSystem) {
    SmallString<128> Path(Folder);
    std::ignore = sys::fs::make_absolute(Path);
    sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    Folders[Path] = IsSystem;
  }

  /// The innermost folder that is known decides. As in clang, -I does not change a standard one.
  bool judge(StringRef Path) const {
    static const Regex IsStandard(
        "/usr/(local/)?include(/[^/]*-linux-(gnu|musl)[a-z]*)?$|-linux-(gnu|musl)[a-z]*/include$|"
        "/include/([^/]*/)?c\\+\\+/[^/]*$|/lib(64)?/(clang|gcc)$");
    while (!(Path = sys::path::parent_path(Path)).empty()) {
      if (IsStandard.match(Path))
        return true;
      if (const auto Given = Folders.find(Path); Given != Folders.end())
        return Given->second;
    }
    return false;
  }

  StringMap<bool> Folders, Verdicts;
};

class CallerMarker {
public:
  CallerMarker(Module &M, const Plan &P, Symbols &Names, const TargetLibraryInfo &Library)
      : P(P), Names(Names), Library(Library), Resolvers(resolversIn(M)), Paths(M) {}

  void run(Module &M);

private:
  bool mayDescribeCalls(const Function &F) const;
  bool isNamedByRule(const Function &F, const char *Alias = nullptr);
  bool mayLeadToSiteElsewhere(const Function &Callee);
  bool leadsToSite(const CallBase &Call) const;
  bool isPassedOver(const Function &F);
  void mark(Function &F);

  const Plan &P;
  Symbols &Names;
  const TargetLibraryInfo &Library;
  const SmallPtrSet<const Function *, 4> Resolvers;
  CallPaths Paths;
  SystemHeaders Headers;
  /// The functions whose calls may lead to a site.
  SetVector<const Function *> Leading;
};

const Function *calledFunction(const CallBase &Call) {
  const GlobalValue *Callee = directCallee(Call);
  return Callee && !isa<GlobalIFunc>(Callee)
             ? dyn_cast_or_null<Function>(Callee->getAliaseeObject())
             : nullptr;
}

bool CallerMarker::mayDescribeCalls(const Function &F) const {
  return !F.hasFnAttribute(Attribute::Naked) && !F.hasFnAttribute(Attribute::NoProfile) &&
         !F.hasFnAttribute(InstrumentedAttribute) && !Resolvers.contains(&F);
}

/// Whether a rule with one of the keys may choose a site in the program's own function of this
/// name.
bool CallerMarker::isNamedByRule(const Function &F, const char *Alias) {
  auto Spellings = Names.of(F).spellings();
  if (Alias)
    Spellings.push_back(Alias);
  return any_of(P.Rules.all(), [&](const tally_rule &Rule) {
    const tally_pattern *Holders = Rule.in ? Rule.in : Rule.pattern;
    return (hasKey(Rule, TALLY_KEY_CALLER) || hasKey(Rule, TALLY_KEY_STACK)) &&
           tally_pattern_matches_any(Holders, Spellings.data(), Spellings.size());
  });
}

/// A library's function leads to no site, unless it calls back or the program replaces it. Programs
/// often replace an allocator, and build it on another.
bool CallerMarker::mayLeadToSiteElsewhere(const Function &Callee) {
  static const Regex IsLeaf(
      "^(__(tally[._]|cxa_|gxx_|kmpc_|errno_|ctype_|assert|isoc|dynamic_cast|[a-z]+san_|.*_chk$)|"
      "tally_(count|hist|gauge|capacity|pulse|tick|begin|end|scope|push|pop|event)|_Unwind_|"
      "_ZN?St(8__detail)?[0-9]+(_Rb_tree_(in|de|re)|_List_node_base|terminate)|"
      "(_*(sig)?(set|long)jmp|_?exit|abort|ato[fil])$)");
  const StringRef Name = Callee.getName();
  if (Callee.isIntrinsic())
    return Name == "llvm.coro.resume" || Name == "llvm.coro.destroy";
  if (Name == "free" || startsWith(Name, "_Zdl") || startsWith(Name, "_Zda"))
    return isNamedByRule(Callee, "free");
  if (IsLeaf.match(Name))
    return startsWith(Name, "__kmpc_fork_");
  LibFunc Known;
  return !Library.getLibFunc(Callee, Known) || isSystemSymbol(Name) || isNamedByRule(Callee);
}

bool CallerMarker::leadsToSite(const CallBase &Call) const {
  if (const auto *Mark = dyn_cast<Marker>(&Call))
    return is_contained(ArrayRef<tally_key>{TALLY_KEY_CALLER, TALLY_KEY_STACK},
                        P.descriptor(Mark->descriptor()).Key);
  const Function *Callee = calledFunction(Call);
  return Callee ? Leading.contains(Callee) : !Call.isInlineAsm();
}

bool CallerMarker::isPassedOver(const Function &F) {
  const Symbol::VariantKind Variant = Names.of(F).Variant;
  // This helper stands for its coroutine, whose call of it can carry no path.
  if (F.getName().contains("__await_suspend_wrapper"))
    return false;
  if (Variant == Symbol::Thunk || Variant == Symbol::Helper)
    return true;
  if (F.getSubprogram())
    return Names.placeOf(F).File != Names.sourceFile() && Headers.contain(Names.placeOf(F).File);
  return F.isDiscardableIfUnused() && !F.hasLocalLinkage() && isSystemSymbol(F.getName());
}

void CallerMarker::mark(Function &F) {
  const Symbol &Own = Names.of(F);
  const bool PassedOver = isPassedOver(F);
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || !leadsToSite(*Call))
      continue;
    // A constructor's variants are one function in the source, and so are an OpenMP region and the
    // function around it.
    const Function *Callee = isa<Marker>(Call) ? nullptr : calledFunction(*Call);
    const bool StaysInside =
        Callee && !Callee->isIntrinsic() &&
        (Own.delegatesTo(Names.of(*Callee)) || Names.of(*Callee).Variant == Symbol::Outlined ||
         startsWith(Callee->getName(), "__kmpc_fork_"));
    const bool IsFrame = isa<Marker>(Call) || (!PassedOver && !StaysInside);
    Paths.attach(*Call, IsFrame ? StringRef(Own.Component) : "");
  }
}

void CallerMarker::run(Module &M) {
  DenseMap<const Function *, SmallVector<const Function *, 4>> Callers;
  for (const Function &F : M) {
    if (F.isDeclarationForLinker() ? mayLeadToSiteElsewhere(F) : F.isInterposable())
      Leading.insert(&F);
    for (const Instruction &I : instructions(F)) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (const Function *Callee = Call && !isa<Marker>(Call) ? calledFunction(*Call) : nullptr)
        Callers[Callee].push_back(&F);
      else if (Call && leadsToSite(*Call))
        Leading.insert(&F);
    }
  }
  for (size_t Next = 0; Next < Leading.size(); ++Next)
    for (const Function *Caller : Callers[Leading[Next]])
      Leading.insert(Caller);

  for (Function &F : M)
    if (!F.isDeclaration() && Leading.contains(&F) && mayDescribeCalls(F))
      mark(F);
}

} // namespace

void markCallers(Module &M, Plan &P, const TargetLibraryInfo &Library) {
  if (usesKey(P.Rules, TALLY_KEY_CALLER) || usesKey(P.Rules, TALLY_KEY_STACK))
    CallerMarker(M, P, Symbols::get(M, P), Library).run(M);
}

} // namespace tally
