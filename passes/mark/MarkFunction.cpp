// Several probes may share a place, and there the order matters: scopes must nest, and a scope's
// own hit and result belong inside it. So the work goes in rounds: plain hits; then, from the
// innermost scope out, what fires as each is left; then, from the outermost in, what fires as each
// is entered. `on` and `off` count as outermost, so that a call is wholly on or wholly off.
#include "mark/MarkFunction.h"

#include "mark/Spans.h"
#include "mark/Values.h"
#include "plan/Standby.h"

#include "llvm/ADT/DenseSet.h"

namespace tally {
namespace {

bool has(const Choice &Chosen, Probe::Moment When) {
  return any_of(Chosen.Probes, [&](const Probe &Each) { return Each.When == When; });
}

bool isTimed(const Choice &Chosen) {
  return any_of(Chosen.Probes, [](const Probe &Each) { return Each.Timed; });
}

bool switches(const Probe &Wanted) { return Wanted.Rule && Wanted.Rule->switched; }

/// Such a probe on standby needs no branch until its function has been optimised.
bool computesNothing(const Probe &Wanted) {
  return !Wanted.Tree && !Wanted.Condition && !Wanted.Key && !Wanted.Timed;
}

/// Whether no probe needs the site's clock while all switches are off.
bool isTimedOnStandby(const Choice &Chosen) {
  return all_of(Chosen.Probes, [](const Probe &Each) { return !Each.Timed || Each.Desc.Standby; });
}

/// The inliner is to treat the function as it would without the call.
CallInst *callClock(IRBuilderBase &Builder, StringRef Name, ArrayRef<Value *> Arguments = {}) {
  CallInst *Call = callRuntime(Builder, Name, Builder.getInt64Ty(), Arguments);
  Call->addFnAttr(Attribute::get(Builder.getContext(), "call-inline-cost", "0"));
  return Call;
}

auto probesAt(const Choice &Chosen, Probe::Moment When) {
  return make_filter_range(Chosen.Probes, [When](const Probe &Each) { return Each.When == When; });
}

/// Functions enclose loops, which enclose calls. Loops are found outermost first.
int depthOf(const Choice *Chosen) {
  if (any_of(Chosen->Probes, switches))
    return -1;
  switch (Chosen->At.Point) {
  case TALLY_POINT_ENTRY:
    return 0;
  case TALLY_POINT_EXIT:
    return 1;
  case TALLY_POINT_LOOP:
    return 2;
  default:
    return 3;
  }
}

bool readsClock(tally_op Op) { return recordKind(Op) == "timer"; }

void removeCall(CallBase &Call) {
  if (!Call.use_empty())
    Call.replaceAllUsesWith(Constant::getNullValue(Call.getType()));
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call)) {
    Invoke->getUnwindDest()->removePredecessor(Invoke->getParent());
    IRBuilder<>(Invoke).CreateBr(Invoke->getNormalDest());
  }
  Call.eraseFromParent();
}

class FunctionMarker {
public:
  FunctionMarker(Function &F, Plan &P) : F(F), P(P), Places(F), Saved(F, P, Places) {}

  void run(ArrayRef<Choice> Choices, uint64_t Owner);

private:
  /// What a scope keeps from its beginning to its end. Only a coroutine needs more than the token.
  struct Scope {
    AllocaInst *Token = nullptr, *Operand = nullptr, *Armed = nullptr;
  };

  /// For `elapsed`. All of a site's rules share one reading of the clock at each end.
  struct Stopwatch {
    SmallVector<std::pair<Instruction *, Instruction *>, 1> Starts; ///< Each with its anchor.
    AllocaInst *Started = nullptr; ///< For a loop, which may have several entries, or on standby.
    SmallDenseMap<Instruction *, Value *, 2> ElapsedAt;
  };

