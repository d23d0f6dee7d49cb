#include "select/Api.h"

#include "select/Points.h"

#include "llvm/Analysis/ValueTracking.h"

namespace tally {
namespace {

constexpr int None = ApiFunction::None;

constexpr ApiFunction Functions[] = {
    {"tally_count", TALLY_OP_COUNT, 2, 0, 1, None, false},
    {"tally_count_rated", TALLY_OP_COUNT, 3, 0, 1, 2, false},
    {"tally_countf", std::nullopt, 2, None, 0, None, false},
    {"tally_hist", TALLY_OP_HIST, 2, 0, 1, None, false},
    {"tally_gauge", TALLY_OP_GAUGE, 2, 0, 1, None, false},
    {"tally_capacity", TALLY_OP_CAPACITY, 2, 0, 1, None, false},
    {"tally_pulse", TALLY_OP_PULSE, 2, 0, 1, None, false},
    {"tally_tick", TALLY_OP_TICK, 1, 0, None, None, false},
    {"tally_begin", TALLY_OP_BEGIN, 1, 0, None, None, false},
    {"tally_end", TALLY_OP_END, 1, 0, None, None, false},
    {"tally_scope_open", TALLY_OP_TIMER, 1, 0, None, None, false},
    {"tally_push", std::nullopt, 2, 0, None, None, false},
    {"tally_pushf", std::nullopt, 2, 0, None, None, false},
    {"tally_pop", std::nullopt, 1, 0, None, None, false},
    {"tally_event", TALLY_OP_EVENT_DOUBLE, 2, 0, 1, None, false},
    {"tally_event_int", TALLY_OP_EVENT_INT, 2, 0, 1, None, false},
    {"tally_event_uint", TALLY_OP_EVENT_UINT, 2, 0, 1, None, false},
    {"__tally_foreign_count", TALLY_OP_COUNT, 3, 0, 1, 2, true},
    {"__tally_foreign_hist", TALLY_OP_HIST, 3, 0, 1, 2, true},
    {"__tally_foreign_sites", TALLY_OP_STATIC, 5, 0, 1, 2, true},
};

const ApiFunction *lookUp(const GlobalValue &Callee) {
  // A module that defines one is the runtime, or has its own use for the name.
  if (!Callee.isDeclaration() || !Callee.getName().contains("tally_"))
    return nullptr;
  const auto *Found =
      find_if(Functions, [&](const ApiFunction &Api) { return Api.Name == Callee.getName(); });
  return Found == std::end(Functions) ? nullptr : Found;
}

} // namespace

const ApiFunction *apiFunction(const CallBase &Call) {
  const GlobalValue *Callee = directCallee(Call);
  const ApiFunction *Api = Callee ? lookUp(*Callee) : nullptr;
  if (!Api || Call.arg_size() < Api->Arity)
    return nullptr;
  if (Api->ValueIndex == None)
    return Api;
  const Type *Given = Call.getArgOperand(Api->ValueIndex)->getType();
  const bool Fits = Api->Op == TALLY_OP_EVENT_DOUBLE ? Given->isDoubleTy() : Given->isIntegerTy(64);
  return Fits ? Api : nullptr;
}

bool declaresApi(const Module &M, Phase When) {
  return When != Phase::Late && any_of(Functions, [&](const ApiFunction &Api) {
           return Api.Foreign == (When == Phase::Foreign) && M.getFunction(Api.Name);
         });
}

bool isTallyFunction(const GlobalValue &Callee) {
  return Callee.getName().contains("__tally") || startsWith(Callee.getName(), "tally_scope_") ||
         lookUp(Callee);
}

std::optional<int64_t> fidelityOf(const CallBase &Call, const ApiFunction &Api) {
  if (Api.FidelityIndex == None)
    return 0;
  if (const auto *Rating = dyn_cast<ConstantInt>(Call.getArgOperand(Api.FidelityIndex)))
    return Rating->getSExtValue();
  return std::nullopt;
}

void findMarks(const Search &S) {
  StringMap<unsigned> Ordinals;
  for (BasicBlock *Block : S.Blocks) {
    for (Instruction &I : *Block) {
      auto *Call = dyn_cast<CallBase>(&I);
      const ApiFunction *Api = Call ? apiFunction(*Call) : nullptr;
      if (!Api || Api->Foreign != (S.When == Phase::Foreign))
        continue;
      StringRef Name;
      const bool IsConstant = Api->NameIndex != None &&
                              getConstantStringInfo(Call->getArgOperand(Api->NameIndex), Name) &&
                              !Name.empty();
      Site &Added = S.add(TALLY_POINT_MARK, ++Ordinals[Name], Call);
      Added.Api = Api;
      Added.Subject = IsConstant ? &S.Names.literal(Name) : nullptr;
      // <tally/Probes.h> notes where the probe was put, as it may since have been inlined.
      const AttributeList Notes = Call->getAttributes();
      if (const Symbol *Origin =
              S.Names.formerly(Notes.getFnAttr("tally-function").getValueAsString());
          Origin &&
          !Notes.getFnAttr("tally-ordinal").getValueAsString().getAsInteger(10, Added.Ordinal))
        Added.Holder = Origin;
    }
  }
}

} // namespace tally
