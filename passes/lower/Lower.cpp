#include "lower/Lower.h"

#include "lower/IndirectTargets.h"
#include "lower/ModuleDescriptor.h"
#include "lower/Shards.h"
#include "lower/Stats.h"
#include "lower/Table.h"
#include "lower/TailCalls.h"
#include "lower/Updates.h"
#include "lower/Warnings.h"
#include "mark/Purity.h"
#include "plan/Marker.h"
#include "select/Select.h"

#include "llvm/ADT/MapVector.h"

namespace tally {
namespace {

/// A module with no probe still needs a table if it names targets for `by target`, or if an
/// exclusion matched in it. The one with `main` always lists the rules, so that the report can warn
/// of rules that matched nothing.
bool needsTable(const Module &M, const Plan &P, const IndirectTargets &Targets) {
  const Function *Main = M.getFunction("main");
  const bool HoldsMain =
      Main && !Main->isDeclaration() && !Main->hasFnAttribute(InstrumentedAttribute);
  return P.descriptorCount() != 0 || !Targets.names().empty() ||
         any_of(P.Rules.all(),
                [&](const tally_rule &Rule) { return HoldsMain || P.Rules.hasMatched(Rule); });
}

class Lowering {
public:
  Lowering(Module &M, const Plan &P, ArrayRef<DescriptorId> Marked, IndirectTargets &Targets)
      : P(P), Slots(P, Marked), Entries(P, Slots, Targets.names()),
        Data(M, Entries.bytes(), Slots.cellCount(), Targets.emit()),
        IsX64(Triple(M.getTargetTriple()).getArch() == Triple::x86_64) {}

  void lower(Function &F, bool Sharded);
  void attach(Function &F);
  ModuleDescriptor &descriptor() { return Data; }

private:
  void callOut(Marker &Call);
  void update(Marker &Call, Value *Cells, bool Unlocked);

