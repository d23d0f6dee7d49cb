#include "plan/Plan.h"

#include "plan/Diagnostics.h"

namespace tally {

AnalysisKey PlanAnalysis::Key;

uint64_t SiteCount::sites() const {
  std::map<uint64_t, uint32_t> ByOwner;
  for (const Share &Part : Shares)
    ByOwner[Part.Owner] = std::max(ByOwner[Part.Owner], Part.Sites);
  uint64_t Total = 0;
  for (const auto &Entry : ByOwner)
    Total += Entry.second;
  return Total;
}

StringRef recordKind(tally_op Op) {
  const int Kind = tally_op_kind(Op);
  return Kind < KINDS ? tally_kind_name(static_cast<kind>(Kind)) : "";
}

DescriptorId Plan::intern(const ProbeDescriptor &Wanted) {
  const StringRef Kind = recordKind(Wanted.Op);
  const StringRef Nul("\0", 1);
  const std::string Record =
      (Wanted.Name + Nul + Kind + Nul + (Wanted.Local ? Wanted.Where.File : "")).str();
  const std::string Identity = (Record + Nul + Twine(char(Wanted.Op)) + Twine(char(Wanted.Key)) +
                                Twine(char(Wanted.Buckets)) + Wanted.Text)
                                   .str();

  auto [Found, IsNew] = DescriptorByIdentity.try_emplace(Identity, Descriptors.size());
  const DescriptorId Id = Found->second;
  if (!IsNew) {
    Descriptors[Id].Nanoseconds |= Wanted.Nanoseconds;
    Descriptors[Id].Standby &= Wanted.Standby;
    Descriptors[Id].Signed |= Wanted.Signed;
    Descriptors[Id].Capacity = std::max(Descriptors[Id].Capacity, Wanted.Capacity);
    return Id;
  }

  checkKind(Wanted);
  Descriptors.push_back(Wanted);
  auto [Shared, IsNewRecord] = RecordByIdentity.try_emplace(Record, SiteCounts.size());
  if (IsNewRecord)
    SiteCounts.push_back({Id, {}});
  RecordOfDescriptor.push_back(Shared->second);
  return Id;
}

void Plan::checkKind(const ProbeDescriptor &Added) {
  const StringRef Kind = recordKind(Added.Op);
  if (Added.Name.size() > TALLY_MAX_NAME)
    reportError(M, "the name that begins '" + Added.Name.substr(0, 60) + "' is longer than " +
                       Twine(TALLY_MAX_NAME) + " bytes");
  if (Kind.empty())
    return;
  const StringRef Known = KindByName.try_emplace(Added.Name, Kind).first->second;
  if (Known != Kind)
    reportError(M, "'" + Added.Name + "' names two kinds of record, " + Known + " and " + Kind +
                       ": rename one");
}

DescriptorId Plan::addHiddenCounter() {
  Descriptors.emplace_back();
  RecordOfDescriptor.push_back(~0U);
  return Descriptors.size() - 1;
}

} // namespace tally
