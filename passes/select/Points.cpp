#include "select/Points.h"

#include "select/CompilerGenerated.h"

namespace tally {
namespace {

/// Whether the function only passes control on to the one that the source defines: the variant of
/// a constructor or destructor that calls another, or a helper of the front end's.
bool isDelegate(const Search &S) {
  const Symbol &Name = S.Names.of(S.F);
  if (Name.Mangled == "__clang_call_terminate")
    return true;
  return Name.Variant == Symbol::Structor && any_of(instructions(S.F), [&](const Instruction &I) {
           const auto *Call = dyn_cast<CallBase>(&I);
           const GlobalValue *Callee = Call ? directCallee(*Call) : nullptr;
           return Callee && Name.delegatesTo(S.Names.of(*Callee));
         });
}

void findEntry(const Search &S) { S.add(TALLY_POINT_ENTRY, 1, nullptr); }
void findExit(const Search &S) { S.add(TALLY_POINT_EXIT, 1, nullptr); }

/// Which of the functions that the compiler adds have sites of a point.
enum class Reach : uint8_t {
  WholeFunctions, ///< None.
  SourceCode,     ///< Those that hold outlined code.
  AllCode,        ///< Delegates and helpers too, which call operator delete, for example.
};

struct Finder {
  void (*Find)(const Search &);
  Reach Within;
};

Finder finderOf(tally_point Point) {
  switch (Point) {
  case TALLY_POINT_ENTRY:
    return {findEntry, Reach::WholeFunctions};
  case TALLY_POINT_EXIT:
    return {findExit, Reach::WholeFunctions};
  case TALLY_POINT_CALL:
    return {findCalls, Reach::AllCode};
  case TALLY_POINT_ICALL:
    return {findIndirectCalls, Reach::AllCode};
  case TALLY_POINT_LOOP:
    return {findLoops, Reach::SourceCode};
  case TALLY_POINT_BRANCH:
    return {findBranches, Reach::SourceCode};
  case TALLY_POINT_SWITCH:
    return {findSwitches, Reach::SourceCode};
  case TALLY_POINT_BLOCK:
    return {findBlocks, Reach::SourceCode};
  case TALLY_POINT_LINE:
    return {findLines, Reach::SourceCode};
  case TALLY_POINT_OP:
    return {findOps, Reach::AllCode};
  case TALLY_POINT_THROW:
    return {findThrows, Reach::SourceCode};
  case TALLY_POINT_CATCH:
    return {findHandlers, Reach::SourceCode};
  case TALLY_POINT_MARK:
    return {findMarks, Reach::AllCode};
  case TALLY_POINT_KINDS:
    break;
  }
  llvm_unreachable("not a point");
}

} // namespace

std::vector<BasicBlock *> Search::sourceBlocks() const {
  return Rust ? Rust->sourceBlocks() : withoutOpenMPScheduling(F, Blocks);
}

bool Search::isDecision(const Instruction &Terminator) const {
  return Rust ? Rust->isDecision(Terminator) : !isCompilerGenerated(Terminator);
}

Site &Search::add(tally_point Point, unsigned Ordinal, Instruction *At) const {
  Site &Added = Found.emplace_back();
  Added.Point = Point;
  Added.Holder = &Names.of(F);
  Added.Ordinal = Added.LinkedOrdinal = Ordinal;
  Added.At = At;
  Added.Where = At ? At->getDebugLoc().get() : nullptr;
  return Added;
}

void findSites(tally_point Point, const Search &S) {
  const auto [Find, Within] = finderOf(Point);
  if (Within != Reach::AllCode && isDelegate(S))
    return;
  const size_t First = S.Found.size();
  Find(S);
  const Symbol::VariantKind Variant = S.Names.of(S.F).Variant;
  if (Variant == Symbol::Helper ? Within != Reach::AllCode
                                : Variant == Symbol::Outlined && Within == Reach::WholeFunctions)
    for (Site &At : drop_begin(S.Found, First))
      At.Hidden = true;
}

std::string pointName(const Site &At, bool ByLinkedName) {
  const Symbol &Name = ByLinkedName ? *At.named().Linked : At.named();
  const std::unique_ptr<char, decltype(&free)> Made(
      tally_site_name(At.Point, Name.Component.c_str(),
                      ByLinkedName ? At.LinkedOrdinal : At.Ordinal, At.Outcome.c_str()),
      free);
  return Made.get();
}

const DILocation *firstLocation(const BasicBlock &Block) {
  for (const Instruction &I : Block)
    if (I.getDebugLoc() && I.getDebugLoc().getLine() != 0 && !isa<DbgInfoIntrinsic>(I))
      return I.getDebugLoc().get();
  return nullptr;
}

} // namespace tally
