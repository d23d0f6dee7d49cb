// Finds the sites of each kind of point. A new kind has a row in rules/vocabulary.h, a function
// here and a case in Points.cpp.
#ifndef TALLY_SELECT_POINTS_H
#define TALLY_SELECT_POINTS_H

#include "select/RustFunction.h"
#include "select/Site.h"

namespace tally {

/// One function, as the finders see it.
struct Search {
  Function &F;
  ArrayRef<BasicBlock *> Blocks; ///< In the order of the ordinals.
  Symbols &Names;
  Phase When;
  std::vector<Site> &Found;
  const RustFunction *Rust = nullptr; ///< Set if the function is as rustc emitted it.

  /// The blocks, less those that hold only the front end's own work.
  std::vector<BasicBlock *> sourceBlocks() const;
  /// Whether a branch or a switch is one of the source's.
  bool isDecision(const Instruction &Terminator) const;

  Site &add(tally_point Point, unsigned Ordinal, Instruction *At) const;
};

void findCalls(const Search &S);
void findIndirectCalls(const Search &S);
void findLoops(const Search &S);
void findBranches(const Search &S);
void findSwitches(const Search &S);
void findBlocks(const Search &S);
void findLines(const Search &S);
void findOps(const Search &S);
void findThrows(const Search &S);
void findHandlers(const Search &S);
void findMarks(const Search &S);

/// Adds the function's sites of one kind, selected or not.
void findSites(tally_point Point, const Search &S);

/// The name of a site's plain counter, such as `branch/f/2/true`.
std::string pointName(const Site &At, bool ByLinkedName);

/// Null if nothing in the block has a line.
const DILocation *firstLocation(const BasicBlock &Block);

/// The function that a call names, through casts; an alias or an ifunc keeps its own name.
GlobalValue *directCallee(const CallBase &Call);

} // namespace tally

#endif
