#ifndef TALLY_LOWER_BARETEXT_H
#define TALLY_LOWER_BARETEXT_H

#include "lower/Layout.h"

namespace tally {

/// A module's rules and counters, as the script of tally_abi_bare.h.
std::string bareScript(const Plan &P, const Layout &Slots, bool ListsAllRules);

/// The texts of a struct tally_bare_record.
struct BareRecordText {
  std::string File, Text;
};

BareRecordText bareRecordText(const Plan &P, DescriptorId Id);

} // namespace tally

#endif
