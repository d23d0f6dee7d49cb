// Lowering for `set runtime=bare`. A probe's cells are at a fixed address, and the module is found
// through a section; tally_abi_bare.h has the layout.
#include "lower/Bare.h"

#include "lower/BareText.h"
#include "lower/ModuleDescriptor.h"
#include "lower/Updates.h"
#include "plan/Diagnostics.h"
#include "plan/Marker.h"
#include "plan/Target.h"
#include "select/Api.h"
#include "select/Symbols.h"
#include "tally_abi_bare.h"

extern "C" {
#include "rules/bare.h"
}

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace tally {
namespace {

bool isCounter(const ProbeDescriptor &Desc) { return tally_op_kind(Desc.Op) == KIND_COUNT; }

/// Elsewhere a 64-bit addition may need a library, or many instructions at each site.
bool countsInline(const Module &M) {
  return isX64(M) || Triple(M.getTargetTriple()).isAArch64() ||
         Triple(M.getTargetTriple()).isWasm();
}

class BareLowering {
public:
  BareLowering(Module &M, const Plan &P, ArrayRef<DescriptorId> Counters);

  void lower(Marker &Call);
  void describeModule(bool ListsAllRules);

private:
  Constant *zeros(uint64_t Cells) const {
    return Constant::getNullValue(ArrayType::get(Int64, Cells));
  }
  Constant *word(uint64_t Number) const {
    return ConstantInt::get(M.getDataLayout().getIntPtrType(M.getContext()), Number);
  }
  Constant *pointer(Constant *Address) const {
    return ConstantExpr::getPointerCast(Address, Pointer);
  }
  Constant *addConstant(StringRef Name, Constant *Contents);
  Constant *addText(StringRef Text);
  GlobalVariable *addShared(const Twine &Name, Constant *Contents, bool IsConstant = false);
  Constant *describeRecord(DescriptorId Id);
  void addRecords();
  Constant *recordAt(unsigned Index) const;
  void count(IRBuilderBase &Builder, Marker &Call);

  Module &M;
  const Plan &P;
  Type *Int64;
  PointerType *Pointer;
  Layout Slots;
  GlobalVariable *Cells = nullptr;
  StringMap<Constant *> Texts;
  GlobalVariable *Records = nullptr;
  DenseMap<DescriptorId, unsigned> RecordOf;
  bool HasTimers = false;
};

BareLowering::BareLowering(Module &M, const Plan &P, ArrayRef<DescriptorId> Counters)
    : M(M), P(P), Int64(Type::getInt64Ty(M.getContext())),
      Pointer(pointerTo(Type::getInt8Ty(M.getContext()))), Slots(P, Counters) {
  if (Slots.cellCount() != 0)
    Cells = addVariable(M, "__tally.cells", zeros(Slots.cellCount()));
  addRecords();
}

Constant *BareLowering::addConstant(StringRef Name, Constant *Contents) {
  GlobalVariable *Variable = addVariable(M, Name, Contents, /*IsConstant=*/true);
  Variable->setAlignment(M.getDataLayout().getABITypeAlign(Contents->getType()));
  return Variable;
}

Constant *BareLowering::addText(StringRef Text) {
  Constant *&Known = Texts[Text];
  if (!Known)
    Known =
        pointer(addConstant("__tally.text", ConstantDataArray::getString(M.getContext(), Text)));
  return Known;
}

/// A variable of which the linker keeps one for all modules.
GlobalVariable *BareLowering::addShared(const Twine &Name, Constant *Contents, bool IsConstant) {
  if (GlobalVariable *Known = M.getNamedGlobal(Name.str()))
    return Known;
  GlobalVariable *Variable = addVariable(M, Name.str(), Contents, IsConstant);
  Variable->setLinkage(GlobalValue::WeakODRLinkage);
  Variable->setVisibility(GlobalValue::HiddenVisibility);
  Variable->setComdat(M.getOrInsertComdat(Variable->getName()));
  return Variable;
}

Constant *BareLowering::describeRecord(DescriptorId Id) {
  const ProbeDescriptor &Desc = P.descriptor(Id);
  tally_bare_kind Kind = TALLY_BARE_TIMER;
  uint32_t Count = TALLY_BARE_VALUES + 1, Split = 0;
  if (Desc.Op == TALLY_OP_HIST) {
    Kind = TALLY_BARE_HIST;
    Count = TALLY_BARE_VALUES + cellsOf(Desc, P);
    Split = P.splitOf(Desc);
  } else if (tally_op_kind(Desc.Op) == KIND_GAUGE) {
    Kind = TALLY_BARE_GAUGE;
    Count = TALLY_BARE_CAPACITY + 1;
  }
  HasTimers |= Kind == TALLY_BARE_TIMER;
  const uint64_t Identity =
      xxHash64(Desc.Name + '\0' + (Desc.Local ? Desc.Where.File.str() : "")) + Count;
  const BareRecordText Text = bareRecordText(P, Id);
  static_assert(sizeof(tally_bare_record) == 6 * sizeof(void *));
  return ConstantStruct::getAnon(
      {pointer(
           addShared("__tally." + recordKind(Desc.Op) + "." + utohexstr(Identity), zeros(Count))),
       addText(Text.File), addText(Text.Text), word(Kind), word(Split),
       word(Count - TALLY_BARE_VALUES)});
}

void BareLowering::addRecords() {
  std::vector<Constant *> All;
  for (DescriptorId Id = 0; Id < P.descriptorCount(); ++Id) {
    const ProbeDescriptor &Desc = P.descriptor(Id);
    if (Desc.isRecord() && !isCounter(Desc) && !tally_bare_refusal(Desc.Op)) {
      RecordOf[Id] = All.size();
      All.push_back(describeRecord(Id));
    }
  }
  if (!All.empty())
    Records = cast<GlobalVariable>(addConstant(
        "__tally.records", ConstantArray::get(ArrayType::get(All[0]->getType(), All.size()), All)));
}

/// Null if the module has no records.
Constant *BareLowering::recordAt(unsigned Index) const {
  if (!Records)
    return ConstantPointerNull::get(Pointer);
  return pointer(ConstantExpr::getInBoundsGetElementPtr(
      Records->getValueType(), Records, ArrayRef<Constant *>{word(0), word(Index)}));
}

void BareLowering::count(IRBuilderBase &Builder, Marker &Call) {
  Value *Cell = Builder.CreateConstInBoundsGEP2_32(Cells->getValueType(), Cells, 0,
                                                   Slots.slot(Call.descriptor()));
  if (P.descriptor(Call.descriptor()).Op == TALLY_OP_SUM)
    callRuntime(Builder, "__tally_bare_sum", Builder.getVoidTy(), {Cell, Call.operand()});
  else if (countsInline(M))
    Updater(Builder, Cell, /*Unlocked=*/false).count(Call.operand());
  else if (Call.operand() == Builder.getInt64(1))
    callRuntime(Builder, "__tally_bare_hit", Builder.getVoidTy(), Cell);
  else
    callRuntime(Builder, "__tally_bare_count", Builder.getVoidTy(), {Cell, Call.operand()});
}

void BareLowering::lower(Marker &Call) {
  IRBuilder<> Builder(&Call);
  const ProbeDescriptor &Desc = P.descriptor(Call.descriptor());
  auto CallWithRecord = [&](StringRef Name, Type *Result, SmallVector<Value *, 2> Arguments) {
    Arguments.insert(Arguments.begin(), recordAt(RecordOf.lookup(Call.descriptor())));
    return callRuntime(Builder, Name, Result, Arguments);
  };
  Type *Void = Builder.getVoidTy();
  switch (Desc.Op) {
  case TALLY_OP_COUNT:
  case TALLY_OP_SUM:
    count(Builder, Call);
    break;
  case TALLY_OP_HIST:
    CallWithRecord("__tally_bare_sample", Void, {Call.operand()});
    break;
  case TALLY_OP_GAUGE:
    CallWithRecord("__tally_bare_gauge", Void, {Call.operand()});
    break;
  case TALLY_OP_CAPACITY:
    CallWithRecord("__tally_bare_capacity", Void, {Call.operand()});
    break;
  case TALLY_OP_BEGIN:
    CallWithRecord("__tally_bare_begin", Void, {});
    break;
  case TALLY_OP_END:
    CallWithRecord("__tally_bare_end", Void, {});
    break;
  case TALLY_OP_TIMER:
    Call.replaceAllUsesWith(
        CallWithRecord("__tally_bare_scope_begin", Int64, {Builder.getInt32(!Call.isResumed())}));
    break;
  default: // refuseCallsWhenBare has reported it
    break;
  }
  Call.eraseFromParent();
}

void BareLowering::describeModule(bool ListsAllRules) {
  Constant *Null = ConstantPointerNull::get(Pointer);
  if (HasTimers) {
    const uint32_t Last = P.Rules.settings().timer_paths * TALLY_BARE_PATH_CELLS;
    addShared("__tally_bare_paths", zeros(Last + TALLY_BARE_PATH_CELLS));
    addShared("__tally_bare_last_path", ConstantInt::get(Type::getInt32Ty(M.getContext()), Last),
              /*IsConstant=*/true);
  }
  Constant *Clock =
      HasTimers || M.getFunction("__tally_clock")
          ? pointer(cast<Constant>(M.getOrInsertFunction("tally_clock_ns", Int64).getCallee()))
          : Null;
  Constant *Version =
      M.getOrInsertGlobal("__tally_bare_version_1", Type::getInt8Ty(M.getContext()));
  const std::string Script = bareScript(P, Slots, ListsAllRules);
  static_assert(sizeof(tally_bare_module) == 7 * sizeof(void *));
  Constant *Descriptor =
      addConstant("__tally.module",
                  ConstantStruct::getAnon({Version, addText(Script), Cells ? pointer(Cells) : Null,
                                           word(Slots.cellCount()), recordAt(0),
                                           recordAt(RecordOf.size()), Clock}));
  auto *Entry = cast<GlobalVariable>(addConstant("__tally.entry", pointer(Descriptor)));
  Entry->setSection(TALLY_BARE_SECTION);
  // On ELF this also keeps it from --gc-sections.
  appendToUsed(M, Entry);
  // wasm-ld 14 drops a local symbol even so.
  if (Triple(M.getTargetTriple()).isWasm()) {
    const uint64_t Identity = xxHash64(M.getSourceFileName() + getUniqueModuleId(&M) + Script);
    Entry->setName("__tally.entry." + utohexstr(Identity));
    Entry->setLinkage(GlobalValue::WeakAnyLinkage);
    Entry->setVisibility(GlobalValue::HiddenVisibility);
  }
}

/// Why the call cannot work, or nothing.
std::string whyCallIsRefused(const CallBase &Call, const Plan &P) {
  if (const auto *Probe = dyn_cast<Marker>(&Call)) {
    const ProbeDescriptor &Desc = P.descriptor(Probe->descriptor());
    const char *Reason = tally_bare_refusal(Desc.Op);
    return Reason ? "'" + Desc.Name + "' cannot work with runtime=bare: " + Reason : "";
  }
  const StringRef Callee = Call.getCalledOperand()->getName();
  const ApiFunction *Api = apiFunction(Call);
  if (Api && Api->Foreign)
    return "";
  const char *Reason = nullptr;
  if (Callee == "tally_dump")
    Reason = "there are no files; use tally_dump_to";
  else if (Callee == "tally_events_enabled")
    Reason = tally_bare_refusal(TALLY_OP_EVENT_INT);
  else if (Api && Callee != "tally_countf")
    Reason = tally_bare_refusal(Api->Op.value_or(TALLY_OP_CONTEXT_TEXT));
  if (Api && !Reason)
    Reason = "its name must be a string literal, as nothing can be allocated for a new one";
  return Reason ? (Callee + " cannot work with runtime=bare: " + Reason).str() : "";
}

} // namespace

void refuseCallsWhenBare(Module &M, Plan &P) {
  for (Function &F : M) {
    for (const Instruction &I : instructions(F)) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (const std::string Reason = Call ? whyCallIsRefused(*Call, P) : ""; !Reason.empty()) {
        Symbols &Names = Symbols::get(M, P);
        const Place Where = Names.placeOf(F, I.getDebugLoc());
        reportError(M, Where.File + (Where.Line ? ":" + std::to_string(Where.Line) : "") + ": in " +
                           Names.of(F).Full + ", " + Reason);
      }
    }
  }
}

void lowerBare(Module &M, const Plan &P, ArrayRef<DescriptorId> Marked, bool ListsAllRules) {
  std::vector<DescriptorId> Counters;
  copy_if(Marked, std::back_inserter(Counters),
          [&](DescriptorId Id) { return isCounter(P.descriptor(Id)); });
  BareLowering Code(M, P, Counters);
  for (Function &F : M) {
    // From the end, so that each split moves few instructions.
    const auto Markers = markersIn(F);
    for (Marker *Call : reverse(Markers))
      Code.lower(*Call);
  }
  Code.describeModule(ListsAllRules);
}

} // namespace tally
