#include "select/Inventory.h"

#include "select/RustNames.h"
#include "select/Select.h"
#include "select/SourceTypes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/xxhash.h"

#include <array>
#include <mutex>

namespace tally {
namespace {

cl::opt<bool> InventoryOption("tally-inventory", cl::ZeroOrMore,
                              cl::desc("Print the sites that rules could choose, for tally build"));

uint32_t traitsOfAssembly(StringRef Text) {
  return Text.contains_insensitive(".inc") ? TALLY_INVENTORY_ASSEMBLER_READS_FILES : 0;
}

uint32_t traitsOf(const CallBase &Call) {
  if (isa<IntrinsicInst>(Call))
    return startsWith(Call.getCalledOperand()->getName(), "llvm.coro.") ? TALLY_INVENTORY_CALLS : 0;
  const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand());
  return TALLY_INVENTORY_CALLS | (Assembly ? traitsOfAssembly(Assembly->getAsmString()) : 0) |
         (Call.hasFnAttr(Attribute::ReturnsTwice) ? TALLY_INVENTORY_SETJMP : 0);
}

uint32_t traitsOf(const Function &F) {
  uint32_t Traits = F.hasAddressTaken() ? TALLY_INVENTORY_FUNCTION_POINTERS : 0;
  if (F.getName() == "main" && !F.isDeclaration())
    Traits |= TALLY_INVENTORY_MAIN;
  for (const Instruction &I : instructions(F))
    if (const auto *Call = dyn_cast<CallBase>(&I))
      Traits |= traitsOf(*Call);
  return Traits;
}

template <typename Items> void writeItems(raw_ostream &Out, const Items &All) {
  Out << toHex(StringRef(reinterpret_cast<const char *>(All.data()), All.size() * sizeof(All[0])));
}

class InventoryWriter {
public:
  explicit InventoryWriter(Symbols &Known) : Known(Known) { addText(""); }

  void addFunction(Function &F, ArrayRef<Site> Found);
  void addLibraryName(const Symbol &Name) { addName(&Name, TALLY_ROLE_LIBRARY); }
  void addMiss(StringRef Rule, StringRef Reason) {
    Misses.push_back({addText(Rule), addText(Reason)});
  }
  void write(raw_ostream &Out, uint32_t Traits) const;

private:
  uint32_t addText(StringRef Added);
  uint32_t addName(const Symbol *Name, uint32_t Role);
  void addSite(const Function &F, const Site &At, bool IsHidden);

