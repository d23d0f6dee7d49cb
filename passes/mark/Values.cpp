#include "mark/Values.h"

#include "mark/Arithmetic.h"
#include "plan/Standby.h"
#include "select/Api.h"

#include "llvm/IR/MDBuilder.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace tally {
namespace {

const char *rowOf(LeftOut Reason) {
  switch (Reason) {
  case LeftOut::NullPointer:
    return TALLY_LEFT_OUT_NULL;
  case LeftOut::BadIndex:
    return TALLY_LEFT_OUT_INDEX;
  case LeftOut::NotSet:
    return TALLY_LEFT_OUT_UNSET;
  case LeftOut::WasOff:
    return nullptr;
  }
  llvm_unreachable("no such reason");
}

/// The program may hold an undefined value harmlessly; a probe must not branch on one.
Value *freeze(IRBuilderBase &Builder, Value *Any) {
  return isa<Constant, AllocaInst>(Any) && !isa<UndefValue>(Any) ? Any : Builder.CreateFreeze(Any);
}

Value *byteAddress(IRBuilderBase &Builder, Value *Address) {
  return Builder.CreatePointerCast(Address, pointerTo(Builder.getInt8Ty()));
}

/// These functions touch nothing of the program's but the text, so they hinder the optimiser
/// little.
Value *callOnText(IRBuilderBase &Builder, StringRef Name, Type *Result,
                  ArrayRef<Value *> Arguments) {
  CallInst *Call = callRuntime(Builder, Name, Result, Arguments);
  Call->setOnlyAccessesInaccessibleMemOrArgMem();
  Call->addFnAttr(Attribute::WillReturn);
  for (unsigned Index = Result->isVoidTy() ? 1 : 0; Index < Arguments.size(); ++Index)
    if (Arguments[Index]->getType()->isPointerTy())
      Call->addParamAttr(Index, Attribute::ReadOnly);
  return Call;
}

} // namespace

AllocaInst *SavedValues::allocate(Type *Content) {
  return IRBuilder<>(&F.getEntryBlock().front()).CreateAlloca(Content, nullptr, "tally.saved");
}

/// Any use of a local but a load may be what gives it a value.
AllocaInst *SavedValues::flagOf(AllocaInst &Local) {
  AllocaInst *&Flag = Flags[&Local];
  if (Flag)
    return Flag;
  Flag = allocate(Type::getInt1Ty(F.getContext()));
  IRBuilder<> Builder(startOf(F.getEntryBlock()));
  Builder.CreateStore(Builder.getFalse(), Flag);
  for (User *Use : Local.users()) {
    if (isLifetimeUse(Use) || isa<LoadInst, PHINode>(Use))
      continue;
    Builder.SetInsertPoint(cast<Instruction>(Use));
    Builder.CreateStore(Builder.getTrue(), Flag);
  }
  return Flag;
}

void SavedValues::finish() {
  SmallVector<Instruction *, 4> Ends;
  for (Instruction &I : instructions(F))
    if (!Flags.empty() && I.isLifetimeStartOrEnd())
      if (Value *Address = cast<CallInst>(I).getArgOperand(cast<CallInst>(I).arg_size() - 1);
          Flags.count(dyn_cast<AllocaInst>(Address->stripPointerCasts())))
        Ends.push_back(&I);
  for (Instruction *End : Ends)
    End->eraseFromParent();
}

/// Makes the anchor begin a block, which the builder then stands before.
BasicBlock *ValueEmitter::afterProbe() {
  if (!After) {
    BasicBlock *Head = Anchor->getParent();
    const bool AtAnchor = &*Builder.GetInsertPoint() == Anchor;
    After = Head->splitBasicBlock(Anchor, "tally.after");
    if (AtAnchor)
      Builder.SetInsertPoint(Head->getTerminator());
  }
  return After;
}

