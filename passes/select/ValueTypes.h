// The source types of values in the front end's IR, worked out from where they come from.
#ifndef TALLY_SELECT_VALUETYPES_H
#define TALLY_SELECT_VALUETYPES_H

#include "select/Variables.h"

namespace tally {

/// Null where it cannot be told for certain.
const DIType *sourceTypeOf(Value &V, Function &F, Variables &Known);

/// The address of the struct that clang has loaded a call's argument from, if it is passing a whole
/// struct in registers. Otherwise null.
Value *structPassedIn(Value &Argument);

/// Null for void, and for a function that this file does not define.
const DIType *returnTypeOf(const Function &F);

/// The function that a call names, if this file defines it.
Function *definedCallee(const CallBase &Call);

/// Whether debug information may decide that an argument, a result or a `case` is unsigned. It may
/// not if it was only added to name enumerators, since that must not rename any row.
bool takesSignsFromDebugInfo();

/// Whether the IR or the debug information says that a value is unsigned.
bool isUnsignedValue(Value &V, Function &F);

} // namespace tally

#endif
