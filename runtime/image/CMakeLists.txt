# Arena to dump text. The command links this too, to read live files.
add_library(tally_image STATIC
  check.c
  dump_text.c
  enumerators.c
  image.c
  live_file.c
  record_text.c
  rows.c
  shape.c
  switches.c
  totals.c
  tree_text.c
)
target_compile_options(tally_image PRIVATE ${runtime_options})
target_link_libraries(tally_image PUBLIC tally_common tally_os)