  const Plan &P;
  Layout Slots;
  Table Entries;
  ModuleDescriptor Data;
  bool IsX64;
};

void Lowering::callOut(Marker &Call) {
  IRBuilder<> Builder(&Call);
  const tally_op Op = P.descriptor(Call.descriptor()).Op;
  Value *Index = Builder.getInt32(Entries.probeIndex(Call.descriptor()));
  if (!Call.isFence() || Op == TALLY_OP_BEGIN || Op == TALLY_OP_END)
    callRuntime(Builder, "__tally_apply", Builder.getVoidTy(),
                {Data.address(), Index, Call.operand(), Call.key()});
  else
    Call.replaceAllUsesWith(
        callRuntime(Builder, Call.isResumed() ? "__tally_scope_resume" : "__tally_scope_begin",
                    Builder.getInt64Ty(), {Data.address(), Index, Call.operand()}));
}

void Lowering::update(Marker &Call, Value *Cells, bool Unlocked) {
  IRBuilder<> Builder(&Call);
  Updater Code(
      Builder,
      Builder.CreateConstGEP1_64(Builder.getInt64Ty(), Cells, Slots.slot(Call.descriptor())),
      Unlocked);
  switch (P.descriptor(Call.descriptor()).Op) {
  case TALLY_OP_COUNT:
    return Code.count(Call.operand());
  case TALLY_OP_SUM:
    return Code.sum(Call.operand());
  case TALLY_OP_HIST:
    return Code.sample(Call.operand(), P.Rules.settings().buckets);
  default:
    report_fatal_error("tally: cellsOf() gives cells to an op that has no inline code");
  }
}

void Lowering::lower(Function &F, bool Sharded) {
  // Only optimised x86-64 code makes one instruction of the load, add and store. With three, a
  // signal handler could run between them, and its update would be lost.
  const bool Unlocked = Sharded && IsX64 && !F.hasOptNone();

  // The pointer is loaded anew in each block and after each call. That is cheaper than a register
  // kept for it, and right even if the call moves a fiber to another thread.
  SmallVector<std::pair<Marker *, Value *>, 16> Work;
  for (BasicBlock &Block : F) {
    Value *Cells = nullptr;
    for (Instruction &I : Block) {
      auto *Call = dyn_cast<Marker>(&I);
      const bool IsInline = Call && cellsOf(P.descriptor(Call->descriptor()), P) != 0;
      if (IsInline && !Cells) {
        IRBuilder<> Builder(Call);
        Cells = Sharded ? Data.loadThreadCells(Builder) : Data.loadSharedCells(Builder);
      } else if (!IsInline && isa<CallBase>(I) && !isa<DbgInfoIntrinsic>(I)) {
        Cells = nullptr;
      }
      if (Call)
        Work.emplace_back(Call, Cells);
    }
  }
  // From the end, so that each split moves few instructions.
  for (const auto &[Call, Cells] : reverse(Work)) {
    if (Cells)
      update(*Call, Cells, Unlocked);
    else
      callOut(*Call);
    Call->eraseFromParent();
  }
}

void Lowering::attach(Function &F) {
  hoistStaticAllocas(F.getEntryBlock());
  IRBuilder<> Builder(startOf(F.getEntryBlock()));
  Data.attach(Builder);
}

} // namespace

void resolveBodies(Module &M, Plan &P) {
  Symbols &Names = Symbols::get(M, P);
  for (Function &F : M) {
    SmallMapVector<unsigned, uint32_t, 4> SitesOfRecord;
    for (Marker *Call : markersIn(F)) {
      if (!P.descriptor(Call->descriptor()).ByBody)
        continue;
      ProbeDescriptor InBody = P.descriptor(Call->descriptor());
      InBody.Name += "/" + Names.of(F).Component;
      InBody.ByBody = false;
      InBody.Local = Names.of(F).Local;
      InBody.Where = Names.placeOf(F);
      Call->setDescriptor(P.intern(InBody));
      ++SitesOfRecord[P.recordIndex(Call->descriptor())];
    }
    for (const auto &[Index, Sites] : SitesOfRecord)
      P.addSites(Index, {Names.of(F).Owner, Sites});
  }
}

bool lowerModule(Module &M, Plan &P) {
  if (P.Rules.settings().stats)
    writeStats(M, P);
  IndirectTargets Targets(M, P);
  if (!needsTable(M, P, Targets))
    return false;

  std::vector<DescriptorId> Marked;
  std::vector<Function *> Marking, Updating;
  for (Function &F : M) {
    const auto Markers = markersIn(F);
    for (const Marker *Call : Markers)
      Marked.push_back(Call->descriptor());
    if (!Markers.empty())
      Marking.push_back(&F);
    if (any_of(Markers,
               [&](const Marker *Call) { return cellsOf(P.descriptor(Call->descriptor()), P); }))
      Updating.push_back(&F);
    if (!F.isDeclaration())
      F.addFnAttr(InstrumentedAttribute);
  }

  const bool Sharded = P.Rules.settings().sharded;
  const ShardUse Shards(M, Sharded ? ArrayRef<Function *>(Updating) : ArrayRef<Function *>());
  Lowering Code(M, P, Marked, Targets);
  for (Function *F : Marking)
    avoidWarnings(*F);
  const auto WithTailCalls =
      Marking.empty() ? SmallVector<Function *, 4>() : boundTailCalls(M, P, Code.descriptor());
  for (Function *F : Marking)
    Code.lower(*F, Sharded && Shards.usesShard(*F));
  eliminateTailCalls(WithTailCalls);
  for (Function *F : Shards.attachers())
    Code.attach(*F);
  eraseMarkerDeclarations(M);

  // What LLVM inferred from the markers is false of their code, and LTO would act on it.
  if (!Marked.empty())
    forgetPurity(M, [](const Function &F) { return !F.isDeclaration(); });
  return true;
}

} // namespace tally
