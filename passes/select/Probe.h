#ifndef TALLY_SELECT_PROBE_H
#define TALLY_SELECT_PROBE_H

#include "select/Operands.h"

namespace tally {

/// One update of a record, made at one site.
struct Probe {
  enum Moment : uint8_t {
    OnHit,
    OnReturn,    ///< When the function or the call returns normally.
    OnEnd,       ///< When control leaves the function, the call or the loop, by an exception too.
    AroundScope, ///< From the hit until then, however it ends.
    Never,       ///< The site is only counted.
  };

  ProbeDescriptor Desc;
  Moment When = OnHit;
  bool Timed = false;               ///< In its expressions, `elapsed` is the time since the hit.
  const tally_rule *Rule = nullptr; ///< Null for a mark's own probe.
  /// The operand is the tree's value, or else the mark's own, or else the constant.
  const tally_expr *Tree = nullptr;
  bool TakesMarkValue = false;
  int64_t Constant = 1;
  const tally_expr *Condition = nullptr;
  const tally_expr *Key = nullptr;
  bool BreaksDown = false; ///< It divides up what another probe of its rule records.
  uint32_t Sites = 1;      ///< What it adds to the record's site count.
  /// For a site that the optimiser may have copied: its own owner, which counts in place of Sites.
  std::optional<uint64_t> SiteOwner;
};

/// A site, and all that is to be done there.
struct Choice {
  Site At;
  SmallVector<Probe, 1> Probes;
  SmallVector<const tally_rule *, 1> Rules; ///< Those that chose it.
  Bindings Bound;
  std::optional<LoopExtent> Extent; ///< If a probe needs it.
  bool RemovesCall = false;         ///< The site is a mark, replaced or dropped.
};

/// What one rule, or one mark, asks for at a site. Names and kinds of record are decided here.
class ProbeMaker {
public:
  ProbeMaker(Symbols &Names, Function &F, const Site &At, Place Where, bool ByLinkedName = false);

  SmallVector<Probe, 2> forRule(const tally_rule &Rule) const;

  /// For a mark with a constant name and an op.
  Probe forMark() const;

private:
  Probe plainProbe(const tally_rule &Rule) const;
  Probe mainProbe(const tally_rule &Rule) const;
  Probe brokenDown(Probe Whole, const tally_breakdown &By) const;
  void setPointRecord(ProbeDescriptor &Desc) const;

  Symbols &Names;
  const Site &At;
  Place Where;
  const Symbol &Named; ///< What the rule's pattern matched.
  std::string Point;
};

} // namespace tally

#endif
