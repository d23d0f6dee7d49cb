// Places Tally's steps in LLVM's pipelines:
//
//   pipeline start          select sites in the front end's IR, and mark them
//   after first clean-up    derive counts, so that fewer markers stand in the optimiser's way
//   before the vectoriser   derive again, now that calls are inlined, and promote out of loops
//   optimiser's end         mark `late` sites
//   after all other passes  take in other passes' probes, and lower
//
// `-passes=tally` does it all at once. Whatever runs later, at link time too, sees only plain code.
#include "lower/Lower.h"
#include "mark/Locations.h"
#include "mark/Mark.h"
#include "optimize/Optimize.h"

#include "llvm/Passes/PassBuilder.h"

namespace tally {
namespace {

/// Returns whether the module changed.
using Step = bool (*)(Module &, Plan &, const TargetLibraryInfo &);

bool markSource(Module &M, Plan &P, const TargetLibraryInfo &Library) {
  checkLocations(M, P.Rules);
  const bool Marked = markModule(M, P, Phase::Source, Library);
  return dropUnusedLocations(M, P.Rules) || Marked;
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
  const bool Marked = markAgain(M, P, Phase::Foreign, Library);
  resolveBodies(M, P);
  Barriers Stops(Library);
  for (Function &F : M)
    optimize(F, P, Stops);
  return lowerModule(M, P) || Marked;
}

/// Runs steps on the module's plan. Without a plan, as in a linker's pipeline, it does nothing.
class TallyPass : public PassInfoMixin<TallyPass> {
public:
  TallyPass(std::initializer_list<Step> Steps) : Steps(Steps) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    std::unique_ptr<Plan> &Open = Analyses.getResult<PlanAnalysis>(M).Open;
    if (Steps.front() == markSource)
      Open = std::make_unique<Plan>(M);
    if (!Open)
      return PreservedAnalyses::all();

    const TargetLibraryInfoImpl Target{Triple(M.getTargetTriple())};
    bool Changed = false;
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
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    const auto *Shared =
        Analyses.getResult<ModuleAnalysisManagerFunctionProxy>(F).getCachedResult<PlanAnalysis>(
            *F.getParent());
    if (!Shared || !Shared->Open)
      return PreservedAnalyses::all();
    Barriers Stops(Analyses.getResult<TargetLibraryAnalysis>(F));
    return optimize(F, *Shared->Open, Stops) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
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
  Builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &Passes, auto...) { Passes.addPass(TallyOptimizePass()); });
  // This one comes before the sanitizers, whose code is not the program's.
  Builder.registerOptimizerLastEPCallback(adding(markLate));
}

} // namespace
} // namespace tally

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  llvm::PassPluginLibraryInfo Info{};
  Info.APIVersion = LLVM_PLUGIN_API_VERSION;
  Info.PluginName = "tally";
  Info.PluginVersion = TALLY_VERSION;
  Info.RegisterPassBuilderCallbacks = tally::registerCallbacks;
  return Info;
}
