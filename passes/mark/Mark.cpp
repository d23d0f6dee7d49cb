#include "mark/Mark.h"

#include "mark/AvailableExternally.h"
#include "mark/MarkFunction.h"
#include "mark/Purity.h"
#include "plan/Marker.h"
#include "select/Select.h"

namespace tally {
namespace {

bool anyRule(const RuleSet &Rules, function_ref<bool(const tally_rule &)> Test) {
  return any_of(Rules.all(),
                [&](const tally_rule &Rule) { return Rules.isActive(Rule) && Test(Rule); });
}

bool addsCode(const tally_rule &Rule) { return tally_action_adds_code(Rule.action) && !Rule.late; }

bool opensScope(const tally_rule &Rule) { return tally_action_opens_scope(Rule.action); }

/// After a longjmp, closes the scopes that it jumped out of. They may be in any module.
void bracketSetjmps(Function &F) {
  SmallVector<CallInst *, 1> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->canReturnTwice())
      if (Call->getCalledOperand()->getName() != "vfork")
        Calls.push_back(Call);

  for (CallInst *Call : Calls) {
    IRBuilder<> Builder(&F.getEntryBlock().front());
    Type *Int64 = Builder.getInt64Ty();
    AllocaInst *Level = Builder.CreateAlloca(Int64, nullptr, "tally.level");
    Builder.SetInsertPoint(Call);
    Builder.CreateStore(callRuntime(Builder, "__tally_scope_level", Int64, {}), Level,
                        /*isVolatile=*/true);
    Builder.SetInsertPoint(Call->getNextNode());
    callRuntime(Builder, "__tally_scope_unwind", Builder.getVoidTy(),
                Builder.CreateLoad(Int64, Level, /*isVolatile=*/true));
  }
}

/// Keeps the optimiser from changing how often the front end's sites run.
void keepCalls(Module &M, ArrayRef<Function *> Probed, const TargetLibraryInfo &Library) {
  for (Function *F : Probed)
    if (!F->isDeclarationForLinker())
      forgetBuiltin(*F, Library);
  // A function that is only declared here may be instrumented where it is defined.
  auto MayHoldProbes = [&](const Function &F) { return !isLibraryDeclaration(F, Library); };
  notePureDeclarations(M, MayHoldProbes);
  forgetPurity(M, MayHoldProbes);
}

} // namespace

bool markModule(Module &M, Plan &P, Phase When, const TargetLibraryInfo &Library) {
  Symbols &Names = Symbols::get(M, P);
  Selector Chooser(M, P, Names, When);
  // Other files may hold probes, now or under later rules.
  const bool KeepsCalls = When == Phase::Source && (P.TakesInventory || anyRule(P.Rules, addsCode));
  if (!Chooser.hasWork() && !KeepsCalls)
    return false;

  std::vector<std::pair<Function *, Selection>> Selections;
  std::vector<Function *> Probed;
  for (Function &F : M) {
    if (F.isDeclaration() || F.hasFnAttribute(InstrumentedAttribute))
      continue;
    Selections.emplace_back(&F, Chooser.select(F));
    if (!Selections.back().second.Choices.empty())
      Probed.push_back(&F);
  }

  InlineCopies Copies;
  if (KeepsCalls || (When == Phase::Source && !Probed.empty())) {
    Copies.dropLibraryCopies(M, Probed, Library);
    keepCalls(M, Probed, Library);
    P.HindersOptimizer = true;
  }
  const bool HasScopes =
      When == Phase::Source && (anyRule(P.Rules, opensScope) || M.getFunction("tally_scope_open"));

  for (auto &[F, Chosen] : Selections) {
    if (F->isDeclaration() || Copies.isUnused(*F))
      continue;
    Chooser.announce(*F, Chosen);
    // Each phase counts as another owner, so that a function's late sites add to its early ones.
    if (!Chosen.Choices.empty())
      markFunction(*F, Chosen.Choices, Names.of(*F).Owner + uint64_t(When), P);
    if (HasScopes)
      bracketSetjmps(*F);
  }
  Chooser.reportMistakes(M);
  Copies.internalizeOthers();
  return true;
}

} // namespace tally
