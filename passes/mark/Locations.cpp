#include "mark/Locations.h"

#include "plan/Diagnostics.h"
#include "select/RustNames.h"

#include "llvm/IR/DebugInfo.h"

namespace tally {
namespace {

/// Remarks, gcov and profile-guided optimisation ask clang for the same kind of lines.
bool othersReadLocations(Module &M) {
  LLVMContext &Context = M.getContext();
  return Context.getLLVMRemarkStreamer() || Context.getDiagHandlerPtr()->isAnyRemarkEnabled() ||
         M.getNamedMetadata("llvm.gcov") ||
         any_of(M, [](const Function &F) { return F.hasFnAttribute("use-sample-profile"); });
}

} // namespace

void checkLocations(const Module &M, const RuleSet &Rules) {
  if (all_of(M, [](const Function &F) { return F.isDeclaration(); }))
    return;
  const bool HasLines = M.getNamedMetadata("llvm.dbg.cu");
  const bool HasVariables = any_of(M.debug_compile_units(), [](const DICompileUnit *Unit) {
    return Unit->getEmissionKind() == DICompileUnit::FullDebug;
  });
  for (const tally_rule &Rule : Rules.all()) {
    if (!Rules.isActive(Rule))
      continue;
    if (Rule.uses_name && !HasVariables)
      reportWarning(M, Rules.describe(Rule) + " names a parameter, which needs -g");
    else if ((Rule.point == TALLY_POINT_LINE || Rule.lines.last != 0) && !HasLines)
      reportWarning(M,
                    Rules.describe(Rule) + " names a line, which needs -g or -gline-tables-only");
    else if (!HasLines && isFromRustc(M) &&
             (Rule.point == TALLY_POINT_LOOP || Rule.point == TALLY_POINT_BRANCH))
      reportWarning(M, Rules.describe(Rule) + " may count wrongly in Rust without -g");
  }
}

bool hasLaterRules(const RuleSet &Rules) {
  return any_of(Rules.all(),
                [](const tally_rule &Rule) { return Rule.late || Rule.point == TALLY_POINT_MARK; });
}

bool dropUnusedLocations(Module &M, const Plan &P) {
  // debug_compile_units() skips the units whose lines are tracked but not emitted.
  const bool OnlyTracked = M.getNamedMetadata("llvm.dbg.cu") && M.debug_compile_units().empty();
  const bool RulesAreDone = (P.TakesInventory || !P.Rules.all().empty()) && !hasLaterRules(P.Rules);
  return OnlyTracked && RulesAreDone && !othersReadLocations(M) && StripDebugInfo(M);
}

} // namespace tally
