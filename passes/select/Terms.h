// The parts of an expression with their source types, and what C lets one do with each.
#ifndef TALLY_SELECT_TERMS_H
#define TALLY_SELECT_TERMS_H

#include "select/Computation.h"
#include "select/Mistakes.h"
#include "select/Variables.h"

namespace tally {

struct Term {
  Code How;
  const DIType *Declared = nullptr; ///< Null if the source's type is unknown.
  bool Unsigned = false;
  bool InMemory = false;               ///< How gives its address, and not its value.
  Type *Stored = nullptr;              ///< For one in memory that only has a type in the IR.
  const DIDerivedType *Bits = nullptr; ///< For a bit-field.

  bool isText() const { return !How->Result; }
};

/// Builds the terms of one expression. After a mistake it goes on with the constant 0, so that
/// callers need not check each step.
class TermBuilder {
public:
  TermBuilder(Variables &Known, const tally_rule &Rule) : Known(Known), M(Known.M), Rule(Rule) {}

  /// `Syntax` is where a term is written, for messages.
  Term fail(Mistake::Kind Kind, const tally_expr &Syntax, const Twine &Message);
  Term failType(const Term &Wrong, const tally_expr &Syntax, const Twine &Advice);
  std::string quoted(const tally_expr &Syntax) const;

  static Code step(Computation::Step Does, Type *Result, ArrayRef<Code> Inputs,
                   function_ref<void(Computation &)> Complete = nullptr);
  static Code given(Value *Source, Type *Result = nullptr);
  Code integer(int64_t Number) const;
  Type *int64() const { return Type::getInt64Ty(M.getContext()); }
  Type *address() const { return pointerTo(Type::getInt8Ty(M.getContext())); }
  Code arithmetic(tally_expr_kind Kind, ArrayRef<Code> Inputs, bool Unsigned = false) const;
  static Code convert(const Code &From, Type *To, bool Unsigned);

  static Term value(Code How, const DIType *Declared);
  Term object(const Code &Address, const DIType *Declared) const;
  Term global(const Global &Named);
  /// What a reference refers to. Any other term stays as it is.
  Term referent(const Term &Reference, const tally_expr &Syntax);

  /// Reads a number or a pointer that is in memory.
  Term load(const Term &Scalar, const tally_expr &Syntax);
  /// The same, and widens an integer or a pointer to 64 bits.
  Term number(const Term &Scalar, const tally_expr &Syntax, bool ZeroExtend);

  /// In each of these, `Syntax` is the whole operation.
  Term field(Term Object, const tally_expr &Syntax);
  Term element(const Term &Array, const Code &Index, const tally_expr &Syntax);
  Term text(Term String, Code Limit, const tally_expr &Syntax);

  std::optional<Mistake> First;

private:
  Term pointee(const Term &Pointer, const tally_expr &Syntax);
  Term follow(Term Object, const FieldPath &Path);
  std::optional<Term> libraryString(const Term &Object, Code &Limit, const tally_expr &Syntax);
  Code offset(const Code &Address, const Code &Bytes) const;

  Variables &Known;
  Module &M;
  const tally_rule &Rule;
};

} // namespace tally

#endif
