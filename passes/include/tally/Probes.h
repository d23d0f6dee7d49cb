// For authors of other LLVM passes: count how often a transformation fired, and how often the code
// that it changed ran. Include this header and link nothing. The program links Tally's runtime.
//
// Tally's plugin, loaded before or after yours, turns the probes into inline code and applies rules
// to them as to any `mark:`. Without it they stay calls of the runtime, and still count.
#ifndef TALLY_PROBES_H
#define TALLY_PROBES_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace tally {

/// How cheap a probe is. `set fidelity=M` drops those rated below M.
enum Fidelity : int32_t {
  Exorbitant = -20,
  VeryExpensive = -10,
  Unrated = 0,
  Expensive = 0,
  Moderate = 10,
  Cheap = 20,
  Free = 30,
};

namespace detail {

/// Calls a function of the runtime whose first argument is a name.
inline llvm::CallInst *call(llvm::IRBuilder<> &Builder, llvm::StringRef Callee,
                            const llvm::Twine &Name, llvm::ArrayRef<llvm::Value *> Rest) {
  llvm::GlobalVariable *Text = Builder.CreateGlobalString(Name.str(), "tally.name");
  llvm::SmallVector<llvm::Value *, 5> Arguments{
      Builder.CreateConstInBoundsGEP2_32(Text->getValueType(), Text, 0, 0)};
  Arguments.append(Rest.begin(), Rest.end());
  llvm::SmallVector<llvm::Type *, 5> Types;
  for (const llvm::Value *Argument : Arguments)
    Types.push_back(Argument->getType());

  const llvm::FunctionCallee Declared = Builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      Callee, llvm::FunctionType::get(Builder.getVoidTy(), Types, /*isVarArg=*/false));
  llvm::CallInst *Call = Builder.CreateCall(Declared, Arguments);
  Call->setDoesNotThrow();
  // Merged with another, its name would no longer be a constant.
  Call->addFnAttr(llvm::Attribute::NoMerge);
  return Call;
}

/// Counts from 1 for each function and name. The count is kept in an attribute of the function.
inline unsigned nextOrdinal(llvm::Function &F, const llvm::Twine &Name) {
  const std::string Key = ("tally-probes:" + Name).str();
  unsigned Last = 0;
  F.getFnAttribute(Key).getValueAsString().getAsInteger(10, Last);
  F.addFnAttr(Key, std::to_string(Last + 1));
  return Last + 1;
}

/// Site counts are calls in a constructor, where no optimisation copies or removes them. Calls
/// with the same `Identity`, from any file, count once. Without one, each call counts.
inline void addSites(llvm::Module &M, const llvm::Twine &Name, int64_t Sites, int32_t Rating,
                     bool IsHistogram, std::string Identity = "") {
  llvm::IRBuilder<> Builder(M.getContext());
  llvm::Function *Holder = M.getFunction("__tally.sites");
  if (!Holder) {
    Holder = llvm::Function::Create(llvm::FunctionType::get(Builder.getVoidTy(), false),
                                    llvm::GlobalValue::InternalLinkage, "__tally.sites", M);
    Holder->addFnAttr(llvm::Attribute::NoProfile);
    Builder.SetInsertPoint(llvm::BasicBlock::Create(M.getContext(), "", Holder));
    Builder.CreateRetVoid();
    llvm::appendToGlobalCtors(M, Holder, /*Priority=*/101);
  }

  llvm::Instruction *End = Holder->back().getTerminator();
  if (Identity.empty())
    Identity = M.getSourceFileName() + ":" + std::to_string(nextOrdinal(*Holder, ""));
  Builder.SetInsertPoint(End);
  call(Builder, "__tally_foreign_sites", Name,
       {Builder.getInt64(Sites), Builder.getInt32(Rating),
        Builder.getInt64(llvm::xxHash64(Identity)), Builder.getInt32(IsHistogram)});
}

inline void insertProbe(llvm::Instruction *Before, const llvm::Twine &Name, llvm::Value *Operand,
                        int32_t Rating, bool IsHistogram) {
  llvm::IRBuilder<> Builder(Before);
  if (llvm::isa<llvm::PHINode>(Before) || Before->isEHPad())
    Builder.SetInsertPoint(&*Before->getParent()->getFirstInsertionPt());
  llvm::Type *Given = Operand->getType();
  Operand = Given->isPointerTy()
                ? Builder.CreatePtrToInt(Operand, Builder.getInt64Ty())
                : Builder.CreateIntCast(Operand, Builder.getInt64Ty(), !Given->isIntegerTy(1));
  llvm::CallInst *Probe =
      call(Builder, IsHistogram ? "__tally_foreign_hist" : "__tally_foreign_count", Name,
           {Operand, Builder.getInt32(Rating)});

  // The function and the ordinal identify the site in every copy that inlining makes of it.
  llvm::Function &F = *Before->getFunction();
  const std::string Ordinal = std::to_string(nextOrdinal(F, Name));
  Probe->addFnAttr(llvm::Attribute::get(F.getContext(), "tally-function", F.getName()));
  Probe->addFnAttr(llvm::Attribute::get(F.getContext(), "tally-ordinal", Ordinal));
  const std::string File = F.hasLocalLinkage() ? F.getParent()->getSourceFileName() : "";
  addSites(*F.getParent(), Name, 1, Rating, IsHistogram,
           (File + ":" + F.getName() + ":" + Ordinal).str());
}

} // namespace detail

/// Adds `Delta` to a counter each time control reaches `Before`, and 1 to its site count now.
/// `Delta` is a pointer or an integer, which is sign-extended unless it is an i1.
inline void insertCounter(llvm::Instruction *Before, const llvm::Twine &Name, llvm::Value *Delta,
                          int32_t Rating = Unrated) {
  detail::insertProbe(Before, Name, Delta, Rating, /*IsHistogram=*/false);
}

inline void insertCounter(llvm::Instruction *Before, const llvm::Twine &Name, int64_t Delta = 1,
                          int32_t Rating = Unrated) {
  insertCounter(Before, Name, llvm::IRBuilder<>(Before).getInt64(Delta), Rating);
}

/// The same for one sample of a histogram.
inline void insertHistogram(llvm::Instruction *Before, const llvm::Twine &Name, llvm::Value *Sample,
                            int32_t Rating = Unrated) {
  detail::insertProbe(Before, Name, Sample, Rating, /*IsHistogram=*/true);
}

/// Adds to a counter's site count alone. The program runs no code for it.
inline void bumpStatic(llvm::Module &M, const llvm::Twine &Name, uint32_t Sites = 1,
                       int32_t Rating = Free) {
  detail::addSites(M, Name, Sites, Rating, /*IsHistogram=*/false);
}

} // namespace tally

#endif