  void addDescriptors(ArrayRef<Choice> Choices, uint64_t Owner);
  void startClock(const Choice &Chosen, ArrayRef<Instruction *> Begins);
  Value *elapsedAt(const Choice &Chosen, Instruction *End);
  Value *askTimedSwitches(IRBuilderBase &Builder, const Choice &Chosen);
  void placeClockStarts(const Choice &Chosen);
  void fire(const Choice &Chosen, Probe::Moment When, Instruction *Anchor, Value *Local = nullptr,
            ArrayRef<Instruction *> VisitStarts = {});
  void markHit(const Choice &Chosen);
  void markLeaving(const Choice &Chosen);
  void markEntering(const Choice &Chosen);
  void markTrips(const Choice &Chosen, const Span &Visit);
  AllocaInst *tokenFor(const Choice &Chosen, const Probe &Wanted);
  void closeScope(const Choice &Chosen, const Probe &Wanted, const Span &Whole);
  void openScope(const Choice &Chosen, const Probe &Wanted, const Span &Whole);
  Instruction *hitAnchor(const Site &At);

  Function &F;
  Plan &P;
  Anchors Places;
  SavedValues Saved;
  DenseMap<const Probe *, DescriptorId> Descriptors;
  DenseMap<const Probe *, Scope> Scopes;
  DenseMap<const Choice *, Span> Spans;
  DenseMap<const Choice *, Stopwatch> Stopwatches;

  /// The scopes around calls, from the innermost out. All calls use the same few variables.
  SmallDenseMap<std::pair<unsigned, unsigned>, AllocaInst *, 2> CallTokens;
  DenseMap<const Instruction *, unsigned> ScopesAroundCall;
  DenseSet<std::pair<Instruction *, AllocaInst *>> ClosedAt;
  bool SharePads = false;
};

void FunctionMarker::addDescriptors(ArrayRef<Choice> Choices, uint64_t Owner) {
  MapVector<unsigned, uint32_t> SitesOfRecord;
  DenseSet<std::tuple<unsigned, unsigned, unsigned, const Symbol *>> Counted;
  for (const Choice &Chosen : Choices) {
    for (const Probe &Wanted : Chosen.Probes) {
      const DescriptorId Id = Descriptors[&Wanted] = P.intern(Wanted.Desc);
      if (Wanted.Desc.Standby)
        switchOf(Wanted.Desc, P);
      const Site &At = Chosen.At;
      if (Wanted.Sites &&
          Counted.insert({P.recordIndex(Id), At.Point, At.Ordinal, At.Subject}).second)
        SitesOfRecord[P.recordIndex(Id)] += Wanted.Sites;
    }
  }
  for (const auto &[Index, Sites] : SitesOfRecord)
    P.addSites(Index, {Owner, Sites});
}

void FunctionMarker::startClock(const Choice &Chosen, ArrayRef<Instruction *> Begins) {
  Stopwatch &Watch = Stopwatches[&Chosen];
  if (Chosen.Extent || isTimedOnStandby(Chosen))
    Watch.Started = Places.addVariable();
  for (Instruction *Begin : Begins) {
    IRBuilder<> Builder(Begin);
    Watch.Starts.emplace_back(callClock(Builder, "__tally_clock"), Begin);
  }
}

Value *FunctionMarker::askTimedSwitches(IRBuilderBase &Builder, const Choice &Chosen) {
  Value *AnyOn = Builder.getFalse();
  for (const Probe &Wanted : Chosen.Probes)
    if (Wanted.Timed)
      AnyOn = Builder.CreateOr(askSwitch(Builder, Wanted.Desc, P), AnyOn);
  return AnyOn;
}

Value *FunctionMarker::elapsedAt(const Choice &Chosen, Instruction *End) {
  Stopwatch &Watch = Stopwatches[&Chosen];
  Value *&Elapsed = Watch.ElapsedAt[End];
  if (Elapsed)
    return Elapsed;
  IRBuilder<> Builder(End);
  Value *Start = Watch.Started ? Builder.CreateLoad(Builder.getInt64Ty(), Watch.Started)
                               : Watch.Starts.front().first;
  if (!isTimedOnStandby(Chosen))
    return Elapsed = callClock(Builder, "__tally_elapsed", Start);
  AllocaInst *Result = Places.addVariable();
  Builder.CreateStore(Builder.getInt64(0), Result);
  guard(Builder, askTimedSwitches(Builder, Chosen), usuallyOff(F.getContext()));
  Builder.CreateStore(callClock(Builder, "__tally_elapsed", Start), Result);
  Builder.SetInsertPoint(End);
  return Elapsed = Builder.CreateLoad(Builder.getInt64Ty(), Result);
}

