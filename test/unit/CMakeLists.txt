tally_unit_test(name LIBRARIES tally_common)
tally_unit_test(pattern LIBRARIES tally_common)
tally_unit_test(rules LIBRARIES tally_rules tally_common)
tally_unit_test(index LIBRARIES tally_rules tally_common)
