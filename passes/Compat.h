// Every conditional on LLVM's version.
#ifndef TALLY_COMPAT_H
#define TALLY_COMPAT_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

#if LLVM_VERSION_MAJOR >= 17
#include "llvm/TargetParser/Triple.h"
#else
#include "llvm/ADT/Triple.h"
#endif

namespace tally {

using namespace llvm;

inline bool startsWith(StringRef Text, StringRef Prefix) { return Text.consume_front(Prefix); }
inline bool endsWith(StringRef Text, StringRef Suffix) { return Text.consume_back(Suffix); }

inline PointerType *pointerTo(Type *Pointee, unsigned AddressSpace = 0) {
#if LLVM_VERSION_MAJOR >= 17
  return PointerType::get(Pointee->getContext(), AddressSpace);
#else
  return PointerType::get(Pointee, AddressSpace);
#endif
}

inline void setOnlyTouchesHiddenMemory(Function &F) {
#if LLVM_VERSION_MAJOR >= 16
  F.setOnlyAccessesInaccessibleMemory();
#else
  F.addFnAttr(Attribute::InaccessibleMemOnly);
#endif
}

/// The attributes that let LLVM merge, move or drop a call.
inline ArrayRef<Attribute::AttrKind> purityAttributes() {
  static constexpr Attribute::AttrKind Kinds[] = {
#if LLVM_VERSION_MAJOR >= 16
      Attribute::Memory,
#else
      Attribute::ReadNone,
      Attribute::ReadOnly,
      Attribute::WriteOnly,
      Attribute::ArgMemOnly,
      Attribute::InaccessibleMemOnly,
      Attribute::InaccessibleMemOrArgMemOnly,
#endif
      Attribute::Speculatable};
  return Kinds;
}

inline Value *stackPointer(IRBuilderBase &Builder) {
#if LLVM_VERSION_MAJOR >= 18
  return Builder.CreateStackSave();
#else
  return Builder.CreateIntrinsic(Intrinsic::stacksave, {}, {});
#endif
}

/// Computes an expression before an instruction. Null if that could trap.
inline Value *expandIfSafe(ScalarEvolution &Evolution, const SCEV *Expression,
                           Instruction *Before) {
#if LLVM_VERSION_MAJOR >= 22
  SCEVExpander Expander(Evolution, "tally", /*PreserveLCSSA=*/false);
#else
  SCEVExpander Expander(Evolution, Before->getModule()->getDataLayout(), "tally",
                        /*PreserveLCSSA=*/false);
#endif
#if LLVM_VERSION_MAJOR >= 15
  const bool IsSafe = Expander.isSafeToExpandAt(Expression, Before);
#else
  const bool IsSafe = isSafeToExpandAt(Expression, Before, Evolution);
#endif
  return IsSafe ? Expander.expandCodeFor(Expression, Expression->getType(), Before) : nullptr;
}

/// Visits each source variable with its value or, for one in memory, its address, and with the
/// expression that leads from that to the variable.
inline void forEachVariable(Function &F,
                            function_ref<void(DILocalVariable &, Value *, DIExpression &)> Visit) {
  for (Instruction &I : instructions(F)) {
#if LLVM_VERSION_MAJOR >= 19
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      if (Record.getNumVariableLocationOps() == 1)
        Visit(*Record.getVariable(),
              Record.isDbgAssign() ? Record.getAddress() : Record.getVariableLocationOp(0),
              Record.isDbgAssign() ? *Record.getAddressExpression() : *Record.getExpression());
#endif
#if LLVM_VERSION_MAJOR >= 16
    if (auto *Assignment = dyn_cast<DbgAssignIntrinsic>(&I)) {
      Visit(*Assignment->getVariable(), Assignment->getAddress(),
            *Assignment->getAddressExpression());
      continue;
    }
#endif
    if (auto *Variable = dyn_cast<DbgVariableIntrinsic>(&I))
      if (Variable->getNumVariableLocationOps() == 1)
        Visit(*Variable->getVariable(), Variable->getVariableLocationOp(0),
              *Variable->getExpression());
  }
}

} // namespace tally

#endif
