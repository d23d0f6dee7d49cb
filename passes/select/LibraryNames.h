// The names that the source has for functions of the C library, which its headers and clang change.
#ifndef TALLY_SELECT_LIBRARYNAMES_H
#define TALLY_SELECT_LIBRARYNAMES_H

#include "Compat.h"

namespace tally {

/// Without what fortification or a C standard adds: `__printf_chk` and `__isoc99_scanf`.
StringRef undecorated(StringRef Symbol);

/// The function that the headers redirect to an undecorated symbol, such as `fopen` for `fopen64`.
/// Otherwise the symbol.
std::string redirectedFrom(StringRef Symbol, const Module &M);

/// The function that clang has turned into this instruction or intrinsic, or nothing.
std::string loweredFunction(const Instruction &I);

/// Whether the function is one of glibc's checking wrappers around a library call.
bool isFortifyWrapper(const Function &F);

/// The operands that are a call's arguments as the source wrote them: without a struct-return
/// pointer, and without what a fortified form adds.
SmallVector<unsigned, 8> sourceArguments(const Instruction &Call);

} // namespace tally

#endif
