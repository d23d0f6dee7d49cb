// A small optimisation pass that measures itself: it turns unsigned remainders by a power of two
// into masks, and counts how often it fired, why it did not, and how often the new code ran.
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#if __has_include("llvm/Plugins/PassPlugin.h")
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

#include <tally/Probes.h>

using namespace llvm;

namespace {

struct StrengthReduce : PassInfoMixin<StrengthReduce> {
  static bool isRequired() { return true; }

  static void reduce(Instruction &Remainder) {
    Value *Divisor = Remainder.getOperand(1);
    auto *Known = dyn_cast<ConstantInt>(Divisor);
    if (!Known) {
      // Which divisors would a guess at run time have to catch?
      tally::insertHistogram(&Remainder, "reduce/divisors", Divisor, tally::Expensive);
      return;
    }
    if (!Known->getValue().isPowerOf2()) {
      tally::bumpStatic(*Remainder.getModule(), "reduce/declined");
      return;
    }
    tally::insertCounter(&Remainder, "reduce/masked", 1, tally::Cheap);
    Remainder.replaceAllUsesWith(
        IRBuilder<>(&Remainder).CreateAnd(Remainder.getOperand(0), Known->getValue() - 1));
    Remainder.eraseFromParent();
  }

  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    SmallVector<Instruction *> Remainders;
    for (Function &F : M)
      for (Instruction &I : instructions(F))
        if (I.getOpcode() == Instruction::URem)
          Remainders.push_back(&I);
    for (Instruction *Remainder : Remainders)
      reduce(*Remainder);
    return Remainders.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
  }
};

void registerCallbacks(PassBuilder &Builder) {
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, auto...) { Passes.addPass(StrengthReduce()); });
  Builder.registerPipelineParsingCallback([](StringRef Name, ModulePassManager &Passes, auto) {
    if (Name == "strength-reduce")
      Passes.addPass(StrengthReduce());
    return Name == "strength-reduce";
  });
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  PassPluginLibraryInfo Info{};
  Info.APIVersion = LLVM_PLUGIN_API_VERSION;
  Info.PluginName = "strength-reduce";
  Info.PluginVersion = "1";
  Info.RegisterPassBuilderCallbacks = registerCallbacks;
  return Info;
}
