// Hashes of what a function and its sites do, by which `tally diff` knows them again after they
// were renamed or renumbered.
#ifndef TALLY_SELECT_FINGERPRINT_H
#define TALLY_SELECT_FINGERPRINT_H

#include "select/Site.h"

namespace tally {

/// Those of one function, which must not have been marked yet. Each is worked out on first use.
class Fingerprints {
public:
  Fingerprints(const Function &F, Symbols &Names) : F(F), Names(Names) {}

  /// The site's own hash is left out unless `Numbered`.
  tally_fingerprint of(const Site &At, bool Numbered);

private:
  uint32_t ofSite(const Site &At);
  uint64_t ofBlocks(ArrayRef<const BasicBlock *> Blocks);
  uint64_t ofExpression(const Value *Root, unsigned Depth);
  uint64_t ofInstruction(const Instruction &I);
  uint64_t ofOperand(const Instruction &User, const Value &Operand);

  const Function &F;
  Symbols &Names;
  uint32_t Whole = 0;
  DenseMap<const BasicBlock *, uint64_t> ByBlock;
};

} // namespace tally

#endif
