#include "lower/Lower.h"

#include "lower/Bare.h"
#include "lower/IndirectTargets.h"
#include "lower/ModuleDescriptor.h"
#include "lower/Shard.h"
#include "lower/ShardChecks.h"
#include "lower/Stats.h"
#include "lower/Table.h"
#include "lower/TailCalls.h"
#include "lower/Updates.h"
#include "lower/Warnings.h"
#include "mark/Purity.h"
#include "optimize/Optimize.h"
#include "plan/Standby.h"
#include "plan/Target.h"
#include "select/Inventory.h"
#include "select/Select.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

namespace tally {
namespace {

/// One module of a program lists all the rules, so that the report can warn of those that matched
/// nothing. Firmware may have no `main`, so the module that asks for its dump does too.
bool listsAllRules(const Module &M, const Plan &P) {
  const Function *Main = M.getFunction("main");
  const bool HoldsMain =
      Main && !Main->isDeclaration() && !Main->hasFnAttribute(InstrumentedAttribute);
  return ((HoldsMain || M.getFunction("tally_dump_to")) && !P.TakesInventory) || isRuleList(M);
}

/// A module with no probe still needs a table if it names targets for `by target`, or if an
/// exclusion matched in it.
bool needsTable(const Module &M, const Plan &P, const IndirectTargets &Targets) {
  const bool ListsAll = listsAllRules(M, P);
  return P.descriptorCount() != 0 || !Targets.names().empty() ||
         any_of(P.Rules.all(),
                [&](const tally_rule &Rule) { return ListsAll || P.Rules.hasMatched(Rule); });
}

bool isInline(const Instruction &I, const Plan &P) {
  const auto *Call = dyn_cast<Marker>(&I);
  return Call && cellsOf(P.descriptor(Call->descriptor()), P) != 0;
}

/// Such an update finds its shard by itself, so that nothing is looked up while it is off.
bool isSwitchedUpdate(const Instruction &I, const Plan &P) {
  return isInline(I, P) && P.descriptor(cast<Marker>(I).descriptor()).Standby;
}

class Lowering {
public:
  Lowering(Module &M, const Plan &P, ArrayRef<DescriptorId> Marked, IndirectTargets &Targets)
      : P(P), Slots(P, Marked), Entries(P, Slots, Targets.names()),
        Data(M, Entries.bytes(), Slots.cellCount(), Targets.emit()), Own(M, Data) {}

  /// Lowers the markers that are left, to updates of the cells that all threads share.
  void lowerShared(Function &F);
  /// Updates the thread's shard, which it finds before each of `Checks`.
  void lowerSharded(Function &F, ArrayRef<Instruction *> Checks);

  ModuleDescriptor &descriptor() { return Data; }
  Shard &shard() { return Own; }

private:
  /// The cells that a check has found, by the instruction that follows it.
  using FoundCells = DenseMap<const Instruction *, Value *>;

  void lowerMarkers(Function &F, bool Unlocked, const FoundCells &Found,
                    function_ref<Value *(Marker &)> LoadCells);
  void callOut(Marker &Call);
  void loadSwitch(Marker &Call);
  void update(Marker &Call, Value *Cells, bool Unlocked);

