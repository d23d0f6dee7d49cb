add_library(tally_common OBJECT
  buckets.c
  bytes.c
  dump_writer.c
  name.c
  out.c
  packing.c
  pattern.c
  pattern_glob.c
  pattern_match.c
  pattern_regex.c
  records.c
  standby_line.c
)
target_include_directories(tally_common PUBLIC .. ../include)
target_compile_options(tally_common PRIVATE ${runtime_options})
# These run for each sample, or for each byte of a dump or of a name.
set_source_files_properties(buckets.c bytes.c dump_writer.c name.c out.c packing.c
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
