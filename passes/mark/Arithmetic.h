// The operators of rules as instructions. None of them can trap, or give poison.
#ifndef TALLY_MARK_ARITHMETIC_H
#define TALLY_MARK_ARITHMETIC_H

#include "Compat.h"
#include "plan/Shared.h"

#include "llvm/IR/IRBuilder.h"

namespace tally {

/// Between integers, pointers and floating types. `Unsigned` describes an integer `From`.
Value *emitConversion(IRBuilderBase &Builder, Value *From, Type *To, bool Unsigned);

/// An i1: whether a number is not 0.
Value *emitTruth(IRBuilderBase &Builder, Value *Number);

/// The operands are both i64, or of one floating type. A test gives an i1.
Value *emitBinary(IRBuilderBase &Builder, tally_expr_kind Kind, Value *Left, Value *Right,
                  bool Unsigned);

} // namespace tally

#endif