/// Each reading is made before the code that uses it, but must run after the probes of its place.
void FunctionMarker::placeClockStarts(const Choice &Chosen) {
  const Stopwatch &Watch = Stopwatches[&Chosen];
  for (const auto &[Reading, Begin] : Watch.Starts) {
    IRBuilder<> Builder(Begin);
    if (isTimedOnStandby(Chosen)) {
      Builder.CreateStore(Builder.getInt64(0), Watch.Started);
      guard(Builder, askTimedSwitches(Builder, Chosen), usuallyOff(F.getContext()));
    }
    Reading->moveBefore(*Builder.GetInsertBlock(), Builder.GetInsertPoint());
    if (Watch.Started)
      Builder.CreateStore(Reading, Watch.Started);
  }
}

void FunctionMarker::fire(const Choice &Chosen, Probe::Moment When, Instruction *Anchor,
                          Value *Local, ArrayRef<Instruction *> VisitStarts) {
  for (const Probe &Wanted : probesAt(Chosen, When)) {
    Value *Elapsed = Wanted.Timed ? elapsedAt(Chosen, Anchor) : nullptr;
    IRBuilder<> Builder(Anchor);
    ValueEmitter Values(Builder, Chosen, Wanted, Saved, Local, VisitStarts);
    Values.setElapsed(Elapsed);
    if (Wanted.Desc.Standby && !computesNothing(Wanted))
      Values.requireOn();
    if (Wanted.Timed && isTimedOnStandby(Chosen))
      Values.requireStarted(Builder.CreateLoad(Builder.getInt64Ty(), Stopwatches[&Chosen].Started));
    Value *Condition = Values.condition();
    const bool Adds = recordKind(Wanted.Desc.Op) == "count" && Wanted.Desc.Key == TALLY_KEY_NONE &&
                      !Values.reads(Wanted.Tree);
    if (Condition && !Adds)
      guard(Builder, Condition);
    Value *Operand = Values.operand();
    if (Condition && Adds)
      Operand = Builder.CreateSelect(Condition, Operand, Builder.getInt64(0));

    if (!readsClock(Wanted.Desc.Op) && !switches(Wanted)) {
      Marker *Update = Marker::create(Builder, Descriptors[&Wanted], Operand, Values.key());
      if (Wanted.Desc.Standby && computesNothing(Wanted))
        putOnStandby(*Update);
      continue;
    }
    Marker *Fence = Marker::createFence(Builder, Descriptors[&Wanted], Builder.getInt64(0), false);
    if (Wanted.Desc.Op == TALLY_OP_TIMER)
      Chosen.At.At->replaceAllUsesWith(Fence);
  }
}

Instruction *FunctionMarker::hitAnchor(const Site &At) {
  if (At.Successor)
    return Places.onEdge({At.At, *At.Successor});
  return At.At ? At.At : Places.entry();
}

void FunctionMarker::markHit(const Choice &Chosen) {
  if (has(Chosen, Probe::OnHit) && Chosen.At.Point != TALLY_POINT_EXIT)
    fire(Chosen, Probe::OnHit, hitAnchor(Chosen.At));
}

void FunctionMarker::markTrips(const Choice &Chosen, const Span &Visit) {
  AllocaInst *Trips = Places.addVariable();
  IRBuilder<> Builder(hitAnchor(Chosen.At));
  auto Load = [&] { return Builder.CreateLoad(Builder.getInt64Ty(), Trips); };
  Builder.CreateStore(Builder.CreateAdd(Load(), Builder.getInt64(1)), Trips);
  for (Instruction *Begin : Visit.Begins) {
    Builder.SetInsertPoint(Begin);
    Builder.CreateStore(Builder.getInt64(0), Trips);
  }
  for (Instruction *End : Visit.Ends) {
    Builder.SetInsertPoint(End);
    fire(Chosen, Probe::OnEnd, End, Load(), Visit.Begins);
  }
}

