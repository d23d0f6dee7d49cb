#ifndef TALLY_SELECT_SITE_H
#define TALLY_SELECT_SITE_H

#include "select/Symbols.h"

#include <optional>

namespace tally {

struct ApiFunction;
class Fingerprints;

/// One way out of a terminator.
struct Edge {
  Instruction *From = nullptr;
  unsigned Successor = 0;
};

/// A loop as the source has it. One whose body always leaves it has no latches.
struct SourceLoop {
  BasicBlock *Header = nullptr;
  BasicBlock *Body = nullptr;
  std::optional<Edge> BodyEdge; ///< Where other edges, too, lead to the body's first block.
  SmallVector<BasicBlock *, 2> Latches;
  const DILocation *Keyword = nullptr; ///< Where the IR's own metadata does not give it.
  bool Suspends = false;               ///< A visit may span several calls of the function.
};

/// What one visit to a loop spans.
struct LoopExtent {
  SmallVector<Edge, 2> Entries, Exits;
  SmallVector<Instruction *, 1> Ends; ///< Terminators inside it that lead nowhere.
  SmallVector<CallInst *, 4> Calls;   ///< Each may throw out of the loop, or suspend a coroutine.
  /// Its blocks: those of its condition and its step, and the rest.
  SmallVector<const BasicBlock *, 4> Control, Body;
  bool HoldsLoop = false;
};

/// A place where a rule may put a probe. Each outcome of a branch or a switch is a Site of its own.
struct Site {
  tally_point Point = TALLY_POINT_ENTRY;
  const Symbol *Holder = nullptr; ///< The function that the source has it in.
  unsigned Ordinal = 1;
  unsigned LinkedOrdinal = 1; ///< Counting only the sites of its own function in the IR.
  /// The source has no such site, so only a rule that uses the linker's name can choose it.
  bool Hidden = false;
  /// A probe goes before it or, given a Successor, on that edge. Null for entry and exit.
  Instruction *At = nullptr;
  std::optional<unsigned> Successor;
  const DILocation *Where = nullptr;

  /// What the point's pattern is matched against, where that is not the function: a callee, an
  /// opcode or a mark's name.
  const Symbol *Subject = nullptr;
  std::string Outcome;   ///< Such as `true` or `case=7`.
  bool InLoop = false;   ///< Of a line.
  bool Suspends = false; ///< As in SourceLoop.
  const ApiFunction *Api = nullptr;
  std::function<LoopExtent()> Extent; ///< Of a loop; valid until the function changes.
  std::shared_ptr<Fingerprints> Code; ///< Of its function; null unless that is the front end's IR.

  const Symbol &named() const { return Subject ? *Subject : *Holder; }
  /// The call whose arguments and result rules see here. Null if they see the function's.
  Instruction *call() const {
    return tally_points[Point].traits == TALLY_INVOCATION ? At : nullptr;
  }
};

/// Sites are found in the front end's IR, or after optimisation, or among calls that other passes
/// have added.
enum class Phase : uint8_t { Source, Late, Foreign };

} // namespace tally

#endif