void ValueEmitter::require(Value *Holds, LeftOut Reason) {
  if (Holds == Builder.getTrue())
    return;
  LLVMContext &Context = Builder.getContext();
  BasicBlock *Skip = BasicBlock::Create(Context, "tally.left_out", &Saved.F);
  IRBuilder<> Cold(BranchInst::Create(afterProbe(), Skip));
  Cold.SetCurrentDebugLocation(Builder.getCurrentDebugLocation());
  if (Saving) {
    Cold.CreateStore(Cold.getInt8(uint8_t(Reason)), Saving->Failure);
    if (!is_contained(Saving->Reasons, Reason))
      Saving->Reasons.push_back(Reason);
  } else if (rowOf(Reason) && (InKey || !Wanted.BreaksDown)) {
    // A breakdown counts only the hits that its whole has and its rows lack.
    ProbeDescriptor Count;
    Count.Name = Wanted.Desc.Name + rowOf(Reason);
    Count.Where = Wanted.Desc.Where;
    Count.Local = Wanted.Desc.Local;
    Count.OmitZero = true;
    Count.Standby = Wanted.Desc.Standby;
    Marker::create(Cold, Saved.P.intern(Count), Cold.getInt64(1));
  }
  Instruction *Next = &*Builder.GetInsertPoint();
  BasicBlock *Head = Next->getParent(), *Rest = Head->splitBasicBlock(Next, "tally.valid");
  BranchInst *Test = BranchInst::Create(Rest, Skip, Holds);
  constexpr uint32_t Likely = 2000;
  Test->setMetadata(LLVMContext::MD_prof, MDBuilder(Context).createBranchWeights(Likely, 1));
  ReplaceInstWithInst(Head->getTerminator(), Test);
  Builder.SetInsertPoint(Next);
}

void ValueEmitter::requireOn() {
  guard(Builder, askSwitch(Builder, Wanted.Desc, Saved.P), usuallyOff(Builder.getContext()));
}

/// Runs only the side that the condition chooses.
SmallVector<Value *, 2> ValueEmitter::choose(Value *Condition,
                                             function_ref<SmallVector<Value *, 2>(bool)> Side) {
  afterProbe();
  Instruction *Next = &*Builder.GetInsertPoint(), *Ends[2] = {};
  SplitBlockAndInsertIfThenElse(Condition, Next, &Ends[1], &Ends[0]);
  SmallVector<Value *, 2> Results[2];
  for (const bool Holds : {true, false}) {
    const auto Dominating = Emitted;
    Builder.SetInsertPoint(Ends[Holds]);
    Results[Holds] = Side(Holds);
    Emitted = Dominating;
  }
  Builder.SetInsertPoint(Next);
  SmallVector<Value *, 2> Merged;
  for (unsigned Index = 0; Index < Results[0].size(); ++Index) {
    PHINode *Phi = Builder.CreatePHI(Results[0][Index]->getType(), 2);
    for (const bool Holds : {true, false})
      Phi->addIncoming(Results[Holds][Index], Ends[Holds]->getParent());
    Merged.push_back(Phi);
  }
  return Merged;
}

SmallVector<Instruction *, 1> ValueEmitter::entriesOf(const Computation &Step) {
  if (Step.Does == Computation::CopyOnEntry)
    return {Step.Source ? cast<Instruction>(Step.Source) : Saved.Places.entry()};
  if (!VisitStarts.empty())
    return {VisitStarts.begin(), VisitStarts.end()};
  return {Chosen.At.call() ? Chosen.At.call() : Saved.Places.entry()};
}

void ValueEmitter::save(const Computation &Step, SavedValues::Slot &Into) {
  Saving = &Into;
  if (Wanted.Desc.Standby) {
    Builder.CreateStore(Builder.getInt8(uint8_t(LeftOut::WasOff)), Into.Failure);
    if (!is_contained(Into.Reasons, LeftOut::WasOff))
      Into.Reasons.push_back(LeftOut::WasOff);
    requireOn();
  }
  Builder.CreateStore(Builder.getInt8(0), Into.Failure);
  const Computation &Input = *Step.Inputs[0];
  if (Step.Does == Computation::CopyOnEntry) {
    Builder.CreateMemCpy(Into.Content, Align(1), emit(Input), Align(1), Step.Size);
  } else if (Step.Result) {
    Builder.CreateStore(emit(Input), Into.Content);
  } else {
    const Text Then = emitText(Input);
    callOnText(Builder, "__tally_text_copy", Builder.getVoidTy(),
               {byteAddress(Builder, Into.Content), Then.Start, Then.Limit});
  }
}

/// Where a value from an earlier moment is kept. The first use adds the code that puts it there.
/// Null if the probe stands at that very moment.
AllocaInst *ValueEmitter::recall(const Computation &Step) {
  const auto Entries = entriesOf(Step);
  if (is_contained(Entries, Anchor))
    return nullptr;
  const auto Key = std::make_pair(&Step, Wanted.Desc.Standby ? &Wanted : nullptr);
  SavedValues::Slot Kept = Saved.Slots.lookup(Key);
  if (!Kept.Content) {
    const uint64_t Bytes = Step.Result ? Step.Size : uint64_t(TALLY_MAX_TEXT);
    Kept.Content = Saved.allocate(Bytes ? ArrayType::get(Builder.getInt8Ty(), Bytes) : Step.Result);
    Kept.Failure = Saved.allocate(Builder.getInt8Ty());
    for (Instruction *Entry : Entries) {
      IRBuilder<> There(Entry);
      ValueEmitter(There, Chosen, Wanted, Saved).save(Step, Kept);
    }
    Saved.Slots[Key] = Kept;
    Builder.SetInsertPoint(&*Builder.GetInsertPoint()); // its block may have been split
  }
  for (const LeftOut Reason : Kept.Reasons)
    require(Builder.CreateICmpNE(Builder.CreateLoad(Builder.getInt8Ty(), Kept.Failure),
                                 Builder.getInt8(uint8_t(Reason))),
            Reason);
  return Kept.Content;
}

