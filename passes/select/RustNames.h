// The names of Rust functions, from either of rustc's manglings.
#ifndef TALLY_SELECT_RUSTNAMES_H
#define TALLY_SELECT_RUSTNAMES_H

#include "Compat.h"

namespace tally {

bool isFromRustc(const Module &M);

bool isRustSymbol(StringRef Mangled);

/// As a backtrace prints it, without the hash of the older mangling.
std::string demangleRust(StringRef Mangled);

/// Whether rustc added the function to adapt another to a vtable or to a function pointer.
bool isRustShim(StringRef Full);

/// Whether the function is the standard library's, even if it was instantiated for another crate.
bool isRustLibrary(const Function &F, StringRef Full);

/// The other ways to write the name; see rules/rust_names.h.
std::string rustSpellings(StringRef Mangled, StringRef Full);

} // namespace tally

#endif
