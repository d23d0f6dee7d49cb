#ifndef TALLY_SELECT_SITEFINDER_H
#define TALLY_SELECT_SITEFINDER_H

#include "select/RustSource.h"
#include "select/Site.h"

#include <map>

namespace tally {

/// Finds the sites of a module's functions. Where code has been outlined from a function, its sites
/// are numbered with that function's, as if the code were still in place.
class SiteFinder {
public:
  SiteFinder(Module &M, Symbols &Names, Phase When, SmallVector<tally_point> Points);

  /// Ask once for each function, and before any is changed.
  std::vector<Site> take(Function &F);

private:
  std::vector<Site> findOwn(Function &F);
  std::vector<Site *> findWithParts(Function &F);

  Symbols &Names;
  Phase When;
  SmallVector<tally_point> Points;
  std::optional<RustSource> Rust; ///< Set for the IR that rustc emitted.
  /// For each function, its parts and the instructions that start them.
  DenseMap<Function *, SmallVector<std::pair<Function *, Instruction *>, 1>> Parts;
  std::map<Function *, std::vector<Site>> Found;
};

} // namespace tally

#endif