ValueEmitter::Text ValueEmitter::emitText(const Computation &Step) {
  if (Step.Does == Computation::Before) {
    AllocaInst *Copy = recall(Step);
    return Copy ? Text{byteAddress(Builder, Copy), Builder.getInt64(TALLY_MAX_TEXT)}
                : emitText(*Step.Inputs[0]);
  }
  if (Step.Does == Computation::Operator) {
    const auto Parts = choose(emitTruth(Builder, emit(*Step.Inputs[0])), [&](bool Holds) {
      const Text Side = emitText(*Step.Inputs[Holds ? 1 : 2]);
      return SmallVector<Value *, 2>{Side.Start, Side.Limit};
    });
    return {Parts[0], Parts[1]};
  }
  const Text Found{emit(*Step.Inputs[0]), emit(*Step.Inputs[1])};
  // An empty string_view may point nowhere.
  if (Step.Inputs[0]->Does != Computation::Literal)
    require(
        Builder.CreateOr(Builder.CreateIsNotNull(Found.Start), Builder.CreateIsNull(Found.Limit)),
        LeftOut::NullPointer);
  return Found;
}

Value *ValueEmitter::emitOperator(const Computation &Step) {
  const auto &In = Step.Inputs;
  if (!In[0]->Result) {
    const Text Left = emitText(*In[0]), Right = emitText(*In[1]);
    Value *Equal = callOnText(Builder, "__tally_text_equal", Builder.getInt64Ty(),
                              {Left.Start, Left.Limit, Right.Start, Right.Limit});
    return Step.Kind == TALLY_EXPR_EQUAL ? Equal : Builder.CreateIsNull(Equal);
  }
  Value *First = emit(*In[0]);
  switch (Step.Kind) {
  case TALLY_EXPR_NEGATE:
    return First->getType()->isIntegerTy() ? Builder.CreateNeg(First) : Builder.CreateFNeg(First);
  case TALLY_EXPR_NOT:
    return Builder.CreateNot(emitTruth(Builder, First));
  case TALLY_EXPR_AND:
  case TALLY_EXPR_OR: {
    const bool NeedsBoth = Step.Kind == TALLY_EXPR_AND;
    Value *Left = emitTruth(Builder, First);
    if (!In[1]->Reads)
      return Builder.CreateBinOp(NeedsBoth ? Instruction::And : Instruction::Or, Left,
                                 emitTruth(Builder, emit(*In[1])));
    return choose(Left, [&](bool Holds) -> SmallVector<Value *, 2> {
      return {Holds == NeedsBoth ? emitTruth(Builder, emit(*In[1])) : Builder.getInt1(Holds)};
    })[0];
  }
  case TALLY_EXPR_CHOICE:
    return choose(emitTruth(Builder, First), [&](bool Holds) -> SmallVector<Value *, 2> {
      return {emit(*In[Holds ? 1 : 2])};
    })[0];
  default:
    return emitBinary(Builder, Step.Kind, First, emit(*In[1]), Step.Unsigned);
  }
}

Value *ValueEmitter::emitLoad(const Computation &Step) {
  Type *Stored = Step.Size ? Builder.getIntNTy(Step.Size) : Step.Result;
  Value *Address = Builder.CreatePointerCast(emit(*Step.Inputs[0]), pointerTo(Stored));
  LoadInst *Load = Builder.CreateAlignedLoad(Stored, Address, Align(1));
  // A sanitizer must not blame the program for what a rule reads.
  Load->setMetadata("nosanitize", MDNode::get(Builder.getContext(), {}));
  Value *Content = freeze(Builder, Load);
  return Step.Size ? Builder.CreateTrunc(Builder.CreateLShr(Content, Step.Offsets[0]), Step.Result)
                   : Content;
}