  Symbols &Known;
  std::vector<tally_inventory_name> Names{1};
  std::array<std::vector<tally_inventory_site>, TALLY_POINT_KINDS> Sites;
  std::vector<tally_inventory_miss> Misses;
  std::string Text;
  StringMap<uint32_t> Offsets;
  DenseMap<const Symbol *, uint32_t> Indices;
};

uint32_t InventoryWriter::addText(StringRef Added) {
  const auto [Entry, IsNew] = Offsets.try_emplace(Added, Text.size());
  if (IsNew)
    Text.append(Added.begin(), Added.end()).push_back('\0');
  return Entry->second;
}

uint32_t InventoryWriter::addName(const Symbol *Name, uint32_t Role) {
  if (!Name)
    return 0;
  if (!Indices.count(Name)) {
    tally_inventory_name Added{};
    const std::string Choices = Role == TALLY_ROLE_FILE ? "" : Known.cxxSpellings(*Name);
    Added.linked = addName(Name->Linked, 0);
    Added.full = addText(Name->Full);
    Added.mangled = addText(Name->Mangled);
    Added.brief = addText(Name->Short);
    Added.component = addText(Name->Component);
    Added.choices = addText(Choices);
    Added.identity = xxHash64(Name->Mangled + " " + Name->Full + " " + Choices) +
                     (3 * Names[Added.linked].identity);
    Indices[Name] = Names.size();
    Names.push_back(Added);
  }
  const uint32_t Index = Indices[Name];
  Names[Index].roles |= Role;
  return Index;
}

void InventoryWriter::addSite(const Function &F, const Site &At, bool IsHidden) {
  const Place Where = Known.placeOf(F, At.Where);
  Sites[At.Point].push_back({addName(At.Holder, TALLY_ROLE_FUNCTION),
                             addName(At.Subject, 1U << At.Point),
                             addName(&Known.literal(Where.File), TALLY_ROLE_FILE), Where.Line,
                             At.Ordinal, addText(At.Outcome), IsHidden});
}

void InventoryWriter::addFunction(Function &F, ArrayRef<Site> Found) {
  Site Whole;
  Whole.Point = TALLY_POINT_OP;
  Whole.Holder = &Known.of(F);
  addSite(F, Whole, /*IsHidden=*/true);
  Names[Indices[Whole.Holder]].signature = addText(declaredSignature(F));

  const bool HasNoRecords = !refusalOf(F, *Whole.Holder).empty() || isInlineCopy(&F);
  for (const Site &At : Found)
    addSite(F, At, At.Hidden || HasNoRecords);
}

void InventoryWriter::write(raw_ostream &Out, uint32_t Traits) const {
  std::vector<tally_inventory_header> Header(1);
  Header[0].magic = TALLY_INVENTORY_MAGIC;
  Header[0].traits = Traits;
  Header[0].name_count = Names.size();
  Header[0].miss_count = Misses.size();
  Header[0].text_size = Text.size();
  for (unsigned Point = 0; Point < TALLY_POINT_KINDS; ++Point)
    Header[0].first_site[Point + 1] = Header[0].first_site[Point] + Sites[Point].size();
  writeItems(Out, Header);
  writeItems(Out, Names);
  for (const auto &OfPoint : Sites)
    writeItems(Out, OfPoint);
  writeItems(Out, Misses);
  writeItems(Out, Text);
}

/// Returns the module's traits.
uint32_t addModule(Module &M, Symbols &Names, const TargetLibraryInfo &Library,
                   InventoryWriter &Writer) {
  SmallVector<tally_point> Points;
  for (unsigned Point = 0; Point < TALLY_POINT_KINDS; ++Point)
    if (Point != TALLY_POINT_OP)
      Points.push_back(tally_point(Point));
  SiteFinder Finder(M, Names, Phase::Source, Points);

  uint32_t Traits = M.alias_empty() && M.ifunc_empty() ? 0 : TALLY_INVENTORY_FUNCTION_POINTERS;
  Traits |= traitsOfAssembly(M.getModuleInlineAsm());
  for (Function &F : M) {
    Traits |= traitsOf(F);
    if (!F.isDeclaration() && !F.hasFnAttribute(InstrumentedAttribute))
      Writer.addFunction(F, Finder.take(F));
    if (LibFunc Known; F.isDeclarationForLinker() && Library.getLibFunc(F, Known))
      Writer.addLibraryName(Names.of(F));
  }
  Writer.addLibraryName(Names.literal("free")); // any `operator delete` may lead to it
  return Traits;
}

} // namespace

bool isRuleList(const Module &M) {
  return any_of(M.globals(), [](const GlobalVariable &Variable) {
    return startsWith(Variable.getName(), "__tally_rule_list");
  });
}

void takeInventory(Module &M, Plan &P, const TargetLibraryInfo &Library,
                   function_ref<void()> Mark) {
  if (!InventoryOption || isRuleList(M))
    return Mark();
  P.TakesInventory = true;
  Symbols &Names = Symbols::get(M, P);
  InventoryWriter Writer(Names);
  const uint32_t Traits = addModule(M, Names, Library, Writer);
  // rustc links no list of rules, so the module with `main` is as one that has no inventory.
  P.TakesInventory = !(isFromRustc(M) && (Traits & TALLY_INVENTORY_MAIN));

  Mark();
  for (const tally_rule &Rule : P.Rules.all())
    if (const StringRef Reason = P.Rules.reasonForMiss(Rule); !Reason.empty())
      Writer.addMiss(Rule.text, Reason);

  static std::mutex Printing; // rustc compiles several modules at once.
  const std::lock_guard<std::mutex> Lock(Printing);
  Writer.write(outs() << TALLY_INVENTORY_PREFIX, Traits);
  (outs() << "\n").flush();
}

} // namespace tally
