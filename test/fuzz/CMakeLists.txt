tally_fuzzer(pattern LIBRARIES tally_rules tally_common)
tally_fuzzer(rules LIBRARIES tally_rules tally_common)
tally_fuzzer(log LIBRARIES tally_profile)
tally_fuzzer(ev LIBRARIES tally_profile)
