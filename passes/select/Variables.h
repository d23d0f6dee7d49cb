// The source's variables and constants, and where the IR keeps them.
#ifndef TALLY_SELECT_VARIABLES_H
#define TALLY_SELECT_VARIABLES_H

#include "select/SourceTypes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"

#include <deque>

namespace tally {

/// A function's parameter or local variable.
struct Variable {
  const DILocalVariable *Source = nullptr;
  Value *Address = nullptr; ///< Null once the optimiser has moved it into registers.
  bool Indirect = false;    ///< Address holds a pointer to it.

  /// An IR argument that a parameter arrives in. A small struct may take several.
  struct Piece {
    unsigned Argument;
    uint64_t Offset;
  };
  SmallVector<Piece, 1> Pieces;
  bool PassedByAddress = false; ///< Its one piece points to it.

  StringRef name() const { return Source->getName(); }
  const DIType *type() const { return Source->getType(); }
};

/// The variables of one function, as it is before any probe is added.
class FunctionVariables {
public:
  explicit FunctionVariables(Function &F);

  ArrayRef<const Variable *> parameters() const { return Parameters; }
  const Variable *parameter(StringRef Name) const;
  const Variable *parameterIn(unsigned Argument) const;
  const Variable *at(const Value *Address) const { return ByAddress.lookup(Address); }

  /// Those in scope at a place, innermost first. Without a place, those at the function's end.
  SmallVector<const Variable *, 8> inScope(const DILocation *Where) const;

  /// Whether the function always writes to the variable before it reaches the instruction.
  bool isWrittenBefore(const Variable &Local, const Instruction &I);

private:
  Function &F;
  std::deque<Variable> All;
  SmallVector<const Variable *, 4> Parameters;
  DenseMap<const Value *, const Variable *> ByAddress;
  DenseMap<const DIScope *, SmallVector<const Variable *, 4>> ByScope;
  std::unique_ptr<DominatorTree> Dominators;
};

/// Whether the use of a variable's address only marks its lifetime.
bool isLifetimeUse(const User *Use);

/// A variable of static storage, or a named constant.
struct Global {
  const DIType *Type = nullptr;      ///< Null for most `extern` variables.
  GlobalVariable *Storage = nullptr; ///< Null for a constant.
  Constant *Fixed = nullptr;         ///< A constant's value.
  const DIScope *Scope = nullptr;    ///< For an enumerator, its enum.
  std::string Qualifier;             ///< Such as `::ns::Class`.
};

/// The globals of one module.
class ModuleGlobals {
public:
  explicit ModuleGlobals(Module &M);

  /// What a name, which may be qualified, means in a scope. There are several if it is ambiguous.
  /// An enumerator of `Preferred` comes before all else.
  SmallVector<const Global *, 1> find(StringRef Name, const DIScope *From,
                                      const DIType *Preferred) const;
  const Global *ofStaticMember(const DIDerivedType &Member) const {
    return Members.lookup(&Member);
  }
  const DIType *typeOf(const GlobalVariable &Storage) const { return Types.lookup(&Storage); }
  /// The one struct or class of the source that has this type's name and size, or null. A
  /// function's signature, if given, chooses among the instances of a template.
  const DIType *recordOf(Type *Stored, StringRef Signature = "") const;
  auto names() const { return ByName.keys(); }

private:
  const Global &add(StringRef Name, Global Added);
  void addDescribed(const DIGlobalVariable &Source, GlobalVariable *Storage, Constant *Fixed);
  void addConstantsOf(const DICompositeType &Composite);
  void addExtern(GlobalVariable &Storage);

  Module &M;
  std::deque<Global> All;
  StringMap<SmallVector<const Global *, 1>> ByName;
  StringMap<SmallSetVector<const DIType *, 1>> Records; ///< By their unqualified names.
  DenseMap<const DIDerivedType *, const Global *> Members;
  DenseMap<const GlobalVariable *, const DIType *> Types;
};

/// Finds the variables of a module's functions, and its globals, when they are first needed.
class Variables {
public:
  explicit Variables(Module &M) : M(M) {}

  FunctionVariables &of(Function &F) { return Functions.try_emplace(&F, F).first->second; }
  const ModuleGlobals &globals();
  /// The global that a misspelt name is nearest to, or nothing.
  StringRef nearestGlobal(StringRef Written);
  bool isLibraryFunction(StringRef Name);

  Module &M;

private:
  std::map<const Function *, FunctionVariables> Functions;
  std::unique_ptr<ModuleGlobals> Everywhere;
  StringMap<StringRef> NearestGlobals;
  std::unique_ptr<TargetLibraryInfoImpl> Library;
};

/// Whether the function was compiled with -g, and not only with line tables.
bool hasVariableInfo(const Function &F);

/// The argument that a variable holds on entry, given its value or its slot.
Argument *argumentIn(Value *Location);

} // namespace tally

#endif
