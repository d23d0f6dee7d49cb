# The part that the command links too, to read live files.
add_library(tally_os STATIC clock.c file.c file_status.c loader.c memory.c pool.c system_call.c)
target_compile_options(tally_os PRIVATE ${runtime_options})
target_link_libraries(tally_os PUBLIC tally_common)
