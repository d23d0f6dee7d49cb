#include "select/RuleMatcher.h"

namespace tally {
namespace {

bool runsIn(const tally_rule &Rule, Phase When) {
  if (Rule.action == TALLY_ACTION_EXCLUDE)
    return true;
  if (When == Phase::Foreign)
    return Rule.point == TALLY_POINT_MARK;
  return Rule.late == (When == Phase::Late);
}

} // namespace

AllSpellings::AllSpellings(Symbols &Names, const Symbol &Name, bool WithLinked)
    : tally_spellings{}, Names(Names), Name(Name) {
  identity = reinterpret_cast<uintptr_t>(&Name);
  for (const Symbol *Each : {&Name, WithLinked ? Name.Linked : nullptr})
    if (Each)
      count = copy(Each->spellings(), listed + count) - listed;
  closure = this;
  choices = [](void *Closure) {
    auto &Self = *static_cast<AllSpellings *>(Closure);
    if (!Self.Choices)
      Self.Choices = Self.Names.cxxSpellings(Self.Name);
    return Self.Choices->c_str();
  };
}

RuleMatcher::RuleMatcher(const RuleSet &Rules, Symbols &Names, Phase When)
    : Rules(Rules), Names(Names) {
  for (const tally_rule &Rule : Rules.all()) {
    if (!Rules.isActive(Rule) || !runsIn(Rule, When))
      continue;
    tally_matcher_add(Matcher.get(), &Rule, &Rule - Rules.all().begin());
    IsNamed[Rule.point] |= When == Phase::Source && Rule.point != TALLY_POINT_OP;
  }
}

bool RuleMatcher::wantsAny() const {
  return any_of(seq<unsigned>(0, TALLY_POINT_KINDS),
                [&](unsigned Point) { return wants(tally_point(Point)); });
}

SmallVector<const tally_rule *, 4> RuleMatcher::match(const Site &At, Place Where) {
  const AllSpellings Holder(Names, *At.Holder, /*WithLinked=*/true);
  std::optional<AllSpellings> Subject;
  if (At.Subject)
    Subject.emplace(Names, *At.Subject, /*WithLinked=*/true);
  // The plan keeps one copy of each path, which ends in NUL.
  const char *Path = Where.File.data(); // NOLINT(bugprone-suspicious-stringview-data-usage)
  const tally_spellings File{reinterpret_cast<uintptr_t>(Path), {Path}, 1, nullptr, nullptr};

  const tally_site Asked{At.Point, &Holder, &File, Subject ? &*Subject : nullptr, Where.Line};
  const tally_rule_ids Ids = tally_matcher_match(Matcher.get(), &Asked);
  SmallVector<const tally_rule *, 4> Found;
  for (const uint32_t Id : ArrayRef<uint32_t>(Ids.items, Ids.count))
    Found.push_back(&Rules.all()[Id]);
  // Whether an exclusion has matched must not depend on the points that other files' rules ask for.
  if (At.Point != TALLY_POINT_MARK &&
      all_of(Found, [&](const tally_rule *Rule) { return Rule->action == TALLY_ACTION_EXCLUDE; }))
    erase_if(Found, [&](const tally_rule *Rule) { return Rule->point != At.Point; });
  return Found;
}

} // namespace tally
