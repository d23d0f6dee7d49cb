#include "select/Probe.h"

#include "plan/Marker.h"
#include "select/Api.h"
#include "select/Fingerprint.h"
#include "select/Points.h"

namespace tally {
namespace {

Probe::Moment momentOf(const tally_rule &Rule) {
  if (!tally_action_adds_code(Rule.action))
    return Probe::Never;
  if (tally_action_opens_scope(Rule.action))
    return Probe::AroundScope;
  const bool IsInvocation = tally_points[Rule.point].traits == TALLY_INVOCATION;
  if (Rule.uses_ret || (Rule.uses_before && IsInvocation))
    return Probe::OnReturn;
  return Rule.uses_trips ? Probe::OnEnd : Probe::OnHit;
}

/// A string may hold parentheses that have no partner.
std::string conditionName(StringRef Condition) {
  const std::string Name = ("(if " + Condition + ")").str();
  return Condition.contains('"') ? component(Name) : Name;
}

std::string lateSuffix(const tally_rule &Rule) {
  return Rule.late && Rule.point != TALLY_POINT_OP ? ":late" : "";
}

tally_fingerprint fingerprintOf(const Site &At, bool Numbered) {
  // Blocks are so many that their hashes would weigh on the program's size.
  return At.Code && At.Point != TALLY_POINT_BLOCK ? At.Code->of(At, Numbered) : tally_fingerprint{};
}

/// A small constant needs no check for overflow, and so can be a plain count.
void narrowToCount(ProbeDescriptor &Desc, int64_t Delta) {
  if (Delta < -MaxUncheckedDelta || Delta > MaxUncheckedDelta)
    return;
  Desc.Op = TALLY_OP_COUNT;
  Desc.Signed = Delta < 0;
}

} // namespace

ProbeMaker::ProbeMaker(Symbols &Names, Function &F, const Site &At, Place Where, bool ByLinkedName)
    : Names(Names), At(At), Where(Where), Named(ByLinkedName ? *At.named().Linked : At.named()),
      Point(pointName(At, ByLinkedName)) {
  // Without a line, the file of an inline function would be whichever one included it.
  if (Where.Line == 0 && F.isWeakForLinker())
    this->Where = {};
}

/// Gives a descriptor the file that tells its point from others of the same name.
void ProbeMaker::setPointRecord(ProbeDescriptor &Desc) const {
  Desc.Where = Where;
  Desc.Local = At.named().Local || At.Point == TALLY_POINT_LINE;
  const tally_naming Naming = tally_points[At.Point].naming;
  if (Naming == TALLY_NAMED_BY_FUNCTION || Naming == TALLY_NAMED_BY_ORDINAL)
    Desc.Fingerprint = fingerprintOf(At, Naming == TALLY_NAMED_BY_ORDINAL);
  if (Desc.Local && At.Point == TALLY_POINT_CALL)
    Desc.Where = {Names.placeOf(*cast<Function>(directCallee(*cast<CallBase>(At.At)))).File, 0};
}

Probe ProbeMaker::plainProbe(const tally_rule &Rule) const {
  Probe Plain;
  Plain.Rule = &Rule;
  Plain.Desc.Name = Point + (At.Point == TALLY_POINT_MARK ? ":hits" : "") + lateSuffix(Rule);
  setPointRecord(Plain.Desc);
  return Plain;
}

Probe ProbeMaker::mainProbe(const tally_rule &Rule) const {
  const tally_action_info &Action = tally_actions[Rule.action];
  Probe Main;
  Main.Rule = &Rule;
  Main.When = momentOf(Rule);
  Main.Tree = Rule.value.tree;
  Main.Constant = Action.default_value;
  Main.Condition = Rule.condition.tree;

  ProbeDescriptor &Desc = Main.Desc;
  Desc.Op = Action.op;
  Desc.Capacity = Rule.capacity;
  Desc.Buckets = Rule.buckets;
  Desc.Where = Where;
  if (Desc.Op == TALLY_OP_SUM && Main.Tree && Main.Tree->kind == TALLY_EXPR_CONSTANT)
    narrowToCount(Desc, Main.Tree->number);

  if (Rule.switched) {
    Desc.Name = Rule.switched;
  } else if (Desc.Op == TALLY_OP_CONTEXT_TEXT) {
    Desc.Name = Rule.name ? Rule.name : "fn";
    if (Main.Tree)
      Desc.Op = TALLY_OP_CONTEXT_INT;
    else
      Desc.Text = Named.Full;
  } else if (Rule.name) {
    Desc.Name = Rule.name;
  } else {
    const bool TimesFunction = Desc.Op == TALLY_OP_TIMER && At.Point == TALLY_POINT_ENTRY;
    Desc.Name = Action.prefix + (TimesFunction ? Named.Component : Point);
    if (Action.infix && Main.Tree)
      Desc.Name += Action.infix + component(Rule.value.text);
    else if (At.Point == TALLY_POINT_MARK && recordKind(Desc.Op) == "count")
      Desc.Name += ":hits";
    if (Main.Condition)
      Desc.Name += ":" + conditionName(Rule.condition.text);
    Desc.Name += lateSuffix(Rule);
    setPointRecord(Desc);
  }
  return Main;
}

Probe ProbeMaker::brokenDown(Probe Whole, const tally_breakdown &By) const {
  ProbeDescriptor &Desc = Whole.Desc;
  Desc.Name += ":by-" + component(By.value.text);
  Desc.Key = tally_by_keys[By.by].key;
  Desc.ByBody = By.by == TALLY_BY_BODY;
  Whole.Key = By.value.tree;
  Whole.BreaksDown = true;
  if (By.by == TALLY_BY_FN || By.by == TALLY_BY_SITE) {
    const Symbol *Inlined = By.by == TALLY_BY_FN ? Names.inlinedFrom(At.Where) : nullptr;
    const Symbol &Holder = Inlined ? *Inlined : *At.Holder;
    Desc.Name += "/" + Holder.Component;
    if (By.by == TALLY_BY_SITE)
      Desc.Name += "/" + std::to_string(At.Ordinal);
    Desc.Local = Holder.Local;
    Desc.Fingerprint = Inlined ? tally_fingerprint{} : fingerprintOf(At, By.by == TALLY_BY_SITE);
    Desc.Where = Where;
  }
  return Whole;
}

SmallVector<Probe, 2> ProbeMaker::forRule(const tally_rule &Rule) const {
  if (Rule.switched)
    return {mainProbe(Rule)};
  SmallVector<Probe, 2> Probes;
  if ((tally_actions[Rule.action].infix && Rule.value.tree) || Rule.condition.tree)
    Probes.push_back(plainProbe(Rule));
  Probe Whole = mainProbe(Rule);
  Probes.push_back(Whole);

  // A plain `count mark:NAME by KEY` breaks down what the mark itself records.
  const bool OfOwnRecord = At.Point == TALLY_POINT_MARK && Rule.action == TALLY_ACTION_COUNT &&
                           !Rule.name && !Rule.condition.tree && At.Api->Op &&
                           At.Api->ValueIndex != ApiFunction::None;
  if (OfOwnRecord) {
    Whole = forMark();
    Whole.Rule = &Rule;
    Whole.When = momentOf(Rule);
    Whole.Sites = 1;
  }
  for (const tally_breakdown &By : ArrayRef<tally_breakdown>(Rule.breakdowns, Rule.breakdown_count))
    Probes.push_back(brokenDown(Whole, By));
  for (Probe &Each : Probes)
    Each.Desc.Standby = Rule.standby;
  // Another pass's probe is only found after inlining and unrolling.
  if (At.Api && At.Api->Foreign) {
    for (Probe &Each : Probes) {
      Each.Sites = 0;
      Each.SiteOwner = At.Holder->Owner + At.Ordinal;
    }
  }
  return Probes;
}

Probe ProbeMaker::forMark() const {
  const auto &Call = *cast<CallBase>(At.At);
  Probe Own;
  Own.Desc.Name = Point;
  Own.Desc.Op = At.Api->Op.value_or(TALLY_OP_COUNT);
  Own.Desc.Where = Where;
  Own.TakesMarkValue = At.Api->ValueIndex != ApiFunction::None;
  // Another pass states its sites in calls of their own, which the optimiser cannot copy.
  Own.Sites = At.Api->Foreign || Own.Desc.Op == TALLY_OP_END ? 0 : 1;

  const auto *Constant =
      Own.TakesMarkValue ? dyn_cast<ConstantInt>(Call.getArgOperand(At.Api->ValueIndex)) : nullptr;
  if (Own.Desc.Op == TALLY_OP_COUNT) {
    Own.Desc.Op = TALLY_OP_SUM;
    if (Constant)
      narrowToCount(Own.Desc, Constant->getSExtValue());
  } else if (Own.Desc.Op == TALLY_OP_STATIC) {
    constexpr unsigned OwnerIndex = 3, IsHistIndex = 4;
    if (Call.getArgOperand(IsHistIndex) !=
        ConstantInt::get(Call.getArgOperand(IsHistIndex)->getType(), 0))
      Own.Desc.Op = TALLY_OP_HIST;
    Own.Desc.Where = {};
    Own.When = Probe::Never;
    Own.Sites = Constant ? Constant->getLimitedValue(UINT32_MAX) : 0;
    // Each file that holds a copy of an inline function states its probes, under the same owners.
    if (const auto *Owner = dyn_cast<ConstantInt>(Call.getArgOperand(OwnerIndex));
        Owner && Own.Sites == 1) {
      Own.Sites = 0;
      Own.SiteOwner = Owner->getZExtValue();
    }
  }
  return Own;
}

} // namespace tally
