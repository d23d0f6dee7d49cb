// What the pass remembers of a module between marking and lowering.
#ifndef TALLY_PLAN_PLAN_H
#define TALLY_PLAN_PLAN_H

#include "Compat.h"
#include "plan/RuleSet.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/PassManager.h"

#include <deque>
#include <map>
#include <set>
#include <vector>

namespace tally {

class Symbols;

/// The index of a probe descriptor in the plan.
using DescriptorId = uint32_t;

struct Place {
  StringRef File; ///< Empty if unknown; lives as long as the plan.
  unsigned Line = 0;
};

/// Says which record a probe updates, and how. Probes that agree in both share a descriptor. One
/// with no name is a hidden counter, which only appears in other counters' expressions.
struct ProbeDescriptor {
  std::string Name;
  tally_op Op = TALLY_OP_COUNT;
  tally_key Key = TALLY_KEY_NONE;
  std::string Text; ///< The value of a context, or enumerators as tally_probe has them.
  int64_t Capacity = 0;
  tally_fingerprint Fingerprint = {};
  uint32_t Buckets = 0;     ///< Of a histogram or a pulse; 0 for those of `set buckets`.
  bool Nanoseconds = false; ///< The values are times.
  Place Where;
  bool Local = false;    ///< The file is part of the record's identity.
  bool ByBody = false;   ///< Lowering completes the name with the function that holds the marker.
  bool OmitZero = false; ///< A dump has no line for the counter while it is 0.
  bool Signed = false;   ///< Some delta is negative.
  bool Standby = false;  ///< Its probes run only while the switch of its name is on.

  bool isRecord() const { return !Name.empty() && !ByBody; }
};

/// How many sites update a record. Each function that holds some is an owner, and has a share.
struct SiteCount {
  struct Share {
    uint64_t Owner;
    uint32_t Sites;
  };
  DescriptorId FirstDescriptor;
  SmallVector<Share, 1> Shares;

  /// An owner that repeats counts once, as in the runtime.
  uint64_t sites() const;
};

class Plan {
public:
  explicit Plan(const Module &M) : Rules(M), M(M) {}

  /// Finds or adds the descriptor. Reports an error if its name already has another kind.
  DescriptorId intern(const ProbeDescriptor &Wanted);
  DescriptorId addHiddenCounter();
  const ProbeDescriptor &descriptor(DescriptorId Id) const { return Descriptors[Id]; }
  uint32_t splitOf(const ProbeDescriptor &Desc) const {
    return Desc.Buckets ? Desc.Buckets : Rules.settings().buckets;
  }
  DescriptorId descriptorCount() const { return Descriptors.size(); }

  /// Descriptors of one record have the same index.
  unsigned recordIndex(DescriptorId Id) const { return RecordOfDescriptor[Id]; }
  const SiteCount &siteCount(DescriptorId Id) const { return SiteCounts[recordIndex(Id)]; }
  void addSites(unsigned RecordIndex, SiteCount::Share Part) {
    SiteCounts[RecordIndex].Shares.push_back(Part);
  }

  /// Adds the term `Factor * From` to the counter expression that gives the value of `To`. Terms
  /// are evaluated last to first, so add every use of `From` before the terms of `From` itself.
  void addTerm(DescriptorId To, DescriptorId From, int32_t Factor) {
    Terms.push_back({To, From, Factor});
  }
  ArrayRef<tally_term> terms() const { return Terms; }

  /// A copy that lives as long as the plan.
  StringRef save(StringRef Text) { return Saved.try_emplace(Text).first->first(); }

  RuleSet Rules;
  std::shared_ptr<Symbols> Names; ///< See Symbols::get.
  /// Whether `tally build` keeps the object until rules choose other sites in it. Other rules must
  /// then change nothing in it, but for what tally_rule_effects declares.
  bool TakesInventory = false;
  /// Whether the module is optimised differently than without Tally.
  bool HindersOptimizer = false;
  /// Functions whose counts have been derived and promoted since they were last marked.
  SmallPtrSet<const Function *, 16> Optimized;
  /// See flagFor.
  std::map<DescriptorId, std::set<DescriptorId>> FlagsOfSwitch;

private:
  void checkKind(const ProbeDescriptor &Added);

  const Module &M;
  std::deque<ProbeDescriptor> Descriptors;
  std::vector<unsigned> RecordOfDescriptor;
  std::vector<SiteCount> SiteCounts;
  std::vector<tally_term> Terms;
  StringMap<DescriptorId> DescriptorByIdentity;
  StringMap<unsigned> RecordByIdentity;
  StringMap<StringRef> KindByName;
  StringMap<char> Saved;
};

/// The kind of record that an op feeds, as a dump spells it; empty for a context.
StringRef recordKind(tally_op Op);

/// Holds the plan from the pass that opens it to the pass that lowers it. It is an analysis only so
/// that passes share it: no change to the IR outdates it.
class PlanAnalysis : public AnalysisInfoMixin<PlanAnalysis> {
public:
  struct Result {
    std::unique_ptr<Plan> Open;

    static bool invalidate(Module &, const PreservedAnalyses &,
                           ModuleAnalysisManager::Invalidator &) {
      return false;
    }
  };

  static Result run(Module &, ModuleAnalysisManager &) { return {}; }

  static AnalysisKey Key;
};

} // namespace tally

#endif
