#include "mark/Values.h"

#include "plan/Marker.h"
#include "select/Api.h"
#include "select/Elapsed.h"

namespace tally {

Value *ValueEmitter::widen(Value *Narrow, bool Unsigned) {
  Type *Int64 = Builder.getInt64Ty();
  // The program may pass an undefined value harmlessly; a probe must not branch on one.
  if (!isa<ConstantInt>(Narrow))
    Narrow = Builder.CreateFreeze(Narrow);
  if (!Narrow->getType()->isIntegerTy())
    return Builder.CreateBitOrPointerCast(Narrow, Int64);
  return Builder.CreateIntCast(Narrow, Int64, !Unsigned && !Narrow->getType()->isIntegerTy(1));
}

Value *ValueEmitter::emitBinary(tally_expr_kind Kind, Value *Left, Value *Right) {
  switch (Kind) {
  case TALLY_EXPR_MIN:
    return Builder.CreateBinaryIntrinsic(Intrinsic::smin, Left, Right);
  case TALLY_EXPR_MAX:
    return Builder.CreateBinaryIntrinsic(Intrinsic::smax, Left, Right);
  case TALLY_EXPR_ADD:
    return Builder.CreateAdd(Left, Right);
  case TALLY_EXPR_SUBTRACT:
    return Builder.CreateSub(Left, Right);
  case TALLY_EXPR_MULTIPLY:
    return Builder.CreateMul(Left, Right);
  case TALLY_EXPR_BIT_AND:
    return Builder.CreateAnd(Left, Right);
  case TALLY_EXPR_EQUAL:
    return Builder.CreateICmpEQ(Left, Right);
  case TALLY_EXPR_NOT_EQUAL:
    return Builder.CreateICmpNE(Left, Right);
  case TALLY_EXPR_LESS:
    return Builder.CreateICmpSLT(Left, Right);
  case TALLY_EXPR_LESS_EQUAL:
    return Builder.CreateICmpSLE(Left, Right);
  case TALLY_EXPR_GREATER:
    return Builder.CreateICmpSGT(Left, Right);
  case TALLY_EXPR_GREATER_EQUAL:
    return Builder.CreateICmpSGE(Left, Right);
  case TALLY_EXPR_AND:
  case TALLY_EXPR_OR:
    Left = Builder.CreateIsNotNull(Left);
    Right = Builder.CreateIsNotNull(Right);
    return Kind == TALLY_EXPR_AND ? Builder.CreateAnd(Left, Right) : Builder.CreateOr(Left, Right);
  default:
    llvm_unreachable("not a binary operator");
  }
}

/// A reference is read when the call is made or the function is entered. Later it may dangle.
Value *ValueEmitter::loadReferent(const Operand &Leaf, const Probe &Wanted) {
  const IRBuilderBase::InsertPointGuard Resume(Builder);
  if (Chosen.At.Point != TALLY_POINT_CALL)
    Builder.SetInsertPoint(startOf(Builder.GetInsertBlock()->getParent()->getEntryBlock()));
  else if (Wanted.When == Probe::OnReturn)
    Builder.SetInsertPoint(Chosen.At.At);
  Value *Address = Builder.CreatePointerCast(Leaf.Source, pointerTo(Leaf.Referent));
  return Builder.CreateAlignedLoad(Leaf.Referent, Address, Align(1));
}

Value *ValueEmitter::emit(const tally_expr &Tree, const Probe &Wanted, bool Unsigned) {
  if (Tree.kind == TALLY_EXPR_CONSTANT)
    return Builder.getInt64(Tree.number);
  if (Wanted.Timed && isElapsed(Tree))
    return Elapsed;
  if (!Tree.left) {
    const Operand Leaf = Chosen.Bound.lookup(&Tree);
    Value *Given = Leaf.Referent ? loadReferent(Leaf, Wanted) : Leaf.Source;
    return widen(Given ? Given : Local, Unsigned || Leaf.Unsigned);
  }
  Value *Left = emit(*Tree.left, Wanted, Unsigned || Tree.kind == TALLY_EXPR_UNSIGNED);
  Value *Result = Left;
  if (Tree.right)
    Result = emitBinary(Tree.kind, Left, emit(*Tree.right, Wanted, Unsigned));
  else if (Tree.kind == TALLY_EXPR_NEGATE)
    Result = Builder.CreateNeg(Left);
  else if (Tree.kind == TALLY_EXPR_NOT)
    Result = Builder.CreateIsNull(Left);
  return Builder.CreateZExt(Result, Builder.getInt64Ty());
}

Value *ValueEmitter::operand(const Probe &Wanted) {
  if (Wanted.Tree)
    return emit(*Wanted.Tree, Wanted);
  if (Wanted.TakesMarkValue)
    return widen(cast<CallBase>(Chosen.At.At)->getArgOperand(Chosen.At.Api->ValueIndex), false);
  return Builder.getInt64(Wanted.Constant);
}

Value *ValueEmitter::key(const Probe &Wanted) {
  if (Wanted.Desc.Key == TALLY_KEY_TARGET)
    return widen(cast<CallBase>(Chosen.At.At)->getCalledOperand(), true);
  return Wanted.Key ? emit(*Wanted.Key, Wanted) : nullptr;
}

Value *ValueEmitter::condition(const Probe &Wanted) {
  return Wanted.Condition ? Builder.CreateIsNotNull(emit(*Wanted.Condition, Wanted)) : nullptr;
}

} // namespace tally
