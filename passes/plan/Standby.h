// How the probes of `standby` rules stand in the IR until optimize/Versions.cpp has seen them.
//
// A call that is *on standby* touches none of the program's memory and needs no branch, so LLVM
// inlines and simplifies around it. It is one of:
//
//   - a marker, which stands for "update if the record's switch is on", and gives 0 if it is off;
//   - a question to a switch, for a probe that has values to compute;
//   - the end of a scope that such a marker began.
#ifndef TALLY_PLAN_STANDBY_H
#define TALLY_PLAN_STANDBY_H

#include "plan/Marker.h"

namespace tally {

void putOnStandby(CallInst &Call);
bool isOnStandby(const Instruction &I);
/// Makes it an ordinary call, which always runs.
void takeOffStandby(CallInst &Call);

/// The switch of a descriptor's record.
DescriptorId switchOf(const ProbeDescriptor &Desc, Plan &P);
/// A switch with no name, which is on whenever that of any of these calls on standby is.
DescriptorId flagFor(ArrayRef<CallInst *> Calls, Plan &P);

/// A marker that reads the switch as it runs, and gives 0 if it is off.
Marker *readSwitch(IRBuilderBase &Builder, DescriptorId Switch);
bool readsSwitch(const Marker &Call, const Plan &P);

/// An i1 that says whether the record is on, from a question that is on standby.
Value *askSwitch(IRBuilderBase &Builder, const ProbeDescriptor &Desc, Plan &P);

/// Branch weights for a condition that holds only while something is on.
MDNode *usuallyOff(LLVMContext &Context);

} // namespace tally

#endif
