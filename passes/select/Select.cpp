#include "select/Select.h"

#include "plan/CallPaths.h"
#include "plan/Diagnostics.h"
#include "select/Api.h"
#include "select/Elapsed.h"
#include "select/LibraryNames.h"
#include "select/Points.h"

namespace tally {
namespace {

bool readsText(const tally_expr *Tree) {
  return Tree && (Tree->kind == TALLY_EXPR_STR || readsText(Tree->left) || readsText(Tree->right));
}

bool callsRuntime(const Probe &Wanted) {
  const tally_op Op = Wanted.Desc.Op;
  return Wanted.Timed || Wanted.Desc.Key != TALLY_KEY_NONE || readsText(Wanted.Tree) ||
         readsText(Wanted.Condition) ||
         (Op != TALLY_OP_COUNT && Op != TALLY_OP_SUM && Op != TALLY_OP_STATIC);
}

bool spansVisit(const Probe &Wanted) {
  return Wanted.When == Probe::OnEnd || Wanted.When == Probe::AroundScope;
}

bool isSameTree(const tally_expr *A, const tally_expr *B) {
  if (!A || !B)
    return A == B;
  return A->kind == B->kind && A->number == B->number && A->real == B->real &&
         StringRef(A->name ? A->name : "") == (B->name ? B->name : "") &&
         isSameTree(A->left, B->left) && isSameTree(A->right, B->right);
}

bool isSameProbe(const Probe &A, const Probe &B) {
  return A.Desc.Name == B.Desc.Name && A.Desc.Op == B.Desc.Op && A.Desc.Key == B.Desc.Key &&
         (A.When == B.When || A.Timed != B.Timed) && A.TakesMarkValue == B.TakesMarkValue &&
         isSameTree(A.Tree, B.Tree) && isSameTree(A.Condition, B.Condition) &&
         isSameTree(A.Key, B.Key);
}

bool isExclusion(const tally_rule *Rule) { return Rule->action == TALLY_ACTION_EXCLUDE; }

/// A rule that matches only the linker's name for a function gets records under that name.
bool usesLinkedName(const tally_rule &Rule, const Site &At, Symbols &Names) {
  if (!At.named().Linked || At.Point == TALLY_POINT_LINE)
    return false;
  const AllSpellings InSource(Names, At.named(), /*WithLinked=*/false);
  return !tally_spellings_match(&InSource, Rule.pattern);
}

/// Why a timer, a context or `elapsed` cannot go around the site, or nothing.
StringRef refusalOfScope(const Site &At) {
  if (!At.At || At.Extent)
    return "";
  if (!isa<CallBase>(At.At))
    return "the call has become a single instruction";
  const auto *Call = dyn_cast<CallInst>(At.At);
  return Call && (Call->isMustTailCall() || Call->canReturnTwice())
             ? "a scope cannot enclose a call that is musttail or returns twice"
             : "";
}

} // namespace

Selector::Selector(Module &M, Plan &P, Symbols &Names, Phase When)
    : P(P), Names(Names), Matcher(P.Rules, Names, When), Operands(M, When),
      Resolvers(resolversIn(M)), HasMarks(declaresApi(M, When)),
      Finder(M, Names, When, wantedPoints()) {}

SmallVector<tally_point> Selector::wantedPoints() const {
  SmallVector<tally_point> Points;
  for (unsigned Index = 0; Index < TALLY_POINT_KINDS; ++Index)
    if (Index == TALLY_POINT_MARK ? HasMarks : Matcher.wants(tally_point(Index)))
      Points.push_back(tally_point(Index));
  return Points;
}

Selection Selector::select(Function &F) {
  std::vector<Site> Sites = Finder.take(F);
  Selection Out;
  const StringRef Refusal = Sites.empty() ? "" : refusalOf(F, Names.of(F));
  for (Site &At : Sites)
    choose(F, std::move(At), Refusal, Out);
  return Out;
}

void Selector::choose(Function &F, Site At, StringRef Refusal, Selection &Out) {
  const Place Where = Names.placeOf(F, At.Where);
  const auto Rules = Matcher.match(At, Where);
  const auto *Exclusion = find_if(Rules, isExclusion);
  const bool Excluded = Exclusion != Rules.end();
  const bool IsMark = At.Point == TALLY_POINT_MARK;
  copy_if(Rules, std::back_inserter(Out.Exclusions), isExclusion);

  Choice Chosen;
  Chosen.At = std::move(At);
  if (IsMark)
    chooseMark(F, Where, Excluded, Chosen);
  // A name made at run time is no site, and neither is another pass's site count.
  const bool TakesRules = !IsMark || (Chosen.At.Subject && Chosen.At.Api->Op != TALLY_OP_STATIC);

  for (const tally_rule *Rule : Rules) {
    if (isExclusion(Rule) || !TakesRules)
      continue;
    const bool ByLinkedName = usesLinkedName(*Rule, Chosen.At, Names);
    if (Chosen.At.Hidden && !ByLinkedName)
      continue;
    std::string Reason = Refusal.str();
    if (Excluded)
      Reason = "it is excluded by '" + std::string((*Exclusion)->text) + "'";
    else if (Reason.empty())
      Reason = addProbes(F, *Rule, ProbeMaker(Names, F, Chosen.At, Where, ByLinkedName), Chosen);
    if (Reason.empty())
      continue;
    Reason.insert(0, "passes over " + pointName(Chosen.At, ByLinkedName) + " in " +
                         Names.of(F).Full + ": ");
    P.Rules.noteMiss(*Rule, "it " + Reason);
    Out.Misses.push_back({Chosen.At.Where, "'" + std::string(Rule->text) + "' " + Reason});
  }
  if (!Chosen.Probes.empty() || Chosen.RemovesCall)
    Out.Choices.push_back(std::move(Chosen));
}

void Selector::chooseMark(Function &F, Place Where, bool Excluded, Choice &Chosen) {
  const Site &At = Chosen.At;
  const std::optional<int64_t> Fidelity = fidelityOf(*cast<CallBase>(At.At), *At.Api);
  if (Excluded || (Fidelity && !P.Rules.keeps(*Fidelity))) {
    Chosen.RemovesCall = true;
  } else if (At.Subject && At.Api->Op) {
    Chosen.RemovesCall = true;
    Chosen.Probes.push_back(ProbeMaker(Names, F, At, Where).forMark());
  }
}

/// Returns why the rule cannot apply, or nothing.
std::string Selector::addProbes(Function &F, const tally_rule &Rule, const ProbeMaker &Maker,
                                Choice &Chosen) {
  const Site &At = Chosen.At;
  auto Probes = Maker.forRule(Rule);
  if (Rule.uses_elapsed && (tally_points[At.Point].traits & TALLY_HAS_ELAPSED) &&
      !Operands.hasParameter(F, At, TALLY_ELAPSED))
    for (Probe &Wanted : Probes)
      makeTimed(Wanted, P.Rules.settings());
  for (Probe &Wanted : Probes) {
    if (const tally_key Key = tally_caller_key(Wanted.Key);
        Key != TALLY_KEY_NONE && !Operands.hasParameter(F, At, Wanted.Key->name)) {
      if (Rule.late)
        return "callers are followed only for sites that are chosen before optimisation";
      Wanted.Desc.Key = Key;
      Wanted.Key = nullptr;
    }
    if (const std::optional<Mistake> Found = Operands.bind(Wanted, F, At, Chosen.Bound)) {
      Mistakes.add(Rule, *Found, pointName(At, false));
      return Found->Message;
    }
    if (At.Suspends && (Wanted.Timed || spansVisit(Wanted)))
      return "a visit to a loop cannot be followed across an await";
    if (Wanted.Timed && Wanted.When == Probe::AroundScope)
      return "it starts before 'elapsed' is known";
    if (callsRuntime(Wanted) && Resolvers.contains(&F))
      return "an ifunc resolver may run it before the runtime can be called";
    if ((Wanted.Timed || Wanted.When == Probe::AroundScope) && !refusalOfScope(At).empty())
      return refusalOfScope(At).str();
  }

  for (Probe &Wanted : Probes) {
    auto *Same =
        find_if(Chosen.Probes, [&](const Probe &Known) { return isSameProbe(Known, Wanted); });
    if (Same != Chosen.Probes.end()) {
      Same->Desc.Standby &= Wanted.Desc.Standby;
      continue;
    }
    if (At.Extent && spansVisit(Wanted) && !Chosen.Extent)
      Chosen.Extent = At.Extent();
    Chosen.Probes.push_back(std::move(Wanted));
  }
  Chosen.Rules.push_back(&Rule);
  return "";
}

void Selector::announce(Function &F, const Selection &Chosen) {
  const BasicBlock &Entry = F.getEntryBlock();
  auto Locate = [&](const DILocation *Where) -> const DILocation * {
    DISubprogram *Source = F.getSubprogram();
    return Where || !Source ? Where : DILocation::get(F.getContext(), Source->getLine(), 1, Source);
  };
  for (const tally_rule *Rule : Chosen.Exclusions)
    P.Rules.noteMatch(*Rule);
  for (const Selection::Miss &Missed : Chosen.Misses)
    remarkMissed(Entry, Locate(Missed.Where), [&] { return Missed.Message; });
  for (const Choice &Each : Chosen.Choices) {
    for (const tally_rule *Rule : Each.Rules)
      P.Rules.noteMatch(*Rule);
    for (const Probe &Wanted : Each.Probes) {
      if (Wanted.SiteOwner)
        P.addSites(P.recordIndex(P.intern(Wanted.Desc)), {*Wanted.SiteOwner, 1});
      remarkChosen(Entry, Locate(Each.At.Where), [&] {
        return Wanted.Desc.Name + " in " + Names.of(F).Full + ", for " +
               (Wanted.Rule ? "'" + std::string(Wanted.Rule->text) + "'" : Each.At.Api->Name.str());
      });
    }
  }
}

StringRef refusalOf(const Function &F, const Symbol &Name) {
  if (F.hasFnAttribute(Attribute::Naked))
    return "the function is naked";
  if (F.hasFnAttribute(Attribute::NoProfile))
    return "the function is no_profile_instrument_function";
  if (Name.Variant == Symbol::Thunk)
    return "the function is a thunk";
  if (isFortifyWrapper(F))
    return "the function is a fortify wrapper";
  return "";
}

bool isInlineCopy(const GlobalValue *Global) {
  const auto *F = dyn_cast<Function>(Global);
  return Global->hasAvailableExternallyLinkage() &&
         !(F && F->hasFnAttribute(Attribute::AlwaysInline));
}

SmallPtrSet<const Function *, 4> resolversIn(const Module &M) {
  SmallPtrSet<const Function *, 4> Found;
  SmallVector<const GlobalValue *, 4> Work;
  for (const GlobalIFunc &Indirect : M.ifuncs())
    Work.push_back(Indirect.getResolverFunction());
  while (!Work.empty()) {
    const GlobalValue *Next = Work.pop_back_val();
    const auto *F = Next ? dyn_cast_or_null<Function>(Next->getAliaseeObject()) : nullptr;
    if (!F || !Found.insert(F).second)
      continue;
    for (const Instruction &I : instructions(*F))
      if (const auto *Call = dyn_cast<CallBase>(&I))
        Work.push_back(directCallee(*Call));
  }
  return Found;
}

} // namespace tally
