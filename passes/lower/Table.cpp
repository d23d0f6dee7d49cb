#include "lower/Table.h"

extern "C" {
#include "pack/pack.h"
}

#include "llvm/Support/xxhash.h"

#include <cstring>

namespace tally {

uint32_t Table::addString(StringRef Text) {
  auto [Known, IsNew] = StringOffsets.try_emplace(Text, Strings.size());
  if (IsNew)
    Strings.append(Text.begin(), Text.end()).push_back('\0');
  return Known->second;
}

template <typename Element> tally_array Table::append(ArrayRef<Element> Elements) {
  Bytes.resize(alignTo(Bytes.size(), alignof(uint64_t)));
  const tally_array Placed{uint32_t(Bytes.size()), uint32_t(Elements.size())};
  Bytes.append(reinterpret_cast<const char *>(Elements.data()), Elements.size() * sizeof(Element));
  return Placed;
}

/// One probe for the descriptor. A record's first descriptor also gets one for each further owner
/// of sites.
void Table::addProbes(const Plan &P, const Layout &Slots, DescriptorId Id) {
  const ProbeDescriptor &Desc = P.descriptor(Id);
  tally_probe Entry{};
  const StringRef Name = Desc.Name;
  constexpr DescriptorId FewEnoughToStayWhole = 32;
  const bool IsDivided = P.descriptorCount() > FewEnoughToStayWhole && Desc.Op == TALLY_OP_COUNT &&
                         Desc.Key == TALLY_KEY_NONE;
  const size_t Stem = IsDivided ? tally_name_stem(Name.data(), Name.size()) : Name.size();
  Entry.name = addString(Name.take_front(Stem));
  Entry.suffix = addString(Name.drop_front(Stem));
  Entry.text = addString(Desc.Text);
  Entry.file = addString(Desc.Where.File);
  Entry.line = Desc.Where.Line;
  if (tally_op_kind(Desc.Op) == KIND_GAUGE)
    Entry.capacity = Desc.Capacity;
  else if (Desc.Op == TALLY_OP_SWITCH)
    Entry.flag_terms = Slots.flags(Id);
  else
    Entry.fingerprint = Desc.Fingerprint;
  Entry.slot = Slots.slot(Id);
  Entry.op = Desc.Op;
  Entry.key = Desc.Key;
  Entry.buckets = Desc.Buckets;
  Entry.flags = (Desc.Local ? TALLY_PROBE_LOCAL : 0) |
                (Desc.Nanoseconds ? TALLY_PROBE_NANOSECONDS : 0) |
                (Desc.OmitZero ? TALLY_PROBE_OMIT_ZERO : 0) |
                (Slots.isDifference(Id) && !Desc.Signed ? TALLY_PROBE_DERIVED : 0);
  ProbeOfDescriptor[Id] = Probes.size();

  const SiteCount &Sites = P.siteCount(Id);
  if (Sites.FirstDescriptor != Id || Sites.Shares.empty()) {
    Probes.push_back(Entry);
    return;
  }
  for (const SiteCount::Share &Part : Sites.Shares) {
    Entry.owner = Part.Owner;
    Entry.sites = Part.Sites;
    Probes.push_back(Entry);
    Entry.slot = TALLY_NO_SLOT;
  }
}

Table::Table(const Plan &P, const Layout &Slots, ArrayRef<std::string> TargetNames)
    : Bytes(sizeof(tally_table), '\0'), ProbeOfDescriptor(P.descriptorCount()) {
  addString("");
  for (DescriptorId Id = 0; Id < P.descriptorCount(); ++Id)
    if (P.descriptor(Id).isRecord())
      addProbes(P, Slots, Id);

  std::vector<tally_rule_use> Rules;
  for (const tally_rule &Rule : P.Rules.all())
    if (P.Rules.isActive(Rule) && (!P.TakesInventory || P.Rules.hasMatched(Rule)))
      Rules.push_back({addString(Rule.text), P.Rules.hasMatched(Rule)});
  std::vector<uint32_t> Targets;
  for (const std::string &Name : TargetNames)
    Targets.push_back(addString(Name));

  const tally_settings &Settings = P.Rules.settings();
  tally_table Header{};
  Header.abi_version = TALLY_ABI_VERSION;
  Header.rules_hash = P.TakesInventory ? 0 : P.Rules.hash();
  Header.update = P.Rules.isSharded() ? TALLY_UPDATE_SHARDED : TALLY_UPDATE_ATOMIC;
  Header.buckets = Settings.buckets;
  Header.cell_count = Slots.cellCount();
  Header.slot_count = Slots.slotCount();
  Header.probes = append<tally_probe>(Probes);
  Header.terms = append(Slots.terms());
  Header.rules = append<tally_rule_use>(Rules);
  Header.target_names = append<uint32_t>(Targets);
  Header.strings = append(ArrayRef<char>(Strings.data(), Strings.size()));
  Header.size = Bytes.size();

  std::memcpy(Bytes.data(), &Header, sizeof Header);
  size_t Size = 0;
  char *Packed = tally_table_pack(reinterpret_cast<const tally_table *>(Bytes.data()), &Size);
  if (!Packed)
    report_bad_alloc_error("tally: cannot pack the table");
  Bytes.assign(Packed, Size);
  std::free(Packed);
  Header.identity = xxHash64(Bytes);
  std::memcpy(Bytes.data(), &Header, sizeof Header);
}

} // namespace tally
