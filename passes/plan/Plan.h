// What the pass remembers of a module between marking and lowering.
#ifndef TALLY_PLAN_PLAN_H
#define TALLY_PLAN_PLAN_H

#include "Compat.h"
#include "plan/RuleSet.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/PassManager.h"

#include <deque>
#include <vector>

namespace tally {

/// Markers and terms name a meter by its index in the plan.
using MeterId = uint32_t;

struct Place {
  StringRef File; ///< Empty if unknown; lives as long as the plan.
  unsigned Line = 0;
};

/// One way of feeding one record. A meter with no name is a counter that others are derived from.
struct Meter {
  std::string Name;
  tally_op Op = TALLY_OP_COUNT;
  tally_key Key = TALLY_KEY_NONE;
  std::string Text; ///< The value of a context.
  int64_t Capacity = 0;
  Place Where;
  bool Local = false;  ///< The file is part of the record's identity.
  bool ByBody = false; ///< Lowering completes the name with the function that holds the marker.
  bool Signed = false; ///< Some delta is negative.

  bool isRecord() const { return !Name.empty() && !ByBody; }
};

/// The sites that feed a record, by the function that holds them.
struct Twin {
  struct Share {
    uint64_t Owner;
    uint32_t Sites;
  };
  MeterId FirstMeter;
  SmallVector<Share, 1> Shares;

  /// An owner that repeats counts once, as in the runtime.
  uint64_t sites() const;
};

class Plan {
public:
  explicit Plan(const Module &M) : Rules(M), M(M) {}

  /// Finds or adds the meter. Reports an error if its name already has another kind.
  MeterId intern(const Meter &Wanted);
  MeterId addHiddenCounter();
  const Meter &meter(MeterId Id) const { return Meters[Id]; }
  MeterId meterCount() const { return Meters.size(); }

  /// Meters of one record have the same index.
  unsigned twinIndex(MeterId Id) const { return TwinOfMeter[Id]; }
  const Twin &twin(MeterId Id) const { return Twins[twinIndex(Id)]; }
  void addSites(unsigned TwinIndex, Twin::Share Part) { Twins[TwinIndex].Shares.push_back(Part); }

  /// Says that `To` also counts `Factor` times `From`. Terms are applied last to first, so all
  /// that `From` feeds must be added before anything that feeds `From`.
  void addTerm(MeterId To, MeterId From, int32_t Factor) { Terms.push_back({To, From, Factor}); }
  ArrayRef<tally_term> terms() const { return Terms; }

  /// A copy that lives as long as the plan.
  StringRef save(StringRef Text) { return Saved.try_emplace(Text).first->first(); }

  RuleSet Rules;
  /// Functions whose markers are as cheap as they will get.
  SmallPtrSet<const Function *, 16> Optimized;

private:
  void checkKind(const Meter &Added);

  const Module &M;
  std::deque<Meter> Meters;
  std::vector<unsigned> TwinOfMeter;
  std::vector<Twin> Twins;
  std::vector<tally_term> Terms;
  StringMap<MeterId> MeterByIdentity;
  StringMap<unsigned> TwinByIdentity;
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
