// How to compute a rule's expression at one site: what is left of it once its names and types are
// resolved. `select/` builds these trees, and `mark/` turns them into instructions.
#ifndef TALLY_SELECT_COMPUTATION_H
#define TALLY_SELECT_COMPUTATION_H

#include "Compat.h"
#include "plan/Shared.h"

#include <memory>

namespace tally {

struct Computation;
using Code = std::shared_ptr<const Computation>;

/// Integers are computed in 64 bits, and addresses as pointers to bytes.
struct Computation {
  enum Step : uint8_t {
    Given,    ///< Source; or, without one, what only the probe's place has: `ret` or `trips`.
    Elapsed,  ///< The nanoseconds that the probe's site took.
    Literal,  ///< The address of a copy of String.
    Convert,  ///< A number or an address, as the type Result.
    Operator, ///< Kind, applied to numbers of one type.
    Offset,   ///< An address plus a number of bytes.
    Load,     ///< What is at an address. A bit-field is in Size bits there, from bit Offsets[0].
    Text,     ///< An address, and the most bytes that may be read there.
    /// Each of these gives its input, or else leaves the hit out.
    NonNull,
    InRange, ///< From 0 up to, but not including, Size.
    WasSet,  ///< The input is a local's address, and the function has come to its end.
    /// Each of these gives the address of a new object of Size bytes.
    Assemble,    ///< The inputs, at their Offsets.
    CopyOnEntry, ///< What was at an address before the call Source, or else on entry.
    Before,      ///< The input as it was on entry.
  };

  Step Does = Given;
  Type *Result = nullptr; ///< Null for text.
  SmallVector<Code, 2> Inputs;
  Value *Source = nullptr;
  tally_expr_kind Kind = TALLY_EXPR_CONSTANT;
  StringRef String;
  bool Unsigned = false; ///< Of the inputs of Convert and Operator.
  uint64_t Size = 0;
  SmallVector<uint64_t, 0> Offsets;
  /// Whether it or an input reads memory, and so must not run unless its value is needed.
  bool Reads = false;
};

} // namespace tally

#endif
