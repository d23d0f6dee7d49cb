// An optimised build holds available_externally copies of functions and vtables that are defined
// elsewhere, only to inline them. A probe in one would count when it is inlined and not otherwise.
#ifndef TALLY_MARK_AVAILABLEEXTERNALLY_H
#define TALLY_MARK_AVAILABLEEXTERNALLY_H

#include "Compat.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/TargetLibraryInfo.h"

namespace tally {

/// Deals with the copies that hold or lead to a probe.
class InlineCopies {
public:
  /// Drops those of vtables and of the system's libraries, as an unoptimised build does. A copy of
  /// what libstdc++ is sure to hold stays if it can be made to run no probe, like the original.
  /// `Probed` lists the functions with a site chosen.
  void dropLibraryCopies(Module &M, ArrayRef<Function *> Probed, const TargetLibraryInfo &Library);

  /// Whether the function is such a copy, or only such copies used it. It must stay unmarked.
  bool isUnused(const Function &F) const { return Unused.contains(&F); }

  /// After marking, makes each of the others a function of this module. The program may define it
  /// nowhere else, and link only because every call is inlined.
  void internalizeOthers();

private:
  DenseSet<const Function *> Unused;
  SmallVector<Function *, 4> Others;
};

} // namespace tally

#endif
