tally_unit_test(name LIBRARIES tally_common)
tally_unit_test(pattern LIBRARIES tally_common)
