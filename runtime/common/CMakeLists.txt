add_library(tally_common OBJECT
  buckets.c
)
target_include_directories(tally_common PUBLIC .. ../include)
