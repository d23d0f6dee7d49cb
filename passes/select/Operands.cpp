#include "select/Operands.h"

#include "select/Elapsed.h"
#include "select/Probe.h"
#include "select/Scope.h"
#include "select/ValueTypes.h"

#include "llvm/Support/SaveAndRestore.h"

namespace tally {
namespace {

/// Gives each node of one expression its type.
class Binder {
public:
  Binder(TermBuilder &Terms, SiteScope &Scope, bool Timed)
      : Terms(Terms), Scope(Scope), Timed(Timed) {}

  Term integer(const tally_expr &Tree) { return integral(bind(Tree), Tree); }
  Term number(const tally_expr &Tree) { return Terms.number(bind(Tree), Tree, ZeroExtend); }
  Term integerOrText(const tally_expr &Tree);

private:
  Term bind(const tally_expr &Tree, bool AsObject = false, const DIType *Expected = nullptr);
  Term integral(const Term &Scalar, const tally_expr &Tree);
  Term access(const tally_expr &Tree);
  Term before(const tally_expr &Tree, bool AsObject);
  Term literal(const tally_expr &Tree);
  Term compare(const tally_expr &Tree);
  Term choose(const tally_expr &Tree);
  Term combine(tally_expr_kind Kind, const Term &Left, const Term &Right,
               const Code &Condition = nullptr);