  const Plan &P;
  Layout Slots;
  Table Entries;
  ModuleDescriptor Data;
  Shard Own;
};

void Lowering::callOut(Marker &Call) {
  IRBuilder<> Builder(&Call);
  const tally_op Op = P.descriptor(Call.descriptor()).Op;
  Value *Index = Builder.getInt32(Entries.probeIndex(Call.descriptor()));
  if (Op != TALLY_OP_TIMER && Op != TALLY_OP_CONTEXT_TEXT && Op != TALLY_OP_CONTEXT_INT)
    callRuntime(Builder, "__tally_apply", Builder.getVoidTy(),
                {Data.address(), Index, Call.operand(), Call.key()});
  else
    Call.replaceAllUsesWith(
        callRuntime(Builder, Call.isResumed() ? "__tally_scope_resume" : "__tally_scope_begin",
                    Builder.getInt64Ty(), {Data.address(), Index, Call.operand()}));
}

/// Half of the cell is enough, and every target can load that at once.
void Lowering::loadSwitch(Marker &Call) {
  IRBuilder<> Builder(&Call);
  Type *Half = Builder.getInt32Ty();
  Value *Cells =
      Builder.CreatePointerCast(Data.load(Builder, offsetof(tally_module, cells)), pointerTo(Half));
  const uint64_t Low = 2 * uint64_t(Slots.slot(Call.descriptor()) + TALLY_SWITCH_STATE) +
                       Call.getModule()->getDataLayout().isBigEndian();
  Value *State =
      Builder.CreateLoad(Half, Builder.CreateConstGEP1_64(Half, Cells, Low), /*isVolatile=*/true);
  if (P.descriptor(Call.descriptor()).isRecord())
    State = Builder.CreateAnd(State, 1);
  Call.replaceAllUsesWith(Builder.CreateZExt(State, Call.getType()));
}

void Lowering::update(Marker &Call, Value *Cells, bool Unlocked) {
  IRBuilder<> Builder(&Call);
  Value *First =
      Builder.CreateConstGEP1_64(Builder.getInt64Ty(), Cells, Slots.slot(Call.descriptor()));
  Updater Code(Builder, First, Unlocked);
  if (P.descriptor(Call.descriptor()).Key != TALLY_KEY_NONE) {
    Code.findKey(Call.key(), [&] {
      callRuntime(Builder, "__tally_apply_uncached", Builder.getVoidTy(),
                  {Data.address(), Builder.getInt32(Entries.probeIndex(Call.descriptor())),
                   Call.operand(), Call.key(), First});
    });
  }
  switch (P.descriptor(Call.descriptor()).Op) {
  case TALLY_OP_COUNT:
    return Code.count(Call.operand());
  case TALLY_OP_SUM:
    return Code.sum(Call.operand());
  case TALLY_OP_HIST:
    return Code.sample(Call.operand(), P.splitOf(P.descriptor(Call.descriptor())));
  default:
    report_fatal_error("tally: cellsOf() gives cells to an op that has no inline code");
  }
}

void Lowering::lowerMarkers(Function &F, bool Unlocked, const FoundCells &Found,
                            function_ref<Value *(Marker &)> LoadCells) {
  // The pointer is loaded anew in each loop and after each call, which is cheaper than a register
  // kept for it.
  SmallVector<std::pair<Marker *, Value *>, 16> Work;
  DenseMap<const BasicBlock *, Value *> AtEnd;
  for (BasicBlock &Block : F) {
    Value *Cells = pred_empty(&Block) ? nullptr : AtEnd.lookup(*pred_begin(&Block));
    if (any_of(predecessors(&Block), [&](BasicBlock *From) { return AtEnd.lookup(From) != Cells; }))
      Cells = nullptr;
    for (Instruction &I : Block) {
      auto *Call = dyn_cast<Marker>(&I);
      if (Value *Checked = Found.lookup(&I))
        Cells = Checked;
      if (isInline(I, P))
        Cells = Cells ? Cells : LoadCells(*Call);
      else if (isa<CallBase>(I) && !isa<DbgInfoIntrinsic, MinMaxIntrinsic>(I) &&
               !I.isLifetimeStartOrEnd())
        Cells = nullptr;
      if (Call)
        Work.emplace_back(Call, Cells);
    }
    AtEnd[&Block] = Cells;
  }
  // From the end, so that each split moves few instructions.
  for (const auto &[Call, Cells] : reverse(Work)) {
    if (readsSwitch(*Call, P))
      loadSwitch(*Call);
    else if (Cells)
      update(*Call, Cells, Unlocked);
    else
      callOut(*Call);
    Call->eraseFromParent();
  }
}

void Lowering::lowerShared(Function &F) {
  lowerMarkers(F, false, FoundCells(), [&](Marker &Call) {
    IRBuilder<> Builder(&Call);
    return Data.load(Builder, offsetof(tally_module, cells));
  });
}

void Lowering::lowerSharded(Function &F, ArrayRef<Instruction *> Checks) {
  IRBuilder<> Builder(&F.front().front());
  Type *Pointer = Data.fallbackCells()->getType();
  AllocaInst *Kept = Own.isReloadable() ? nullptr : Builder.CreateAlloca(Pointer);
  FoundCells Found;
  for (Instruction *Place : Checks) {
    Builder.SetInsertPoint(Place);
    Value *Cells = Found[Place] = Own.find(Builder);
    if (Kept)
      Builder.CreateStore(Cells, Kept);
  }
  // Only optimised x86-64 code makes one instruction of the load, add and store. With three, a
  // signal handler could run between them, and its update would be lost.
  lowerMarkers(F, isX64(*F.getParent()) && !F.hasOptNone(), Found, [&](Marker &Call) {
    Builder.SetInsertPoint(&Call);
    return Kept ? Builder.CreateLoad(Pointer, Kept) : Own.reload(Builder);
  });
  if (Kept) {
    DominatorTree Dominators(F);
    PromoteMemToReg(Kept, Dominators);
  }
}

/// A coroutine that is not yet split could take its thread's address to another thread, and an
/// ifunc resolver runs before there is thread-local storage.
std::vector<Function *> shardedAmong(const Module &M, const Plan &P, ArrayRef<Function *> Marking) {
  std::vector<Function *> Sharded;
  if (!P.Rules.isSharded())
    return Sharded;
  const auto Resolvers = resolversIn(M);
  for (Function *F : Marking)
    if (!F->isPresplitCoroutine() && !Resolvers.contains(F) && hasThreadLocalStorage(*F) &&
        any_of(instructions(*F), [&](const Instruction &I) { return isInline(I, P); }))
      Sharded.push_back(F);
  return Sharded;
}

void lowerHosted(Module &M, const Plan &P, ArrayRef<DescriptorId> Marked,
                 ArrayRef<Function *> Marking, IndirectTargets &Targets) {
  Lowering Code(M, P, Marked, Targets);
  const auto WithTailCalls = Marking.empty()
                                 ? SmallVector<Function *, 4>()
                                 : boundTailCalls(M, P, Code.descriptor(), Code.shard());
  const std::vector<Function *> Sharded = shardedAmong(M, P, Marking);
  auto IsUpdate = [&](const Instruction &I) { return isInline(I, P) && !isSwitchedUpdate(I, P); };
  std::vector<Function *> Updating;
  copy_if(Sharded, std::back_inserter(Updating),
          [&](const Function *F) { return any_of(instructions(*F), IsUpdate); });
  const ShardChecks Checks(M, Updating, IsUpdate, Code.shard().isReloadable());
  for (Function *F : Sharded) {
    hoistStaticAllocas(F->front());
    auto Places = Checks.place(*F);
    copy_if(markersIn(*F), std::back_inserter(Places),
            [&](const Marker *Call) { return isSwitchedUpdate(*Call, P); });
    Code.lowerSharded(*F, Places);
  }
  for (Function *F : Marking)
    Code.lowerShared(*F);
  eliminateTailCalls(WithTailCalls);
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
  const bool ListsAll = listsAllRules(M, P);
  outlineProbedVersions(M, P);

  std::vector<DescriptorId> Marked;
  std::vector<Function *> Marking;
  for (Function &F : M) {
    const auto Markers = markersIn(F);
    for (const Marker *Call : Markers)
      Marked.push_back(Call->descriptor());
    if (!Markers.empty())
      Marking.push_back(&F);
    if (!F.isDeclaration())
      F.addFnAttr(InstrumentedAttribute);
  }

  for (Function *F : Marking)
    avoidWarnings(*F);
  if (P.Rules.settings().bare)
    lowerBare(M, P, Marked, ListsAll);
  else
    lowerHosted(M, P, Marked, Marking, Targets);
  eraseMarkerDeclarations(M);

  // What LLVM inferred from the markers is false of their code, and LTO would act on it.
  if (!Marked.empty())
    forgetPurity(M, [](const Function &F) { return !F.isDeclaration(); });
  return true;
}

} // namespace tally
