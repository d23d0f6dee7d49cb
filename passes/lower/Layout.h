#ifndef TALLY_LOWER_LAYOUT_H
#define TALLY_LOWER_LAYOUT_H

#include "plan/Plan.h"

namespace tally {

/// Where each descriptor's value lives: in cells that code updates, or in a slot that holds the
/// result of a counter expression.
class Layout {
public:
  /// `Marked` has the descriptor of every marker that is left.
  Layout(const Plan &P, ArrayRef<DescriptorId> Marked);

  /// TALLY_NO_SLOT for a descriptor that the runtime keeps, or that nothing feeds.
  uint32_t slot(DescriptorId Id) const { return Slots[Id]; }
  bool isDifference(DescriptorId Id) const { return Differences[Id]; }

  uint32_t cellCount() const { return CellCount; }
  uint32_t slotCount() const { return SlotCount; }
  /// Over slots, in the order that the runtime applies them.
  ArrayRef<tally_term> terms() const { return Terms; }
  tally_term_range flags(DescriptorId Switch) const { return FlagTerms.lookup(Switch); }

private:
  void addSwitches(const Plan &P);
  void addTerms(const Plan &P);

  std::vector<uint32_t> Slots;
  std::vector<bool> Differences;
  std::vector<tally_term> Terms;
  DenseMap<DescriptorId, tally_term_range> FlagTerms;
  uint32_t CellCount = 0, SlotCount = 0;
};

/// How many cells the descriptor's inline code updates; 0 if it calls the runtime.
uint32_t cellsOf(const ProbeDescriptor &Desc, const Plan &P);

} // namespace tally

#endif