/// A variable for each call would cost time in proportion to the calls times the blocks.
AllocaInst *FunctionMarker::tokenFor(const Choice &Chosen, const Probe &Wanted) {
  if (Chosen.Extent || !Chosen.At.At)
    return Places.addVariable();
  // The end of a scope on standby is another call, so its token is another variable.
  const unsigned Level = ScopesAroundCall[Chosen.At.At]++;
  AllocaInst *&Token = CallTokens[{Level, Wanted.Desc.Standby}];
  return Token ? Token : Token = Places.addVariable();
}

void FunctionMarker::closeScope(const Choice &Chosen, const Probe &Wanted, const Span &Whole) {
  AllocaInst *Token = Scopes[&Wanted].Token = tokenFor(Chosen, Wanted);
  for (Instruction *End : concat<Instruction *const>(Whole.Ends, Whole.Pauses)) {
    if (!ClosedAt.insert({End, Token}).second)
      continue;
    IRBuilder<> Builder(End);
    CallInst *Close = callRuntime(Builder, "__tally_scope_end", Builder.getVoidTy(),
                                  Builder.CreateLoad(Builder.getInt64Ty(), Token));
    if (Wanted.Desc.Standby)
      putOnStandby(*Close);
    Builder.CreateStore(Builder.getInt64(0), Token);
  }
}

void FunctionMarker::openScope(const Choice &Chosen, const Probe &Wanted, const Span &Whole) {
  Scope &State = Scopes[&Wanted];
  if (!Whole.Resumes.empty()) {
    State.Operand = Places.addVariable();
    State.Armed = Places.addVariable();
  }
  auto Open = [&](IRBuilderBase &Builder, Value *Operand, bool Resumed) {
    Marker *Token = Marker::createFence(Builder, Descriptors[&Wanted], Operand, Resumed);
    if (Wanted.Desc.Standby)
      putOnStandby(*Token);
    Builder.CreateStore(Token, State.Token);
    return Token;
  };
  const bool AsksFirst = Wanted.Desc.Standby && !computesNothing(Wanted);
  for (Instruction *Begin : Whole.Begins) {
    IRBuilder<> Builder(Begin);
    ValueEmitter Values(Builder, Chosen, Wanted, Saved);
    if (State.Armed)
      Builder.CreateStore(Builder.getInt64(0), State.Armed);
    // The scope may not open, and a longjmp may have left an old token behind.
    if (AsksFirst || Wanted.Condition || Values.reads(Wanted.Tree) || Values.reads(Wanted.Key))
      Builder.CreateStore(Builder.getInt64(0), State.Token);
    if (AsksFirst)
      Values.requireOn();
    if (Value *Condition = Values.condition())
      guard(Builder, Condition);
    Value *Key = Values.key();
    Value *Operand = Key ? Key : Values.operand();
    Value *Token = Open(Builder, Operand, /*Resumed=*/false);
    if (State.Armed) {
      Builder.CreateStore(Operand, State.Operand);
      Builder.CreateStore(Wanted.Desc.Standby ? Token : Builder.getInt64(1), State.Armed);
    }
  }
  for (Instruction *Resume : Whole.Resumes) {
    IRBuilder<> Builder(Resume);
    auto Load = [&](AllocaInst *From) { return Builder.CreateLoad(Builder.getInt64Ty(), From); };
    // The scope is still open if the awaited thing was ready.
    Value *Closed = Builder.CreateIsNull(Load(State.Token));
    guard(Builder, Builder.CreateAnd(Closed, Builder.CreateIsNotNull(Load(State.Armed))));
    Open(Builder, Load(State.Operand), /*Resumed=*/true);
  }
}

