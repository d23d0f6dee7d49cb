#include "select/Elapsed.h"

namespace tally {
namespace {

/// A percentile is reported as the end of its bucket, which is then at most 1/16 too high.
constexpr uint32_t LeastSplitOfTimes = 16;

bool mentionsElapsed(const tally_expr *Tree) {
  return Tree && (isElapsed(*Tree) || mentionsElapsed(Tree->left) || mentionsElapsed(Tree->right));
}

bool isConstant(const tally_expr *Tree) {
  if (!Tree || Tree->kind == TALLY_EXPR_CONSTANT || Tree->kind == TALLY_EXPR_REAL)
    return true;
  return Tree->left && isConstant(Tree->left) && isConstant(Tree->right);
}

/// `elapsed/trips` is still in nanoseconds, but `elapsed/1000` and `elapsed>1ms` are not.
bool isInNanoseconds(const tally_expr *Tree) {
  if (!Tree)
    return false;
  switch (Tree->kind) {
  case TALLY_EXPR_ADD:
  case TALLY_EXPR_SUBTRACT:
  case TALLY_EXPR_MIN:
  case TALLY_EXPR_MAX:
  case TALLY_EXPR_UNSIGNED:
  case TALLY_EXPR_ALTERNATIVES:
    return isInNanoseconds(Tree->left) || isInNanoseconds(Tree->right);
  case TALLY_EXPR_CHOICE:
    return isInNanoseconds(Tree->right);
  case TALLY_EXPR_DIVIDE:
    return isInNanoseconds(Tree->left) && !isConstant(Tree->right) && !mentionsElapsed(Tree->right);
  default:
    return isElapsed(*Tree);
  }
}

} // namespace

bool isElapsed(const tally_expr &Tree) {
  return Tree.kind == TALLY_EXPR_NAME && StringRef(Tree.name) == TALLY_ELAPSED;
}

void makeTimed(Probe &Wanted, const tally_settings &Settings) {
  const tally_rule &Rule = *Wanted.Rule;
  ProbeDescriptor &Desc = Wanted.Desc;
  // A count of the point itself keeps its meaning, even if a breakdown of it is by `elapsed`.
  const bool CountsPoint = Desc.Op == TALLY_OP_COUNT && !Wanted.Tree && !Wanted.Condition &&
                           !Wanted.Key && !(Rule.name && startsWith(Desc.Name, Rule.name));
  if (CountsPoint)
    return;
  Wanted.Timed = true;
  if (Wanted.When == Probe::OnHit || (Wanted.When == Probe::OnReturn && !Rule.uses_ret))
    Wanted.When = Probe::OnEnd;
  Desc.Nanoseconds = isInNanoseconds(Wanted.Tree);
  // So many buckets would fill the memory of a small chip.
  if (recordKind(Desc.Op) == "hist" && Desc.Buckets == 0 && mentionsElapsed(Wanted.Tree) &&
      !Settings.bare)
    Desc.Buckets = std::max(LeastSplitOfTimes, Settings.buckets);
}

} // namespace tally
