#include "mark/Arithmetic.h"

namespace tally {
namespace {

/// Dividing by 0 gives 0, and the one quotient that overflows wraps.
Value *emitDivision(IRBuilderBase &Builder, bool Remainder, Value *Left, Value *Right,
                    bool Unsigned) {
  Value *Zero = Builder.getInt64(0), *ByZero = Builder.CreateIsNull(Right);
  Value *Negates =
      Unsigned ? Builder.getFalse() : Builder.CreateICmpEQ(Right, Builder.getInt64(-1));
  Value *Safe = Builder.CreateSelect(Builder.CreateOr(ByZero, Negates), Builder.getInt64(1), Right);
  if (Remainder)
    return Unsigned ? Builder.CreateURem(Left, Safe) : Builder.CreateSRem(Left, Safe);
  Value *Quotient = Unsigned ? Builder.CreateUDiv(Left, Safe) : Builder.CreateSDiv(Left, Safe);
  return Builder.CreateSelect(ByZero, Zero,
                              Builder.CreateSelect(Negates, Builder.CreateNeg(Left), Quotient));
}

/// A count outside 0 to 63 shifts every bit out.
Value *emitShift(IRBuilderBase &Builder, bool Leftwards, Value *Bits, Value *Count, bool Unsigned) {
  Value *Most = Builder.getInt64(63), *Fits = Builder.CreateICmpULE(Count, Most);
  Count = Builder.CreateSelect(Fits, Count, Most);
  if (!Leftwards && !Unsigned)
    return Builder.CreateAShr(Bits, Count);
  return Builder.CreateSelect(
      Fits, Leftwards ? Builder.CreateShl(Bits, Count) : Builder.CreateLShr(Bits, Count),
      Builder.getInt64(0));
}

Value *emitComparison(IRBuilderBase &Builder, tally_expr_kind Kind, Value *Left, Value *Right) {
  // In the order of tally_expr_kind.
  static constexpr std::pair<CmpInst::Predicate, CmpInst::Predicate> Predicates[] = {
      {CmpInst::ICMP_EQ, CmpInst::FCMP_OEQ},  {CmpInst::ICMP_NE, CmpInst::FCMP_UNE},
      {CmpInst::ICMP_SLT, CmpInst::FCMP_OLT}, {CmpInst::ICMP_SLE, CmpInst::FCMP_OLE},
      {CmpInst::ICMP_SGT, CmpInst::FCMP_OGT}, {CmpInst::ICMP_SGE, CmpInst::FCMP_OGE}};
  const auto [OfIntegers, OfReals] = Predicates[Kind - TALLY_EXPR_EQUAL];
  return Builder.CreateCmp(Left->getType()->isIntegerTy() ? OfIntegers : OfReals, Left, Right);
}

Value *emitReal(IRBuilderBase &Builder, tally_expr_kind Kind, Value *Left, Value *Right) {
  switch (Kind) {
  case TALLY_EXPR_MIN:
    return Builder.CreateSelect(Builder.CreateFCmpOLT(Right, Left), Right, Left);
  case TALLY_EXPR_MAX:
    return Builder.CreateSelect(Builder.CreateFCmpOGT(Right, Left), Right, Left);
  case TALLY_EXPR_ADD:
    return Builder.CreateFAdd(Left, Right);
  case TALLY_EXPR_SUBTRACT:
    return Builder.CreateFSub(Left, Right);
  case TALLY_EXPR_MULTIPLY:
    return Builder.CreateFMul(Left, Right);
  case TALLY_EXPR_DIVIDE: {
    Value *Divides = emitTruth(Builder, Right);
    return Builder.CreateFDiv(
        Builder.CreateSelect(Divides, Left, ConstantFP::get(Left->getType(), 0)),
        Builder.CreateSelect(Divides, Right, ConstantFP::get(Left->getType(), 1)));
  }
  default:
    llvm_unreachable("not an operator of floating types");
  }
}

} // namespace

Value *emitConversion(IRBuilderBase &Builder, Value *From, Type *To, bool Unsigned) {
  Type *Given = From->getType();
  if (Given->isFloatingPointTy())
    return To->isIntegerTy() ? Builder.CreateIntrinsic(Intrinsic::fptosi_sat, {To, Given}, From)
                             : Builder.CreateFPCast(From, To);
  if (To->isFloatingPointTy())
    return Unsigned ? Builder.CreateUIToFP(From, To) : Builder.CreateSIToFP(From, To);
  if (Given->isPointerTy())
    return Builder.CreatePointerCast(From, To);
  return To->isPointerTy() ? Builder.CreateIntToPtr(From, To)
                           : Builder.CreateIntCast(From, To, !Unsigned);
}

Value *emitTruth(IRBuilderBase &Builder, Value *Number) {
  return emitComparison(Builder, TALLY_EXPR_NOT_EQUAL, Number,
                        Constant::getNullValue(Number->getType()));
}

Value *emitBinary(IRBuilderBase &Builder, tally_expr_kind Kind, Value *Left, Value *Right,
                  bool Unsigned) {
  if (Kind >= TALLY_EXPR_EQUAL && Kind <= TALLY_EXPR_GREATER_EQUAL)
    return emitComparison(Builder, Kind, Left, Right);
  if (Left->getType()->isFloatingPointTy())
    return emitReal(Builder, Kind, Left, Right);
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
  case TALLY_EXPR_DIVIDE:
  case TALLY_EXPR_REMAINDER:
    return emitDivision(Builder, Kind == TALLY_EXPR_REMAINDER, Left, Right, Unsigned);
  case TALLY_EXPR_SHIFT_LEFT:
  case TALLY_EXPR_SHIFT_RIGHT:
    return emitShift(Builder, Kind == TALLY_EXPR_SHIFT_LEFT, Left, Right, Unsigned);
  case TALLY_EXPR_BIT_AND:
    return Builder.CreateAnd(Left, Right);
  case TALLY_EXPR_BIT_OR:
    return Builder.CreateOr(Left, Right);
  case TALLY_EXPR_BIT_XOR:
    return Builder.CreateXor(Left, Right);
  default:
    llvm_unreachable("not a binary operator");
  }
}

} // namespace tally