void FunctionMarker::markLeaving(const Choice &Chosen) {
  const Site &At = Chosen.At;
  if (isTimed(Chosen) && !Chosen.Extent)
    startClock(Chosen, At.At ? At.At : Places.entry());
  if (has(Chosen, Probe::OnReturn) && At.At)
    fire(Chosen, Probe::OnReturn, Places.afterReturn(*cast<CallBase>(At.At)));
  else if (has(Chosen, Probe::OnReturn))
    for (Instruction *Return : Places.returns())
      fire(Chosen, Probe::OnReturn, Return, cast<ReturnInst>(Return)->getReturnValue());
  if (At.Point == TALLY_POINT_EXIT && has(Chosen, Probe::OnHit))
    for (Instruction *Exit : exitsOf(F, Places))
      fire(Chosen, Probe::OnHit, Exit);

  if (!has(Chosen, Probe::OnEnd) && !has(Chosen, Probe::AroundScope))
    return;
  const Span &Whole = Spans[&Chosen] = spanOf(Chosen, F, Places, SharePads);
  if (isTimed(Chosen) && Chosen.Extent)
    startClock(Chosen, Whole.Begins);
  if (has(Chosen, Probe::OnEnd) && Chosen.Extent)
    markTrips(Chosen, Whole);
  else if (has(Chosen, Probe::OnEnd))
    for (Instruction *End : At.At ? Whole.Ends : exitsOf(F, Places))
      fire(Chosen, Probe::OnEnd, End);
  for (const Probe &Wanted : reverse(Chosen.Probes))
    if (Wanted.When == Probe::AroundScope)
      closeScope(Chosen, Wanted, Whole);
}

void FunctionMarker::markEntering(const Choice &Chosen) {
  for (const Probe &Wanted : probesAt(Chosen, Probe::AroundScope))
    openScope(Chosen, Wanted, Spans[&Chosen]);
  if (has(Chosen, Probe::AroundScope))
    markHit(Chosen);
  if (isTimed(Chosen))
    placeClockStarts(Chosen);
}

void FunctionMarker::run(ArrayRef<Choice> Choices, uint64_t Owner) {
  addDescriptors(Choices, Owner);
  // A token is 0 outside its call, so one landing pad can close the scopes of many calls. But a
  // longjmp leaves old tokens behind, and a loop's scope must close after those of its calls. A
  // time has no token, and needs its call's own pad.
  SharePads = none_of(Choices,
                      [](const Choice &Chosen) {
                        return Chosen.Extent || (Chosen.At.At && isTimed(Chosen));
                      }) &&
              !F.callsFunctionThatReturnsTwice();
  SmallVector<const Choice *, 16> Nested(make_pointer_range(Choices));
  stable_sort(Nested, [](const Choice *A, const Choice *B) { return depthOf(A) < depthOf(B); });

  for (const Choice &Chosen : Choices)
    if (!has(Chosen, Probe::AroundScope))
      markHit(Chosen);
  for (const Choice *Chosen : reverse(Nested))
    markLeaving(*Chosen);
  for (const Choice *Chosen : Nested)
    markEntering(*Chosen);

  for (const Choice &Chosen : Choices)
    if (Chosen.RemovesCall)
      removeCall(*cast<CallBase>(Chosen.At.At));
  Places.finish();
  Saved.finish();
}

/// Gives each site's `on` and `off` a choice of their own, ahead of all the others.
std::vector<Choice> withSwitchesApart(ArrayRef<Choice> Choices) {
  std::vector<Choice> Apart;
  for (const bool Switching : {true, false}) {
    for (Choice Part : Choices) {
      erase_if(Part.Probes, [&](const Probe &Each) { return switches(Each) != Switching; });
      Part.RemovesCall &= !Switching;
      if (!Switching || !Part.Probes.empty())
        Apart.push_back(std::move(Part));
    }
  }
  return Apart;
}

} // namespace

void markFunction(Function &F, ArrayRef<Choice> Choices, uint64_t Owner, Plan &P) {
  if (any_of(Choices, [](const Choice &Chosen) { return any_of(Chosen.Probes, switches); }))
    FunctionMarker(F, P).run(withSwitchesApart(Choices), Owner);
  else
    FunctionMarker(F, P).run(Choices, Owner);
}

} // namespace tally
