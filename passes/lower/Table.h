#ifndef TALLY_LOWER_TABLE_H
#define TALLY_LOWER_TABLE_H

#include "lower/Layout.h"

namespace tally {

/// The bytes of a module's struct tally_table and of the packed arrays behind it.
class Table {
public:
  Table(const Plan &P, const Layout &Slots, ArrayRef<std::string> TargetNames);

  StringRef bytes() const { return Bytes; }
  /// What to pass to the runtime for a descriptor.
  uint32_t probeIndex(DescriptorId Id) const { return ProbeOfDescriptor[Id]; }

private:
  void addProbes(const Plan &P, const Layout &Slots, DescriptorId Id);
  uint32_t addString(StringRef Text);
  template <typename Element> tally_array append(ArrayRef<Element> Elements);

  std::string Bytes, Strings;
  StringMap<uint32_t> StringOffsets;
  std::vector<tally_probe> Probes;
  std::vector<uint32_t> ProbeOfDescriptor;
};

} // namespace tally

#endif
