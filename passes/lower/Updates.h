#ifndef TALLY_LOWER_UPDATES_H
#define TALLY_LOWER_UPDATES_H

#include "Compat.h"

#include "llvm/IR/IRBuilder.h"

namespace tally {

/// Emits the inline code of one probe. It may leave the builder in a block of its own.
class Updater {
public:
  /// `Cells` is the probe's first cell. With `Unlocked`, no other thread may write to the cells,
  /// and the target must make one instruction of a relaxed load, add and store.
  Updater(IRBuilderBase &Builder, Value *Cells, bool Unlocked)
      : Builder(Builder), Cells(Cells), Unlocked(Unlocked) {}

  /// Takes the cell for a key cache, and goes on with the key's entry there. `Miss` emits the code
  /// for a key that has none.
  void findKey(Value *Key, function_ref<void()> Miss);

  void count(Value *Delta);
  void sum(Value *Delta);
  void sample(Value *Sample, uint32_t Split);

private:
  Value *cell(Value *Index);
  Value *cell(uint64_t Index) { return cell(Builder.getInt64(Index)); }
  Value *load(Value *Cell);
  void add(Value *Cell, Value *Delta);
  Value *bucketOf(Value *Sample, uint32_t Split);

  IRBuilderBase &Builder;
  Value *Cells;
  bool Unlocked;
};

} // namespace tally

#endif
