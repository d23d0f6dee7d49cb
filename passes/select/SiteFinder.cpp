#include "select/SiteFinder.h"

#include "select/Fingerprint.h"
#include "select/Points.h"
#include "select/RustNames.h"
#include "select/SourceOrder.h"

namespace tally {
namespace {

void renumber(ArrayRef<Site *> Sites) {
  // The outcomes of a branch share an ordinal, and each callee has ordinals of its own.
  using Series = std::pair<tally_point, StringRef>;
  std::map<Series, std::map<std::pair<const Symbol *, unsigned>, unsigned>> Ordinals;
  for (Site *At : Sites) {
    if (At->Hidden)
      continue;
    auto &Given = Ordinals[{At->Point, At->Subject ? StringRef(At->Subject->Full) : ""}];
    At->Ordinal = Given.try_emplace({At->Holder, At->Ordinal}, Given.size() + 1).first->second;
  }
}

/// A line may have code both in a function and in a part of it. The part's counts only if it is in
/// a loop, as the rest runs once for each thread.
void keepOneSitePerLine(ArrayRef<Site *> Sites) {
  StringMap<Site *> Kept;
  for (Site *At : Sites) {
    if (At->Point != TALLY_POINT_LINE || At->Hidden)
      continue;
    if (auto [Known, IsNew] = Kept.try_emplace(At->Outcome, At); !IsNew)
      (At->InLoop && At->Holder->isPart() ? std::exchange(Known->second, At) : At)->Hidden = true;
  }
}

} // namespace

SiteFinder::SiteFinder(Module &M, Symbols &Names, Phase When, SmallVector<tally_point> Points)
    : Names(Names), When(When), Points(std::move(Points)) {
  if (this->Points.empty() || When == Phase::Foreign)
    return;
  if (When == Phase::Source && isFromRustc(M))
    Rust.emplace();
  SmallVector<Function *, 0> Wholes;
  for (Function &F : M) {
    const Symbol &Name = Names.of(F);
    Instruction *Start = Name.isPart() && !F.isDeclaration() ? referenceTo(F) : nullptr;
    // After inlining, another function may start it.
    if (Start && Names.of(*Start->getFunction()).Full == Name.Full)
      Parts[Start->getFunction()].emplace_back(&F, Start);
    else
      Wholes.push_back(&F);
  }
  for (Function *F : Wholes) {
    if (!Parts.count(F))
      continue;
    const std::vector<Site *> Sites = findWithParts(*F);
    keepOneSitePerLine(Sites);
    renumber(Sites);
  }
}

std::vector<Site> SiteFinder::take(Function &F) {
  const auto Known = Found.find(&F);
  return Known == Found.end() ? findOwn(F) : std::move(Known->second);
}

std::vector<Site> SiteFinder::findOwn(Function &F) {
  // The library comes with its functions inlined into each other, so their counts would be partial.
  if (Rust && isRustLibrary(F, Names.of(F).Full))
    return {};
  const auto InRust = Rust ? std::make_unique<RustFunction>(F, Names, *Rust) : nullptr;
  const std::vector<BasicBlock *> Blocks = InRust ? InRust->blocks().vec() : sourceOrder(F);
  std::vector<Site> Sites;
  for (const tally_point Point : Points)
    findSites(Point, {F, Blocks, Names, When, Sites, InRust.get()});
  const auto Code = When == Phase::Source ? std::make_shared<Fingerprints>(F, Names) : nullptr;
  for (Site &At : Sites)
    At.Code = Code;
  return Sites;
}

/// In the source's order: a part's sites follow the instruction that starts it.
std::vector<Site *> SiteFinder::findWithParts(Function &F) {
  DenseMap<const Instruction *, unsigned> Positions;
  for (const BasicBlock *Block : sourceOrder(F))
    for (const Instruction &I : *Block)
      Positions.try_emplace(&I, Positions.size());

  std::vector<std::pair<unsigned, Site *>> Placed;
  for (Site &At : Found[&F] = findOwn(F))
    Placed.emplace_back(Positions.lookup(At.At), &At);
  for (const auto &[Part, Start] : Parts.lookup(&F))
    for (Site *At : findWithParts(*Part))
      Placed.emplace_back(Positions.lookup(Start), At);
  stable_sort(Placed, less_first());
  const auto Sites = make_second_range(Placed);
  return {Sites.begin(), Sites.end()};
}

} // namespace tally
