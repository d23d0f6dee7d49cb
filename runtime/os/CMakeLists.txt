add_library(tally_os STATIC
  os.c
  pool.c
  proc.c
)
target_compile_options(tally_os PRIVATE ${runtime_options})
target_link_libraries(tally_os PUBLIC tally_common)
