#include "mark/DebugInfo.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/Support/CommandLine.h"

namespace tally {
namespace {

enum class Kept : uint8_t { Nothing, Directives, Lines, UsedTypes, All };

cl::opt<Kept>
    KeptOption("tally-keep-debug-info",
               cl::desc("The debug information to keep once the rules have used it"),
               cl::init(Kept::All), cl::ZeroOrMore,
               cl::values(clEnumValN(Kept::Nothing, "none", "as with -g0"),
                          clEnumValN(Kept::Directives, "line-directives-only",
                                     "as with -gline-directives-only"),
                          clEnumValN(Kept::Lines, "line-tables-only", "as with -gline-tables-only"),
                          clEnumValN(Kept::UsedTypes, "used-types", "as with -g"),
                          clEnumValN(Kept::All, "all", "all of it")));

/// Without unused types, clang retains only those of explicit casts, which are pointers and
/// numbers.
void dropUnusedTypes(DICompileUnit &Unit) {
  SmallVector<Metadata *, 16> Used;
  copy_if(Unit.getRetainedTypes(), std::back_inserter(Used), [](const DIScope *Retained) {
    return !isa<DICompositeType>(Retained) && Retained->getTag() != dwarf::DW_TAG_typedef;
  });
  Unit.replaceRetainedTypes(MDTuple::get(Unit.getContext(), Used));
}

/// A unit's kind cannot be changed, so its functions move to a new one.
void setEmissionKind(Module &M, DICompileUnit::DebugEmissionKind Kind) {
  DebugInfoFinder Finder;
  Finder.processModule(M);
  M.getNamedMetadata("llvm.dbg.cu")->clearOperands();
  DenseMap<const DICompileUnit *, DICompileUnit *> Successors;
  for (const DICompileUnit *Old : Finder.compile_units())
    Successors[Old] = DIBuilder(M).createCompileUnit(
        Old->getSourceLanguage(), Old->getFile(), Old->getProducer(), Old->isOptimized(),
        Old->getFlags(), Old->getRuntimeVersion(), "", Kind, 0, Old->getSplitDebugInlining(),
        Old->getDebugInfoForProfiling(), Old->getNameTableKind());
  for (DISubprogram *Source : Finder.subprograms())
    if (Source->getUnit())
      Source->replaceUnit(Successors.lookup(Source->getUnit()));
}

} // namespace

bool dropAddedDebugInfo(Module &M) {
  if (KeptOption == Kept::All || none_of(M.debug_compile_units(), [](const DICompileUnit *Unit) {
        return Unit->getEmissionKind() == DICompileUnit::FullDebug;
      }))
    return false;
  if (KeptOption == Kept::UsedTypes) {
    for (DICompileUnit *Unit : M.debug_compile_units())
      dropUnusedTypes(*Unit);
    return true;
  }
  stripNonLineTableDebugInfo(M);
  const unsigned Assignment = M.getContext().getMDKindID("DIAssignID");
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      I.setMetadata(Assignment, nullptr);
  if (KeptOption != Kept::Lines)
    setEmissionKind(M, KeptOption == Kept::Nothing ? DICompileUnit::NoDebug
                                                   : DICompileUnit::DebugDirectivesOnly);
  return true;
}

} // namespace tally
