// Places Tally's steps in LLVM's pipelines:
//
//   pipeline start          select sites in the front end's IR, and mark them
//   after first clean-up    derive counts, so that fewer markers stand in the optimiser's way
//   before the vectoriser   now that calls are inlined, give `standby` probes a version of their
//   own,
//                           derive again, and promote out of loops
//   optimiser's end         mark `late` sites
//   after all other passes  take in other passes' probes, and lower
//
// `-passes=tally` does it all at once. Whatever runs later, at link time too, sees only plain code.
#include "lower/Bare.h"
#include "lower/Callers.h"
#include "lower/Lower.h"
#include "lower/Warnings.h"
#include "mark/Callers.h"
#include "mark/DebugInfo.h"
#include "mark/Locations.h"
#include "mark/Mark.h"
#include "mark/Purity.h"
#include "optimize/Optimize.h"
#include "plan/CallPaths.h"
#include "plan/Diagnostics.h"
#include "plan/Flags.h"
#include "plan/Marker.h"
#include "plan/Target.h"
#include "select/Api.h"
#include "select/Inventory.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Scalar/TailRecursionElimination.h"

namespace tally {
namespace {

/// Returns whether the module changed.
using Step = bool (*)(Module &, Plan &, const TargetLibraryInfo &);

/// Null for a module that no runtime can serve, which every step then leaves alone.
std::unique_ptr<Plan> openPlan(Module &M) {
  auto P = std::make_unique<Plan>(M);
  const bool IsBare = P->Rules.settings().bare;
  const std::string Reason = IsBare ? whyNotBare(M) : whyUnsupported(M);
  if (Reason.empty())
    return P;
  if (IsBare)
    reportError(M, "runtime=bare cannot work here: " + Reason);
  const auto First = find_if(M, [](const Function &F) { return !F.isDeclaration(); });
  if (First != M.end() && (!P->Rules.all().empty() || declaresApi(M, Phase::Source)))
    remarkMissed(First->front(), nullptr, [&] { return "this file is not counted: " + Reason; });
  dropAddedDebugInfo(M);
  return nullptr;
}

bool markSource(Module &M, Plan &P, const TargetLibraryInfo &Library) {
  checkLocations(M, P.Rules);
  bool Marked = false;
  takeInventory(M, P, Library, [&] { Marked = markModule(M, P, Phase::Source, Library); });
  markCallers(M, P, Library);
  if (P.Rules.settings().bare)
    refuseCallsWhenBare(M, P);
  if (P.HindersOptimizer)
    allowProfileMismatch();
  const bool Reduced = !hasLaterRules(P.Rules) && dropAddedDebugInfo(M);
  return dropUnusedLocations(M, P) || Reduced || Marked || CallPaths(M).exist();
}

bool deriveEarly(Module &M, Plan &P, const TargetLibraryInfo &Library) {
  Barriers Stops(Library);
  bool Changed = false;
  for (Function &F : M)
    Changed |= P.descriptorCount() != 0 && mayOptimize(F, P) && deriveCounts(F, P, Stops);
  return Changed;
}

bool optimize(Function &F, Plan &P, Barriers &Stops) {
  if (P.descriptorCount() == 0 || !mayOptimize(F, P) || !P.Optimized.insert(&F).second)
    return false;
  const bool Derived = deriveCounts(F, P, Stops);
  return promoteCounts(F, P, Stops) || Derived;
}

bool markAgain(Module &M, Plan &P, Phase When, const TargetLibraryInfo &Library) {
  const bool Changed = markModule(M, P, When, Library);
  if (Changed)
    P.Optimized.clear();
  return Changed;
}

bool markLate(Module &M, Plan &P, const TargetLibraryInfo &Library) {
  return markAgain(M, P, Phase::Late, Library);
}

bool finish(Module &M, Plan &P, const TargetLibraryInfo &Library) {
  const bool Renamed = undoSanitizerRenaming(M);
  const bool Marked = markAgain(M, P, Phase::Foreign, Library);
  resolveBodies(M, P);
  Barriers Stops(Library);
  for (Function &F : M) {
    addVersions(F, P, Stops);
    optimize(F, P, Stops);
  }
  const bool Reduced = dropAddedDebugInfo(M);
  const bool Weakened = weakenUnusedPureCalls(M);
  const bool HadPaths = CallPaths(M).exist();
  const std::vector<Function *> Describing = describeCalls(M, P);
  const bool Lowered = lowerModule(M, P);
  bracketDescribedCalls(M, Describing);
  return Lowered || Marked || Renamed || Reduced || Weakened || HadPaths;
}

/// Runs steps on the module's plan. Without a plan, as in a linker's pipeline, it does nothing.
class TallyPass : public PassInfoMixin<TallyPass> {
public:
  TallyPass(std::initializer_list<Step> Steps) : Steps(Steps) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    std::unique_ptr<Plan> &Open = Analyses.getResult<PlanAnalysis>(M).Open;
    bool Changed = false;
    if (Steps.front() == markSource) {
      Changed = restoreBuiltins(M);
      Open = openPlan(M);
    }
    if (!Open)
      return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();

