add_library(tally_common OBJECT
  buckets.c
  name.c
  pattern.c
  pattern_glob.c
  pattern_match.c
  pattern_regex.c
)
target_include_directories(tally_common PUBLIC .. ../include)
# Every instrumented program carries these, and few ever run them.
set_source_files_properties(pattern.c pattern_glob.c pattern_match.c pattern_regex.c
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)
