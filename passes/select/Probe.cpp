#include "select/Probe.h"

#include "plan/Marker.h"
#include "select/Api.h"
#include "select/Points.h"

namespace tally {
namespace {

/// What an action feeds, and how its default name differs from the point's.
struct ActionKind {
  tally_op Op;
  const char *Prefix;
  const char *BeforeValue; ///< Null if the name leaves the value out.
  int64_t DefaultValue;
};

const ActionKind &kindOf(tally_action Action) {
  // In the order of tally_action.
  static constexpr ActionKind Kinds[] = {{TALLY_OP_COUNT, "", nullptr, 1},
                                         {TALLY_OP_SUM, "", ":#", 0},
                                         {TALLY_OP_HIST, "", ":", 0},
                                         {TALLY_OP_GAUGE, "", nullptr, 0},
                                         {TALLY_OP_PULSE, "", nullptr, 1},
                                         {TALLY_OP_TICK, "", nullptr, 0},
                                         {TALLY_OP_TIMER, "time/", nullptr, 0},
                                         {TALLY_OP_CONTEXT_TEXT, "", nullptr, 0},
                                         {TALLY_OP_EVENT_INT, "event/", nullptr, 0},
                                         {TALLY_OP_STATIC, "", nullptr, 0}};
  static_assert(std::size(Kinds) == TALLY_ACTION_EXCLUDE);
  return Kinds[Action];
}

Probe::Moment momentOf(const tally_rule &Rule) {
  if (Rule.action == TALLY_ACTION_STATIC)
    return Probe::Never;
  if (Rule.action == TALLY_ACTION_TIME || Rule.action == TALLY_ACTION_CONTEXT)
    return Probe::AroundScope;
  if (Rule.uses_ret)
    return Probe::OnReturn;
  return Rule.uses_trips ? Probe::OnVisitEnd : Probe::OnHit;
}

std::string lateSuffix(const tally_rule &Rule) {
  return Rule.late && Rule.point != TALLY_POINT_OP ? ":late" : "";
}

/// A small constant needs no check for overflow, and so can be a plain count.
void narrowToCount(ProbeDescriptor &Desc, int64_t Delta) {
  if (Delta < -MaxUncheckedDelta || Delta > MaxUncheckedDelta)
    return;
  Desc.Op = TALLY_OP_COUNT;
  Desc.Signed = Delta < 0;
}

} // namespace

ProbeMaker::ProbeMaker(Symbols &Names, Function &F, const Site &At, Place Where)
    : Names(Names), F(F), At(At), Where(Where), Point(pointName(At, Names.of(F))) {
  // Without a line, the file of an inline function would be whichever one included it.
  if (Where.Line == 0 && F.isWeakForLinker())
    this->Where = {};
}

/// Gives a descriptor the file that tells its point from others of the same name.
void ProbeMaker::setPointRecord(ProbeDescriptor &Desc) const {
  Desc.Where = Where;
  if (!At.Subject) {
    Desc.Local = F.hasLocalLinkage() || At.Point == TALLY_POINT_LINE;
  } else if (At.Point == TALLY_POINT_CALL) {
    const auto *Callee = dyn_cast<Function>(directCallee(*cast<CallBase>(At.At)));
    Desc.Local = Callee && Callee->hasLocalLinkage() && !isFortifyWrapper(*Callee);
    if (Desc.Local)
      Desc.Where = {Names.placeOf(*Callee).File, 0};
  }
}

Probe ProbeMaker::plainProbe(const tally_rule &Rule) const {
  Probe Plain;
  Plain.Rule = &Rule;
  Plain.Desc.Name = Point + (At.Point == TALLY_POINT_MARK ? ":hits" : "") + lateSuffix(Rule);
  setPointRecord(Plain.Desc);
  return Plain;
}

Probe ProbeMaker::mainProbe(const tally_rule &Rule) const {
  const ActionKind &Kind = kindOf(Rule.action);
  Probe Main;
  Main.Rule = &Rule;
  Main.When = momentOf(Rule);
  Main.Tree = Rule.value.tree;
  Main.Constant = Kind.DefaultValue;
  Main.Condition = Rule.condition.tree;

  ProbeDescriptor &Desc = Main.Desc;
  Desc.Op = Kind.Op;
  Desc.Capacity = Rule.capacity;
  Desc.Where = Where;
  if (Desc.Op == TALLY_OP_SUM && Main.Tree->kind == TALLY_EXPR_CONSTANT)
    narrowToCount(Desc, Main.Tree->number);

  if (Rule.action == TALLY_ACTION_CONTEXT) {
    Desc.Name = Rule.name ? Rule.name : "fn";
    if (Main.Tree)
      Desc.Op = TALLY_OP_CONTEXT_INT;
    else
      Desc.Text = (At.Subject ? *At.Subject : Names.of(F)).Full;
  } else if (Rule.name) {
    Desc.Name = Rule.name;
  } else {
    const bool TimesFunction = Rule.action == TALLY_ACTION_TIME && At.Point == TALLY_POINT_ENTRY;
    Desc.Name = Kind.Prefix + (TimesFunction ? Names.of(F).Component : Point);
    if (Kind.BeforeValue)
      Desc.Name += Kind.BeforeValue + component(Rule.value.text);
    else if (At.Point == TALLY_POINT_MARK && recordKind(Desc.Op) == "count")
      Desc.Name += ":hits";
    if (Main.Condition)
      Desc.Name += ":(if " + std::string(Rule.condition.text) + ")";
    Desc.Name += lateSuffix(Rule);
    setPointRecord(Desc);
  }
  return Main;
}

/// After inlining, only the debug location knows which function the source has a site in.
std::string ProbeMaker::sourceFunction() const {
  if (!At.Where || !At.Where->getInlinedAt())
    return Names.of(F).Component;
  const DISubprogram *Source = At.Where->getScope()->getSubprogram();
  const StringRef Linked = Source->getLinkageName();
  return Names.named(Linked.empty() ? Source->getName() : Linked).Component;
}

Probe ProbeMaker::brokenDown(Probe Whole, const tally_breakdown &By) const {
  ProbeDescriptor &Desc = Whole.Desc;
  Desc.Name += ":by-" + component(By.value.text);
  switch (By.by) {
  case TALLY_BY_FN:
  case TALLY_BY_SITE:
    Desc.Name +=
        "/" + (By.by == TALLY_BY_FN ? sourceFunction()
                                    : Names.of(F).Component + "/" + std::to_string(At.Ordinal));
    Desc.Local = F.hasLocalLinkage();
    Desc.Where = Where;
    break;
  case TALLY_BY_BODY:
    Desc.ByBody = true;
    break;
  case TALLY_BY_THREAD:
    Desc.Key = TALLY_KEY_THREAD;
    break;
  case TALLY_BY_CONTEXT:
    Desc.Key = TALLY_KEY_CONTEXT;
    break;
  case TALLY_BY_TARGET:
    Desc.Key = TALLY_KEY_TARGET;
    break;
  case TALLY_BY_VALUE:
    Desc.Key = TALLY_KEY_VALUE;
    Whole.Key = By.value.tree;
    break;
  }
  return Whole;
}

SmallVector<Probe, 2> ProbeMaker::forRule(const tally_rule &Rule) const {
  SmallVector<Probe, 2> Probes;
  if (Rule.action == TALLY_ACTION_SUM || Rule.action == TALLY_ACTION_HIST || Rule.condition.tree)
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
    constexpr unsigned IsHistIndex = 4;
    if (Call.getArgOperand(IsHistIndex) !=
        ConstantInt::get(Call.getArgOperand(IsHistIndex)->getType(), 0))
      Own.Desc.Op = TALLY_OP_HIST;
    Own.Desc.Where = {};
    Own.When = Probe::Never;
    Own.Sites = Constant ? Constant->getLimitedValue(UINT32_MAX) : 0;
  }
  return Own;
}

} // namespace tally