    const TargetLibraryInfoImpl Target{Triple(M.getTargetTriple())};
    for (const Step Next : Steps)
      Changed |= Next(M, *Open, TargetLibraryInfo(Target));
    if (Steps.back() == finish)
      Open.reset();
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }

  static bool isRequired() { return true; }

private:
  SmallVector<Step, 3> Steps;
};

class TallyOptimizePass : public PassInfoMixin<TallyOptimizePass> {
public:
  /// Each run sets the flag to whether probes may keep the function's loop pragmas from applying.
  explicit TallyOptimizePass(std::shared_ptr<bool> Hindered) : Hindered(std::move(Hindered)) {}

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    const auto *Shared =
        Analyses.getResult<ModuleAnalysisManagerFunctionProxy>(F).getCachedResult<PlanAnalysis>(
            *F.getParent());
    if (!Shared || !Shared->Open)
      return PreservedAnalyses::all();
    *Hindered = Shared->Open->HindersOptimizer && mayHinderLoops(F);
    Barriers Stops(Analyses.getResult<TargetLibraryAnalysis>(F));
    Plan &P = *Shared->Open;
    // A `late` rule must not find a site in each version.
    const bool Versioned = P.descriptorCount() != 0 && mayOptimize(F, P) &&
                           none_of(P.Rules.all(), std::mem_fn(&tally_rule::late)) &&
                           addVersions(F, P, Stops);
    if (Versioned)
      simplify(F, Analyses);
    return optimize(F, P, Stops) || Versioned ? PreservedAnalyses::none()
                                              : PreservedAnalyses::all();
  }

private:
  /// Does for the plain version what its probes had kept LLVM from doing.
  static void simplify(Function &F, FunctionAnalysisManager &Analyses) {
    Analyses.invalidate(F, PreservedAnalyses::none());
    FunctionPassManager Passes;
    Passes.addPass(SimplifyCFGPass());
    Passes.addPass(TailCallElimPass());
    Passes.run(F, Analyses);
  }

  std::shared_ptr<bool> Hindered;
};

/// The callbacks' parameters after the first differ between LLVM versions.
auto adding(Step Next) {
  return [Next](ModulePassManager &Passes, auto...) { Passes.addPass(TallyPass{Next}); };
}

void registerCallbacks(PassBuilder &Builder) {
  Builder.registerAnalysisRegistrationCallback([](ModuleAnalysisManager &Analyses) {
    Analyses.registerPass([] { return PlanAnalysis(); });
  });
  Builder.registerPipelineParsingCallback([](StringRef Name, ModulePassManager &Passes, auto) {
    if (Name == "tally")
      Passes.addPass(TallyPass{markSource, markLate, finish});
    return Name == "tally";
  });

  Builder.registerPipelineStartEPCallback([&Builder](ModulePassManager &Passes, auto...) {
    Passes.addPass(TallyPass{markSource});
    // By now every plugin has registered, so this comes last whichever was loaded first.
    Builder.registerOptimizerLastEPCallback(adding(finish));
  });
  Builder.registerPipelineEarlySimplificationEPCallback(adding(deriveEarly));
  auto Hindered = std::make_shared<bool>();
  Builder.registerVectorizerStartEPCallback([Hindered](FunctionPassManager &Passes, auto...) {
    Passes.addPass(TallyOptimizePass(Hindered));
  });
  // The pass behind -Wpass-failed runs on each function after the loop passes that follow ours.
  if (PassInstrumentationCallbacks *Hooks = Builder.getPassInstrumentationCallbacks())
    Hooks->registerShouldRunOptionalPassCallback([Hindered](StringRef Pass, const auto &) {
      return Pass != "WarnMissedTransformationsPass" || !std::exchange(*Hindered, false);
    });
  // This one comes before the sanitizers, whose code is not the program's.
  Builder.registerOptimizerLastEPCallback(adding(markLate));
}

} // namespace
} // namespace tally

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  tally::takeFlagsFromEnvironment();
  llvm::PassPluginLibraryInfo Info{};
  Info.APIVersion = LLVM_PLUGIN_API_VERSION;
  Info.PluginName = "tally";
  Info.PluginVersion = TALLY_VERSION;
  Info.RegisterPassBuilderCallbacks = tally::registerCallbacks;
  return Info;
}