/// A piece may be wider than what is left of the struct.
Value *ValueEmitter::emitAssembly(const Computation &Step) {
  const DataLayout &Layout = Saved.F.getParent()->getDataLayout();
  uint64_t Size = Step.Size;
  for (const auto &[Piece, Offset] : zip(Step.Inputs, Step.Offsets))
    Size = std::max<uint64_t>(Size, Offset + Layout.getTypeAllocSize(Piece->Result));
  Value *Object = byteAddress(Builder, Saved.allocate(ArrayType::get(Builder.getInt8Ty(), Size)));
  for (const auto &[Piece, Offset] : zip(Step.Inputs, Step.Offsets)) {
    Value *Address = Builder.CreateConstGEP1_64(Builder.getInt8Ty(), Object, Offset);
    Builder.CreateAlignedStore(Piece->Source ? Piece->Source : Local,
                               Builder.CreatePointerCast(Address, pointerTo(Piece->Result)),
                               Align(1));
  }
  return Object;
}

Value *ValueEmitter::compute(const Computation &Step) {
  auto Input = [&](unsigned Index) { return emit(*Step.Inputs[Index]); };
  switch (Step.Does) {
  case Computation::Given:
    return freeze(Builder, Step.Source ? Step.Source : Local);
  case Computation::Elapsed:
    return Elapsed;
  case Computation::Literal:
    return byteAddress(Builder, Builder.CreateGlobalString(Step.String, "tally.text"));
  case Computation::Convert:
    return emitConversion(Builder, Input(0), Step.Result, Step.Unsigned);
  case Computation::Operator: {
    Value *Result = emitOperator(Step);
    return Result->getType()->isIntegerTy(1) ? Builder.CreateZExt(Result, Step.Result) : Result;
  }
  case Computation::Offset: {
    Value *Base = Input(0);
    return Builder.CreateGEP(Builder.getInt8Ty(), Base, Input(1));
  }
  case Computation::Load:
    return emitLoad(Step);
  case Computation::NonNull:
    require(Builder.CreateIsNotNull(Input(0)), LeftOut::NullPointer);
    return Input(0);
  case Computation::InRange:
    require(Builder.CreateICmpULT(Input(0), Builder.getInt64(Step.Size)), LeftOut::BadIndex);
    return Input(0);
  case Computation::WasSet:
    require(Builder.CreateLoad(Builder.getInt1Ty(), Saved.flagOf(*cast<AllocaInst>(Input(0)))),
            LeftOut::NotSet);
    return Input(0);
  case Computation::Assemble:
    return emitAssembly(Step);
  case Computation::CopyOnEntry:
  case Computation::Before:
    if (AllocaInst *Kept = recall(Step))
      return Step.Does == Computation::Before ? Builder.CreateLoad(Step.Result, Kept)
                                              : byteAddress(Builder, Kept);
    return Input(0);
  case Computation::Text:
    break;
  }
  llvm_unreachable("text is not one value");
}

Value *ValueEmitter::emit(const Computation &Step) {
  if (Value *Known = Emitted.lookup(&Step))
    return Known;
  Value *Result = compute(Step);
  return Emitted[&Step] = Result;
}

/// The runtime keeps one copy of each text, and gives a number for it.
Value *ValueEmitter::emitRoot(const tally_expr &Tree) {
  if (codeOf(Tree).Result)
    return emit(codeOf(Tree));
  const Text Key = emitText(codeOf(Tree));
  return callOnText(Builder, "__tally_text_key", Builder.getInt64Ty(),
                    {Builder.getInt64(xxHash64(Wanted.Desc.Name)), Key.Start, Key.Limit});
}

Value *ValueEmitter::condition() {
  return Wanted.Condition ? emitTruth(Builder, emitRoot(*Wanted.Condition)) : nullptr;
}

Value *ValueEmitter::operand() {
  if (Wanted.Tree)
    return emitRoot(*Wanted.Tree);
  if (!Wanted.TakesMarkValue)
    return Builder.getInt64(Wanted.Constant);
  Value *Given = cast<CallBase>(Chosen.At.At)->getArgOperand(Chosen.At.Api->ValueIndex);
  Given = freeze(Builder, Given);
  return Given->getType()->isIntegerTy()
             ? Builder.CreateSExtOrTrunc(Given, Builder.getInt64Ty())
             : Builder.CreateBitOrPointerCast(Given, Builder.getInt64Ty());
}

Value *ValueEmitter::key() {
  InKey = true;
  if (Wanted.Desc.Key == TALLY_KEY_TARGET)
    return Builder.CreatePtrToInt(freeze(Builder, cast<CallBase>(Chosen.At.At)->getCalledOperand()),
                                  Builder.getInt64Ty());
  return Wanted.Key ? emitRoot(*Wanted.Key) : nullptr;
}

} // namespace tally
