#include "plan/CallPaths.h"

#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace tally {
namespace {

/// A bundle's operands are indices into this list of the module's.
constexpr StringLiteral FrameNames = "tally.frames";

CallBase *withBundles(CallBase &Old, ArrayRef<OperandBundleDef> Bundles) {
  CallBase *New = CallBase::Create(&Old, Bundles);
  New->copyMetadata(Old);
  ReplaceInstWithInst(&Old, New);
  return New;
}

} // namespace

bool hasKey(const tally_rule &Rule, tally_key Key) {
  return any_of(ArrayRef<tally_breakdown>(Rule.breakdowns, Rule.breakdown_count),
                [&](const tally_breakdown &By) { return tally_caller_key(By.value.tree) == Key; });
}

bool usesKey(const RuleSet &Rules, tally_key Key) {
  return any_of(Rules.all(),
                [&](const tally_rule &Rule) { return Rules.isActive(Rule) && hasKey(Rule, Key); });
}

bool CallPaths::exist() const { return M.getNamedMetadata(FrameNames); }

void CallPaths::attach(CallBase &Call, StringRef Component) {
  LLVMContext &Context = M.getContext();
  NamedMDNode *Names = M.getOrInsertNamedMetadata(FrameNames);
  std::vector<Value *> Path;
  if (!Component.empty()) {
    const auto [Known, IsNew] = Indices.try_emplace(Component, Names->getNumOperands());
    if (IsNew)
      Names->addOperand(MDNode::get(Context, MDString::get(Context, Component)));
    Path.push_back(ConstantInt::get(Type::getInt32Ty(Context), Known->second));
  }
  SmallVector<OperandBundleDef, 1> Bundles;
  Call.getOperandBundlesAsDefs(Bundles);
  Bundles.emplace_back("deopt", std::move(Path));
  withBundles(Call, Bundles);
}

std::optional<SmallVector<StringRef, 4>> CallPaths::of(const CallBase &Call) const {
  const auto Bundle = Call.getOperandBundle(LLVMContext::OB_deopt);
  if (!Bundle)
    return std::nullopt;
  const NamedMDNode *Names = M.getNamedMetadata(FrameNames);
  SmallVector<StringRef, 4> Path;
  for (const Use &Index : Bundle->Inputs) {
    const MDNode *Name = Names->getOperand(cast<ConstantInt>(Index)->getZExtValue());
    Path.push_back(cast<MDString>(Name->getOperand(0))->getString());
  }
  return Path;
}

CallBase *CallPaths::detach(CallBase &Call) {
  SmallVector<OperandBundleDef, 1> Bundles;
  Call.getOperandBundlesAsDefs(Bundles);
  erase_if(Bundles, [](const OperandBundleDef &Bundle) { return Bundle.getTag() == "deopt"; });
  return withBundles(Call, Bundles);
}

void CallPaths::erase() { M.getNamedMetadata(FrameNames)->eraseFromParent(); }

bool isSystemSymbol(StringRef Name) {
  static const Regex Pattern(
      "^_Z(n[wa]|d[la]|Z?N?[KVRO]*(S[abdiost]|9__gnu_cxx))|"
      "^([cmv]alloc|realloc(array)?|aligned_alloc|(posix_)?memalign|free|strn?dup|get(line|delim)|"
      "v?asprintf|qsort(_r)?|[blt]search|[lt]find|t(delete|walk|walk_r|destroy)|n?ftw(64)?|"
      "scandir(64)?|(pthread|call)_once|dl_iterate_phdr|__kmpc_fork_(call|teams))$");
  return Pattern.match(Name);
}

} // namespace tally
