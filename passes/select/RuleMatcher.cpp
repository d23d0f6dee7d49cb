// A rule restricts a site in up to six ways. For each way, the rules that accept a given function,
// callee, file or line are found once, through an index, and cached. A site's rules are then the
// intersection of those lists, found by walking the shortest. Rules are grouped by which ways they
// use, so that no list is swollen by rules that accept everything.
#include "select/RuleMatcher.h"

namespace tally {
namespace {

using RuleList = std::vector<const tally_rule *>;

enum Way : uint8_t { OfFunction, OfSubject, OfLineFile, OfIn, OfFile, PatternWays };

Way wayOfPoint(const tally_rule &Rule) {
  const tally_naming Naming = tally_points[Rule.point].naming;
  if (Naming == TALLY_NAMED_BY_LINE)
    return OfLineFile;
  return Naming == TALLY_NAMED_BY_SUBJECT || Naming == TALLY_NAMED_BY_MARK ? OfSubject : OfFunction;
}

const tally_pattern *patternOf(const tally_rule &Rule, Way Restriction) {
  if (Restriction == OfIn)
    return Rule.in;
  if (Restriction == OfFile)
    return Rule.file;
  return Restriction == wayOfPoint(Rule) ? Rule.pattern : nullptr;
}

tally_lines linesOf(const tally_rule &Rule) {
  if (Rule.lines.last == 0 || Rule.point_lines.last == 0)
    return Rule.lines.last == 0 ? Rule.point_lines : Rule.lines;
  return {std::max(Rule.lines.first, Rule.point_lines.first),
          std::min(Rule.lines.last, Rule.point_lines.last)};
}

bool runsIn(const tally_rule &Rule, Phase When) {
  if (Rule.action == TALLY_ACTION_EXCLUDE)
    return true;
  if (When == Phase::Foreign)
    return Rule.point == TALLY_POINT_MARK;
  return Rule.late == (When == Phase::Late);
}

} // namespace

AllSpellings::AllSpellings(Symbols &Names, const Symbol &Name, bool WithLinked)
    : Names(Names), Name(Name), Listed(Name.spellings()) {
  if (WithLinked && Name.Linked)
    append_range(Listed, Name.Linked->spellings());
}

const CxxSpellings &AllSpellings::shortened() {
  if (!Shortened)
    Shortened = Names.cxxSpellings(Name);
  return *Shortened;
}

bool AllSpellings::matches(const tally_pattern &Pattern) {
  return tally_pattern_matches_any_or(
      &Pattern, Listed.data(), Listed.size(),
      [](const tally_alternative *Alternative, void *Self) {
        return static_cast<AllSpellings *>(Self)->shortened().matches(*Alternative);
      },
      this);
}

/// The rules of a group whose pattern for one way accepts a text.
class PatternFilter {
public:
  void add(const tally_rule &Rule, const tally_pattern &Pattern) {
    tally_index_add(Index.get(), &Pattern, Entries.size());
    Entries.emplace_back(&Rule, &Pattern);
    HasKeys = HasKeys || tally_index_selectivity(&Pattern) > 0;
  }

  bool empty() const { return Entries.empty(); }

  /// `Name` is null where the texts are not those of a function or a type.
  const RuleList &accepting(ArrayRef<const char *> Texts, AllSpellings *Name, StringRef Key,
                            function_ref<bool(const tally_pattern *)> Accepts) {
    auto [Cached, IsNew] = Cache.try_emplace(Key);
    if (!IsNew)
      return Cached->second;
    std::vector<uint32_t> Ids;
    for (const char *Text : Texts)
      tally_index_candidates(
          Index.get(), Text,
          [](void *Found, uint32_t Id) { static_cast<decltype(&Ids)>(Found)->push_back(Id); },
          &Ids);
    if (Name && HasKeys)
      Name->shortened().findCandidates(*Index, Ids);
    sort(Ids);
    for (const uint32_t Id : make_range(Ids.begin(), std::unique(Ids.begin(), Ids.end())))
      if (Accepts(Entries[Id].second))
        Cached->second.push_back(Entries[Id].first);
    return Cached->second;
  }

private:
  std::unique_ptr<tally_index, decltype(&tally_index_free)> Index{tally_index_create(),
                                                                  tally_index_free};
  std::vector<std::pair<const tally_rule *, const tally_pattern *>> Entries;
  StringMap<RuleList> Cache;
  bool HasKeys = false; ///< Otherwise every pattern is a candidate for every text.
};

/// The rules of a group whose lines hold a line.
class LineFilter {
public:
  void add(const tally_rule &Rule) {
    const tally_lines Lines = linesOf(Rule);
    (Lines.first == Lines.last ? Single[Lines.first] : Ranges).push_back(&Rule);
  }

