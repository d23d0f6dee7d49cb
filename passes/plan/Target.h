// What the machine that a module is compiled for can give to its probes.
#ifndef TALLY_PLAN_TARGET_H
#define TALLY_PLAN_TARGET_H

#include "Compat.h"

namespace tally {

/// Why no runtime can serve the module, as the end of a sentence. Empty if one can.
std::string whyUnsupported(const Module &M);
/// The same under `set runtime=bare`.
std::string whyNotBare(const Module &M);

/// False if the function may run without a C library, and so without thread-local storage.
bool hasThreadLocalStorage(const Function &F);

bool isX64(const Module &M);

/// Whether the module starts processes or threads behind the C library's back. Those have their
/// parent's thread-local storage, and may share its memory.
bool bypassesLibcToClone(const Module &M);

} // namespace tally

#endif
