// Promises about a function's effects, which a probe inside it makes false.
#ifndef TALLY_MARK_PURITY_H
#define TALLY_MARK_PURITY_H

#include "Compat.h"

#include "llvm/Analysis/TargetLibraryInfo.h"

namespace tally {

/// Stops LLVM from merging or dropping calls of the functions that `Applies` accepts, and of those
/// that are called indirectly.
void forgetPurity(Module &M, function_ref<bool(const Function &)> Applies);

/// Notes which declared functions are pure, before that is forgotten.
void notePureDeclarations(Module &M, function_ref<bool(const Function &)> Applies);

/// LLVM removes a call of a pure function whose result is unused, so a program may link although
/// the function is defined nowhere. Where all its calls are such, they are made only if it is
/// defined.
bool weakenUnusedPureCalls(Module &M);

/// Whether the function belongs to the C library or the compiler, and so holds no probe.
bool isLibraryDeclaration(const Function &F, const TargetLibraryInfo &Library);

/// Where the program defines a library function of its own, such as malloc, stops LLVM from
/// replacing or removing its calls.
void forgetBuiltin(Function &F, const TargetLibraryInfo &Library);

/// Removes the attributes with which the compiler wrapper had clang keep library calls for the
/// rules to see (rules/builtins.h), so that LLVM optimises those calls as usual.
bool restoreBuiltins(Module &M);

} // namespace tally

#endif
