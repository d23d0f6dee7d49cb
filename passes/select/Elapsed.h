// What the term `elapsed` asks of a probe.
#ifndef TALLY_SELECT_ELAPSED_H
#define TALLY_SELECT_ELAPSED_H

#include "select/Probe.h"

namespace tally {

bool isElapsed(const tally_expr &Tree);

/// Makes a rule's probe fire when its call or visit ends, and gives a record of times its unit and
/// its buckets. It is for a site where `elapsed` is the time, and no parameter.
void makeTimed(Probe &Wanted, const tally_settings &Settings);

} // namespace tally

#endif
