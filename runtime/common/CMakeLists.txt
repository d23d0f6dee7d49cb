add_library(tally_common OBJECT
  buckets.c
  bytes.c
  name.c
  out.c
  pattern.c
  pattern_glob.c
  pattern_match.c
  pattern_regex.c
)
target_include_directories(tally_common PUBLIC .. ../include)
# Every instrumented program carries these, and few ever run them.
set_source_files_properties(pattern.c pattern_glob.c pattern_match.c pattern_regex.c
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)
set_source_files_properties(bytes.c out.c
                            PROPERTIES COMPILE_OPTIONS "${runtime_options};$<$<CONFIG:Release>:-O2>")
