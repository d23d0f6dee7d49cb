#include "plan/Flags.h"

#include "Compat.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"

#include <cstdlib>
#include <mutex>

namespace tally {

void takeFlagsFromEnvironment() {
  static std::once_flag Taken;
  std::call_once(Taken, [] {
    const char *Given = std::getenv("TALLY_PASS_FLAGS");
    SmallVector<StringRef> Names;
    SplitString(Given ? Given : "", Names);
    for (const StringRef Name : Names)
      if (cl::Option *Flag = cl::getRegisteredOptions().lookup(("tally-" + Name).str()))
        Flag->addOccurrence(0, Flag->ArgStr, "true");
  });
}

} // namespace tally
