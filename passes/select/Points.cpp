#include "select/Points.h"

namespace tally {
namespace {

/// Whether the function only passes control on to the one that the source defines: the variant of
/// a constructor or destructor that calls another, or a helper of the front end's.
bool isDelegate(const Search &S) {
  const Symbol &Name = S.Names.of(S.F);
  if (Name.Mangled == "__clang_call_terminate" ||
      StringRef(Name.Mangled).contains("__await_suspend_wrapper"))
    return true;
  return Name.Variant == Symbol::Structor && any_of(instructions(S.F), [&](const Instruction &I) {
           const auto *Call = dyn_cast<CallBase>(&I);
           const GlobalValue *Callee = Call ? directCallee(*Call) : nullptr;
           return Callee && Name.delegatesTo(S.Names.of(*Callee));
         });
}

void findEntry(const Search &S) { S.add(TALLY_POINT_ENTRY, 1, nullptr); }
void findExit(const Search &S) { S.add(TALLY_POINT_EXIT, 1, nullptr); }

enum Naming : uint8_t { ByFunction, ByOrdinal, BySubject, ByLine, ByOwnName };

struct PointKind {
  void (*Find)(const Search &);
  Naming Name;
  bool InDelegates; ///< A delegate still makes calls of its own, such as of operator delete.
};

const PointKind &kindOf(tally_point Point) {
  // In the order of tally_point.
  static constexpr PointKind Kinds[] = {
      {findEntry, ByFunction, false},   {findExit, ByFunction, false},
      {findCalls, BySubject, true},     {findIndirectCalls, ByOrdinal, true},
      {findLoops, ByOrdinal, false},    {findBranches, ByOrdinal, false},
      {findSwitches, ByOrdinal, false}, {findBlocks, ByOrdinal, false},
      {findLines, ByLine, false},       {findOps, BySubject, true},
      {findMarks, ByOwnName, true}};
  static_assert(std::size(Kinds) == TALLY_POINT_KINDS);
  return Kinds[Point];
}

} // namespace

Site &Search::add(tally_point Point, unsigned Ordinal, Instruction *At) const {
  Site &Added = Found.emplace_back();
  Added.Point = Point;
  Added.Ordinal = Ordinal;
  Added.At = At;
  Added.Where = At ? At->getDebugLoc().get() : nullptr;
  return Added;
}

void findSites(tally_point Point, const Search &S) {
  const PointKind &Kind = kindOf(Point);
  if (Kind.InDelegates || !isDelegate(S))
    Kind.Find(S);
}

std::string pointName(const Site &At, const Symbol &Holder) {
  const std::string Prefix = std::string(tally_point_name(At.Point)) + "/";
  switch (kindOf(At.Point).Name) {
  case ByFunction:
    return Prefix + Holder.Component;
  case ByOrdinal:
    return Prefix + Holder.Component + "/" + std::to_string(At.Ordinal) +
           (At.Outcome.empty() ? "" : "/" + At.Outcome);
  case BySubject:
    return Prefix + At.Subject->Component;
  case ByLine:
    return Prefix + At.Outcome;
  case ByOwnName:
    break;
  }
  return At.Subject->Full;
}

const DILocation *firstLocation(const BasicBlock &Block) {
  for (const Instruction &I : Block)
    if (I.getDebugLoc() && I.getDebugLoc().getLine() != 0 && !isa<DbgInfoIntrinsic>(I))
      return I.getDebugLoc().get();
  return nullptr;
}

} // namespace tally
