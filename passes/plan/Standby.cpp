#include "plan/Standby.h"

#include "llvm/IR/MDBuilder.h"

namespace tally {

constexpr StringLiteral StandbyAttribute = "tally-standby";

void putOnStandby(CallInst &Call) {
  Call.addFnAttr(Attribute::get(Call.getContext(), StandbyAttribute));
  Call.addFnAttr(Attribute::get(Call.getContext(), "call-inline-cost", "0"));
  for (auto Kind : {Attribute::WillReturn, Attribute::NoFree, Attribute::NoSync})
    Call.addFnAttr(Kind);
  Call.setOnlyAccessesInaccessibleMemory();
}

bool isOnStandby(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->getAttributes().hasFnAttr(StandbyAttribute);
}

void takeOffStandby(CallInst &Call) {
  Call.setAttributes(Call.getAttributes().removeFnAttribute(Call.getContext(), StandbyAttribute));
  for (const Attribute::AttrKind Kind : purityAttributes())
    Call.removeFnAttr(Kind);
}

DescriptorId switchOf(const ProbeDescriptor &Desc, Plan &P) {
  ProbeDescriptor Switch;
  Switch.Name = Desc.Name;
  Switch.Op = TALLY_OP_SWITCH;
  return P.intern(Switch);
}

DescriptorId flagFor(ArrayRef<CallInst *> Calls, Plan &P) {
  std::set<DescriptorId> Switches;
  for (const CallInst *Call : Calls)
    if (const auto *Mark = dyn_cast<Marker>(Call))
      Switches.insert(switchOf(P.descriptor(Mark->descriptor()), P));
  ProbeDescriptor Wanted;
  Wanted.Op = TALLY_OP_SWITCH;
  for (const DescriptorId Switch : Switches)
    Wanted.Text += std::to_string(Switch) + ',';
  const DescriptorId Flag = P.intern(Wanted);
  for (const DescriptorId Switch : Switches)
    P.FlagsOfSwitch[Switch].insert(Flag);
  return Flag;
}

Marker *readSwitch(IRBuilderBase &Builder, DescriptorId Switch) {
  Marker *Read = Marker::createFence(Builder, Switch, Builder.getInt64(0), /*Resumed=*/false);
  Read->setOnlyAccessesInaccessibleMemory();
  return Read;
}

bool readsSwitch(const Marker &Call, const Plan &P) {
  return P.descriptor(Call.descriptor()).Op == TALLY_OP_SWITCH;
}

Value *askSwitch(IRBuilderBase &Builder, const ProbeDescriptor &Desc, Plan &P) {
  Marker *Question = readSwitch(Builder, switchOf(Desc, P));
  putOnStandby(*Question);
  return Builder.CreateIsNotNull(Question);
}

MDNode *usuallyOff(LLVMContext &Context) {
  constexpr uint32_t Off = 1U << 20;
  return MDBuilder(Context).createBranchWeights(1, Off);
}

} // namespace tally