  TermBuilder &Terms;
  SiteScope &Scope;
  bool Timed; ///< `elapsed` is the time, and no variable.
  Reading How;
  bool ZeroExtend = false; ///< Inside unsigned( ).
};

Term Binder::integral(const Term &Scalar, const tally_expr &Tree) {
  const Term Number = Terms.number(Scalar, Tree, ZeroExtend);
  return Number.How->Result->isIntegerTy()
             ? Number
             : Terms.failType(Number, Tree, "; int( ) makes an integer of it");
}

Term Binder::integerOrText(const tally_expr &Tree) {
  const Term Bound = bind(Tree);
  return Bound.isText() ? Bound : integral(Bound, Tree);
}

/// C's usual conversions: an integer goes to the other's floating type, and that to a wider one.
Term Binder::combine(tally_expr_kind Kind, const Term &Left, const Term &Right,
                     const Code &Condition) {
  auto Rank = [](const Term &Side) {
    return Side.How->Result->isIntegerTy() ? 0 : Side.How->Result->getScalarSizeInBits();
  };
  Type *Common = (Rank(Left) < Rank(Right) ? Right : Left).How->Result;
  const bool Shifts = Kind == TALLY_EXPR_SHIFT_LEFT || Kind == TALLY_EXPR_SHIFT_RIGHT;
  const bool Unsigned = ZeroExtend || Left.Unsigned || (Right.Unsigned && !Shifts);
  SmallVector<Code, 3> Inputs{Terms.convert(Left.How, Common, Left.Unsigned),
                              Terms.convert(Right.How, Common, Right.Unsigned)};
  if (Condition)
    Inputs.insert(Inputs.begin(), Condition);
  const bool IsTest = Kind >= TALLY_EXPR_EQUAL && Kind <= TALLY_EXPR_OR;
  return {Terms.arithmetic(Kind, Inputs, Unsigned), nullptr, Unsigned && !IsTest};
}

Term Binder::compare(const tally_expr &Tree) {
  const Term Left = bind(*Tree.left), Right = bind(*Tree.right, false, Left.Declared);
  if (!Left.isText() && !Right.isText())
    return combine(Tree.kind, Terms.number(Left, *Tree.left, ZeroExtend),
                   Terms.number(Right, *Tree.right, ZeroExtend));
  if (!Left.isText() || !Right.isText())
    return Terms.failType(Left.isText() ? Right : Left, Left.isText() ? *Tree.right : *Tree.left,
                          ", but the other side is text: write str(X) or \"text\" on both sides");
  if (Tree.kind != TALLY_EXPR_EQUAL && Tree.kind != TALLY_EXPR_NOT_EQUAL)
    return Terms.number(Left, *Tree.left, false);
  return {Terms.arithmetic(Tree.kind, {Left.How, Right.How})};
}

/// Keeps what the two sides have in common, such as being text, an enum, or a pointer to a struct.
Term Binder::choose(const tally_expr &Tree) {
  const tally_expr &Yes = *Tree.right->left, &No = *Tree.right->right;
  const Code Condition = number(*Tree.left).How;
  const Term First = bind(Yes), Second = bind(No, false, First.Declared);
  if (First.isText() && Second.isText())
    return {Terms.arithmetic(Tree.kind, {Condition, First.How, Second.How})};
  const Term A = Terms.load(First, Yes), B = Terms.load(Second, No);
  if (A.How->Result->isPointerTy() && B.How->Result->isPointerTy())
    return {Terms.arithmetic(Tree.kind, {Condition, Terms.convert(A.How, Terms.address(), true),
                                         Terms.convert(B.How, Terms.address(), true)}),
            typeName(A.Declared) == typeName(B.Declared) ? A.Declared : nullptr};
  Term Chosen = combine(Tree.kind, Terms.number(A, Yes, ZeroExtend),
                        Terms.number(B, No, ZeroExtend), Condition);
  Chosen.Declared = asEnum(A.Declared) == asEnum(B.Declared) ? asEnum(A.Declared) : nullptr;
  return Chosen;
}

Term Binder::access(const tally_expr &Tree) {
  const SaveAndRestore<bool> Outer(ZeroExtend, false);
  const Term Base = bind(*Tree.left, /*AsObject=*/true);
  if (Tree.kind == TALLY_EXPR_FIELD)
    return Terms.field(Base, Tree);
  const Code Second = Tree.right ? integer(*Tree.right).How : nullptr;
  if (Tree.kind == TALLY_EXPR_STR)
    return Terms.text(Base, Second, Tree);
  return Terms.element(Base, Second ? Second : Terms.integer(0), Tree);
}

Term Binder::before(const tally_expr &Tree, bool AsObject) {
  if (How.Before)
    return bind(*Tree.left, AsObject);
  const SaveAndRestore<bool> Outer(How.Before, true);
  Term Then = bind(*Tree.left, AsObject);
  if (!Then.isText())
    Then = Terms.load(Then, *Tree.left);
  Then.How = Terms.step(Computation::Before, Then.How->Result, Then.How);
  return Then;
}

Term Binder::literal(const tally_expr &Tree) {
  const Code Start = Terms.step(Computation::Literal, Terms.address(), {},
                                [&](Computation &Made) { Made.String = Tree.name; });
  return {Terms.step(Computation::Text, nullptr, {Start, Terms.integer(TALLY_MAX_TEXT)})};
}

Term Binder::bind(const tally_expr &Tree, bool AsObject, const DIType *Expected) {
  const bool IsTime = Timed && isElapsed(Tree);
  if (How.Before && (IsTime || Tree.kind == TALLY_EXPR_RET || Tree.kind == TALLY_EXPR_TRIPS ||
                     Tree.kind == TALLY_EXPR_DELTA))
    return Terms.fail(Mistake::Wrong, Tree, Terms.quoted(Tree) + " has no value on entry");
  switch (Tree.kind) {
  case TALLY_EXPR_CONSTANT:
    return {Terms.integer(Tree.number)};
  case TALLY_EXPR_REAL:
    return {
        Terms.given(ConstantFP::get(Type::getDoubleTy(Terms.int64()->getContext()), Tree.real))};
  case TALLY_EXPR_STRING:
    return literal(Tree);
  case TALLY_EXPR_ARGUMENT:
    return Scope.argument(Tree, AsObject);
  case TALLY_EXPR_NAME:
    return IsTime ? Term{Terms.step(Computation::Elapsed, Terms.int64(), {})}
                  : Scope.name(Tree, How, Expected);
  case TALLY_EXPR_RET:
    return Scope.result(Tree, AsObject);
  case TALLY_EXPR_TRIPS:
    return {Terms.given(nullptr, Terms.int64())};
  case TALLY_EXPR_DELTA:
    return Scope.delta(Tree);
  case TALLY_EXPR_UNSIGNED: {
    const SaveAndRestore<bool> Outer(ZeroExtend, true);
    return {integer(*Tree.left).How, nullptr, /*Unsigned=*/true};
  }
  case TALLY_EXPR_INT:
    return {Terms.convert(number(*Tree.left).How, Terms.int64(), false)};
  case TALLY_EXPR_BEFORE:
    return before(Tree, AsObject);
  case TALLY_EXPR_NOW: {
    const SaveAndRestore<bool> Outer(How.Now, true);
    return bind(*Tree.left, AsObject);
  }
  case TALLY_EXPR_NEGATE:
  case TALLY_EXPR_NOT:
    return {Terms.arithmetic(Tree.kind, number(*Tree.left).How)};
  case TALLY_EXPR_COMPLEMENT:
    return combine(TALLY_EXPR_BIT_XOR, integer(*Tree.left), {Terms.integer(-1)});
  case TALLY_EXPR_DEREFERENCE:
  case TALLY_EXPR_FIELD:
  case TALLY_EXPR_STR:
  case TALLY_EXPR_INDEX:
    return access(Tree);
  case TALLY_EXPR_MIN:
  case TALLY_EXPR_MAX:
  case TALLY_EXPR_ADD:
  case TALLY_EXPR_SUBTRACT:
  case TALLY_EXPR_MULTIPLY:
  case TALLY_EXPR_DIVIDE: {
    const Term Left = number(*Tree.left);
    return combine(Tree.kind, Left, number(*Tree.right));
  }
  case TALLY_EXPR_REMAINDER:
  case TALLY_EXPR_SHIFT_LEFT:
  case TALLY_EXPR_SHIFT_RIGHT:
  case TALLY_EXPR_BIT_AND:
  case TALLY_EXPR_BIT_OR:
  case TALLY_EXPR_BIT_XOR: {
    const Term Left = integer(*Tree.left);
    return combine(Tree.kind, Left, integer(*Tree.right));
  }
  case TALLY_EXPR_EQUAL:
  case TALLY_EXPR_NOT_EQUAL:
  case TALLY_EXPR_LESS:
  case TALLY_EXPR_LESS_EQUAL:
  case TALLY_EXPR_GREATER:
  case TALLY_EXPR_GREATER_EQUAL:
    return compare(Tree);
  case TALLY_EXPR_AND:
  case TALLY_EXPR_OR:
    return {Terms.arithmetic(Tree.kind, {number(*Tree.left).How, number(*Tree.right).How})};
  case TALLY_EXPR_CHOICE:
    return choose(Tree);
  case TALLY_EXPR_ALTERNATIVES:
    break;
  }
  llvm_unreachable("alternatives stand only in a choice");
}

} // namespace

std::optional<Mistake> OperandFinder::bind(Probe &Wanted, Function &F, const Site &At,
                                           Bindings &Bound) {
  const bool FiresAtEnd = Wanted.When == Probe::OnReturn || Wanted.When == Probe::OnEnd;
  for (const tally_expr *Tree : {Wanted.Tree, Wanted.Condition, Wanted.Key}) {
    if (!Tree || Bound.count(Tree))
      continue;
    TermBuilder Terms(Known, *Wanted.Rule);
    SiteScope Scope(Known, Terms, *Wanted.Rule, F, At, When, FiresAtEnd);
    Binder Types(Terms, Scope, Wanted.Timed);
    const bool TakesText = Tree == Wanted.Key || Wanted.Rule->action == TALLY_ACTION_CONTEXT;
    const Term Whole = Tree == Wanted.Condition ? Types.number(*Tree)
                       : TakesText              ? Types.integerOrText(*Tree)
                                                : Types.integer(*Tree);
    if (Terms.First)
      return Terms.First;
    Bound[Tree] = {Whole.How, Whole.Declared};
  }
  describe(Wanted, At, Bound);
  return std::nullopt;
}

void OperandFinder::describe(Probe &Wanted, const Site &At, const Bindings &Bound) {
  ProbeDescriptor &Desc = Wanted.Desc;
  if (Desc.Op == TALLY_OP_CONTEXT_INT && Bound.lookup(Wanted.Tree).isText())
    Desc.Op = TALLY_OP_CONTEXT_TEXT;
  if (Wanted.Key && Desc.Key == TALLY_KEY_VALUE) {
    const Operand Key = Bound.lookup(Wanted.Key);
    if (Key.isText())
      Desc.Key = TALLY_KEY_TEXT;
    for (const auto &[Number, Name] : enumeratorNames(Key.Declared))
      Desc.Text += std::to_string(Number) + "=" + Name.str() + ",";
  } else if (At.Point == TALLY_POINT_SWITCH && endsWith(Desc.Name, "/" + At.Outcome)) {
    Desc.Text = enumeratorOf(At);
  }
}

bool OperandFinder::hasParameter(Function &F, const Site &At, StringRef Name) {
  Function *Owner = SiteScope::ownerOfParameters(F, At);
  return Owner && Known.of(*Owner).parameter(Name);
}

StringRef OperandFinder::enumeratorOf(const Site &Case) {
  auto *Switch = dyn_cast_or_null<SwitchInst>(Case.At);
  const unsigned Successor = Case.Successor.value_or(0);
  if (!Switch || Successor == 0 || When != Phase::Source)
    return "";
  Value &Tested = *Switch->getCondition();
  auto [Names, IsNew] = CaseNames.try_emplace(Switch);
  if (IsNew)
    for (const auto &[Number, Name] :
         enumeratorNames(sourceTypeOf(Tested, *Switch->getFunction(), Known)))
      Names->second[SignExtend64(Number, std::min(64U, Tested.getType()->getIntegerBitWidth()))] =
          Name;
  const APInt &Label = (Switch->case_begin() + (Successor - 1))->getCaseValue()->getValue();
  const auto Found = Names->second.find(Label.sextOrTrunc(64).getSExtValue());
  return Found == Names->second.end() ? "" : Found->second;
}

} // namespace tally
