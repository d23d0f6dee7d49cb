# `tally cc` compiles these for each target, so they are installed as source. `flags` has the options
# for that; it turns off loop strength reduction, which trades size for speed even at -Oz.
set(sources cells.c updates.c timers.c dump.c)
set(installed ${TALLY_SHARE_DIR}/tally/runtime)
foreach(file IN ITEMS ${sources} cells.h timers.h updates.h flags)
  configure_file(${file} ${installed}/bare/${file} COPYONLY)
endforeach()
foreach(file IN ITEMS common/name.h include/tally_abi.h include/tally_abi_bare.h)
  string(REPLACE include/ "" name ${file})
  configure_file(../${file} ${installed}/${name} COPYONLY)
endforeach()
list(TRANSFORM sources REPLACE ".+" "#include \"\\0\"\n" OUTPUT_VARIABLE includes)
string(JOIN "" includes ${includes})
file(CONFIGURE OUTPUT ${installed}/bare/all.c CONTENT "${includes}")
configure_file(../include/tally/bare.h ${TALLY_INCLUDE_DIR}/tally/bare.h COPYONLY)

# The library for the processor that Tally itself is built for. A kernel has no red zone, and does
# not save the vector registers.
add_library(tally_bare STATIC ${sources})
target_include_directories(tally_bare PRIVATE .. ../include)
target_compile_options(tally_bare PRIVATE -Os -ffreestanding -fno-strict-aliasing
                       -fno-stack-protector -fno-asynchronous-unwind-tables)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(tally_bare PRIVATE -mno-red-zone -mgeneral-regs-only)
endif()
set_target_properties(tally_bare PROPERTIES OUTPUT_NAME tally-bare
                      ARCHIVE_OUTPUT_DIRECTORY ${TALLY_LIB_DIR})
if(PROJECT_IS_TOP_LEVEL)
  install(TARGETS tally_bare DESTINATION lib)
endif()
