// `throw:` and `catch:`, which clang compiles to calls of the Itanium C++ ABI.
#include "select/Points.h"

namespace tally {
namespace {

StringRef calleeName(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const GlobalValue *Callee = Call ? directCallee(*Call) : nullptr;
  return Callee ? Callee->getName() : "";
}

/// Null if the instruction is no throw.
const Symbol *thrownType(const Instruction &I, Symbols &Names) {
  constexpr unsigned TypeInfoIndex = 1;
  const StringRef Callee = calleeName(I);
  if (Callee == "__cxa_rethrow")
    return &Names.literal("rethrow");
  if (Callee != "__cxa_throw" || cast<CallBase>(I).arg_size() <= TypeInfoIndex)
    return nullptr;
  // The optimiser may have merged throws of several types into one call.
  const auto *TypeInfo = dyn_cast<GlobalValue>(I.getOperand(TypeInfoIndex)->stripPointerCasts());
  return TypeInfo ? &Names.of(*TypeInfo) : &Names.literal("unknown");
}

/// The instruction that runs next if nothing throws; null at a decision or a return.
const Instruction *nextInLine(const Instruction &I) {
  if (!I.isTerminator())
    return I.getNextNode();
  const auto *Invoke = dyn_cast<InvokeInst>(&I);
  const BasicBlock *Next = Invoke ? Invoke->getNormalDest() : I.getParent()->getSingleSuccessor();
  // Only a block with one way in is sure not to lead round a loop.
  return Next && Next->getSinglePredecessor() ? &Next->front() : nullptr;
}

std::pair<unsigned, unsigned> lineAndColumn(const DILocation *Where) {
  return {Where ? Where->getLine() : 0, Where ? Where->getColumn() : 0};
}

/// The place of a handler's first statement or, if it has none, of its closing brace. clang gives
/// the code that enters a handler the place of whatever it compiled last.
const DILocation *handlerLocation(const Instruction &Begin) {
  const DILocation *Stale = Begin.getDebugLoc().get();
  for (const Instruction *I = &Begin; I; I = nextInLine(*I)) {
    const DILocation *Where = I->getDebugLoc().get();
    if (Where && Where->getLine() != 0 && lineAndColumn(Where) != lineAndColumn(Stale) &&
        !isa<DbgInfoIntrinsic>(I))
      return Where;
  }
  return Stale;
}

/// clang wraps a coroutine's body in a handler that only tells the promise.
bool isCoroutineHandler(const Instruction &Begin) {
  if (!Begin.getFunction()->isPresplitCoroutine())
    return false;
  const Instruction *I = nextInLine(Begin);
  while (I && (!isa<CallBase>(I) || isa<IntrinsicInst>(I)))
    I = nextInLine(*I);
  return I && calleeName(*I).contains("19unhandled_exception");
}

} // namespace

void findThrows(const Search &S) {
  DenseMap<const Symbol *, unsigned> Ordinals;
  for (BasicBlock *Block : S.Blocks)
    for (Instruction &I : *Block)
      if (const Symbol *Type = thrownType(I, S.Names))
        S.add(TALLY_POINT_THROW, ++Ordinals[Type], &I).Subject = Type;
}

void findHandlers(const Search &S) {
  const size_t First = S.Found.size();
  for (BasicBlock *Block : S.Blocks)
    for (Instruction &I : *Block)
      if (calleeName(I) == "__cxa_begin_catch" && !isCoroutineHandler(I))
        S.add(TALLY_POINT_CATCH, 0, &I).Where = handlerLocation(I);

  const auto Handlers = MutableArrayRef<Site>(S.Found).drop_front(First);
  // The order of the blocks puts a nested handler after all the outer ones.
  stable_sort(Handlers, [](const Site &A, const Site &B) {
    return lineAndColumn(A.Where) < lineAndColumn(B.Where);
  });
  unsigned Ordinal = 0;
  for (Site &At : Handlers)
    At.Ordinal = At.LinkedOrdinal = ++Ordinal;
}

} // namespace tally
