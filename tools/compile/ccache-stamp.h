/* `tally cc` includes this when ccache has it preprocess, to put the rules into what ccache hashes.
 * ccache's direct mode would skip that step, and is off for a file that mentions __TIME__. */
#pragma clang system_header
#ifndef __ASSEMBLER__
extern char __tally_rules_stamp[TALLY_RULES_HASH != 1];
#endif