  bool empty() const { return Single.empty() && Ranges.empty(); }

  const RuleList &accepting(unsigned Line) {
    auto [Cached, IsNew] = Cache.try_emplace(Line);
    RuleList &Found = Cached->second;
    if (IsNew) {
      Found = Single.lookup(Line);
      copy_if(Ranges, std::back_inserter(Found), [&](const tally_rule *Rule) {
        const tally_lines Lines = linesOf(*Rule);
        return Lines.first <= Line && Line <= Lines.last;
      });
      sort(Found);
    }
    return Found;
  }

private:
  DenseMap<uint64_t, RuleList> Single;
  RuleList Ranges;
  std::map<unsigned, RuleList> Cache;
};

class RuleMatcher::Group {
public:
  void add(const tally_rule &Rule) {
    for (unsigned Index = 0; Index < PatternWays; ++Index)
      if (const tally_pattern *Pattern = patternOf(Rule, Way(Index)))
        Patterns[Index].add(Rule, *Pattern);
    if (linesOf(Rule).last != 0)
      Lines.add(Rule);
  }

  void match(const Site &At, Place Where, Symbols &Names,
             SmallVectorImpl<const tally_rule *> &Found) {
    SmallVector<const RuleList *, 4> Lists;
    for (unsigned Index = 0; Index < PatternWays; ++Index)
      if (!Patterns[Index].empty())
        Lists.push_back(&accepting(Way(Index), At, Where.File, Names));
    if (!Lines.empty())
      Lists.push_back(&Lines.accepting(Where.Line));

    const RuleList *Shortest = *std::min_element(
        Lists.begin(), Lists.end(), [](auto *A, auto *B) { return A->size() < B->size(); });
    copy_if(*Shortest, std::back_inserter(Found), [&](const tally_rule *Rule) {
      return all_of(Lists, [&](const RuleList *List) {
        return std::binary_search(List->begin(), List->end(), Rule);
      });
    });
  }

private:
  const RuleList &accepting(Way Restriction, const Site &At, StringRef File, Symbols &Names) {
    PatternFilter &Filter = Patterns[Restriction];
    if (Restriction == OfFile || Restriction == OfLineFile) {
      // The plan's strings end in NUL.
      const char *Path = File.data(); // NOLINT(bugprone-suspicious-stringview-data-usage)
      return Filter.accepting(Path, nullptr, File, [&](const tally_pattern *Pattern) {
        return tally_pattern_matches_file(Pattern, Path);
      });
    }
    static const RuleList NoRule;
    const Symbol *Name = Restriction == OfSubject ? At.Subject : At.Holder;
    if (!Name)
      return NoRule;
    AllSpellings All(Names, *Name, /*WithLinked=*/true);
    const std::string Key = Name->Mangled + (Name->Linked ? " " + Name->Linked->Mangled : "");
    const bool IsRecord = Restriction == OfSubject && At.Point == TALLY_POINT_MARK;
    return Filter.accepting(
        All.listed(), IsRecord ? nullptr : &All, Key, [&](const tally_pattern *Pattern) {
          return IsRecord ? tally_pattern_matches_record(Pattern, Name->Full.c_str())
                          : All.matches(*Pattern);
        });
  }

  std::array<PatternFilter, PatternWays> Patterns;
  LineFilter Lines;
};

RuleMatcher::RuleMatcher(const RuleSet &Rules, Symbols &Names, Phase When) : Names(Names) {
  for (const tally_rule &Rule : Rules.all()) {
    if (!Rules.isActive(Rule) || !runsIn(Rule, When))
      continue;
    const bool Excludes = Rule.action == TALLY_ACTION_EXCLUDE;
    Wanted[Rule.point] |= !Excludes;
    for (unsigned Point = 0; Point < TALLY_POINT_KINDS; ++Point)
      if (Point == Rule.point || (Excludes && Rule.bare))
        add(Rule, tally_point(Point));
  }
}

RuleMatcher::~RuleMatcher() = default;

void RuleMatcher::add(const tally_rule &Rule, tally_point Point) {
  unsigned Ways = linesOf(Rule).last != 0;
  for (unsigned Index = 0; Index < PatternWays; ++Index)
    Ways = Ways << 1U | unsigned(patternOf(Rule, Way(Index)) != nullptr);
  std::unique_ptr<Group> &Alike = Groups[Point][Ways];
  if (!Alike)
    Alike = std::make_unique<Group>();
  Alike->add(Rule);
}

SmallVector<const tally_rule *, 4> RuleMatcher::match(const Site &At, Place Where) {
  SmallVector<const tally_rule *, 4> Found;
  for (const auto &Entry : Groups[At.Point])
    Entry.second->match(At, Where, Names, Found);
  sort(Found);
  return Found;
}

} // namespace tally
