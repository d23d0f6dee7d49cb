#include "lower/Layout.h"

namespace tally {

uint32_t cellsOf(const ProbeDescriptor &Desc, const Plan &P) {
  if (Desc.Key != TALLY_KEY_NONE) // one cell for a key cache
    return (Desc.Key == TALLY_KEY_VALUE || Desc.Key == TALLY_KEY_TEXT ||
            Desc.Key == TALLY_KEY_CALLER || Desc.Key == TALLY_KEY_STACK) &&
           (Desc.Op == TALLY_OP_COUNT || Desc.Op == TALLY_OP_SUM);
  switch (Desc.Op) {
  case TALLY_OP_COUNT:
    return 1;
  case TALLY_OP_SUM:
    return TALLY_SUM_CELLS;
  case TALLY_OP_HIST:
    return TALLY_HIST_BUCKETS + tally_bucket_count(P.splitOf(Desc));
  case TALLY_OP_STATIC:
  case TALLY_OP_GAUGE:
  case TALLY_OP_CAPACITY:
  case TALLY_OP_PULSE:
  case TALLY_OP_TICK:
  case TALLY_OP_EVENT_INT:
  case TALLY_OP_EVENT_UINT:
  case TALLY_OP_EVENT_DOUBLE:
  case TALLY_OP_BEGIN:
  case TALLY_OP_END:
  case TALLY_OP_TIMER:
  case TALLY_OP_CONTEXT_TEXT:
  case TALLY_OP_CONTEXT_INT:
  case TALLY_OP_SWITCH:
  case TALLY_OP_ON:
  case TALLY_OP_OFF:
    break;
  }
  return 0;
}

Layout::Layout(const Plan &P, ArrayRef<DescriptorId> Marked)
    : Slots(P.descriptorCount(), TALLY_NO_SLOT), Differences(P.descriptorCount()) {
  // Counters first, so that they share cache lines and are near enough for short offsets.
  for (const bool Counters : {true, false}) {
    for (const DescriptorId Id : Marked) {
      const uint32_t Cells = cellsOf(P.descriptor(Id), P);
      if (Cells != 0 && (Cells <= TALLY_SUM_CELLS) == Counters && Slots[Id] == TALLY_NO_SLOT)
        Slots[Id] = std::exchange(CellCount, CellCount + Cells);
    }
  }
  addSwitches(P);
  SlotCount = CellCount;
  addTerms(P);
}

/// A switch has its cells even if no marker is left, so that its record still reads as off.
void Layout::addSwitches(const Plan &P) {
  // Flags first: they are all that is read while all is off, and should share cache lines.
  for (const bool Named : {false, true})
    for (DescriptorId Id = 0; Id < Slots.size(); ++Id)
      if (P.descriptor(Id).Op == TALLY_OP_SWITCH && P.descriptor(Id).isRecord() == Named)
        Slots[Id] = std::exchange(CellCount, CellCount + (Named ? TALLY_SWITCH_CELLS : 1));
  for (const auto &[Switch, Flags] : P.FlagsOfSwitch) {
    FlagTerms[Switch] = {uint32_t(Terms.size()), uint32_t(Flags.size())};
    for (const DescriptorId Flag : Flags)
      Terms.push_back({Slots[Flag], Slots[Switch], 0});
  }
}

void Layout::addTerms(const Plan &P) {
  // The optimiser may have removed every marker that a term draws on.
  std::vector<unsigned> Sources(Slots.size());
  for (DescriptorId Id = 0; Id < Slots.size(); ++Id)
    Sources[Id] = Slots[Id] != TALLY_NO_SLOT;
  for (const tally_term &Term : reverse(P.terms()))
    Sources[Term.to] += Sources[Term.from] != 0;

  for (const tally_term &Term : reverse(P.terms())) {
    if (Sources[Term.from] == 0)
      continue;
    Differences[Term.to] = Differences[Term.to] || Differences[Term.from] || Term.factor < 0;
    if (Sources[Term.to] == 1 && Term.factor == 1) {
      Slots[Term.to] = Slots[Term.from];
      continue;
    }
    if (Slots[Term.to] == TALLY_NO_SLOT)
      Slots[Term.to] = SlotCount++;
    Terms.push_back({Slots[Term.to], Slots[Term.from], Term.factor});
  }
}

} // namespace tally
