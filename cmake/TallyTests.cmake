# Finds what the tests need, and declares unit tests and fuzzers.

find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
# Debian's python3-* packages, which some tests import, are for the system's interpreter.
find_program(TALLY_PYTHON python3 HINTS /usr/bin REQUIRED)

# Tests that do not depend on the version of LLVM run under this one.
if(19 IN_LIST TALLY_LLVMS)
  set(TALLY_MAIN_LLVM 19)
else()
  list(GET TALLY_LLVMS -1 TALLY_MAIN_LLVM)
endif()
set(main_prefix ${TALLY_LLVM_${TALLY_MAIN_LLVM}_PREFIX})
find_file(TALLY_LIT NAMES lit.py lit HINTS ${main_prefix}/build/utils/lit ${main_prefix}/bin REQUIRED)

set(TALLY_LLVM_BINDIRS "")
foreach(major IN LISTS TALLY_LLVMS)
  string(APPEND TALLY_LLVM_BINDIRS "${major}: r'${TALLY_LLVM_${major}_BINDIR}', ")
endforeach()

# tally_unit_test(NAME [LIBRARIES lib...] [SOURCES file...])
# Builds NAME_test.c as a cmocka program, which lit runs as unit/NAME_test.c.
function(tally_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;SOURCES")
  add_executable(${name}_test ${name}_test.c ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES} PkgConfig::CMOCKA)
  # cmocka passes every test a state that few need.
  target_compile_options(${name}_test PRIVATE -Wno-unused-parameter)
endfunction()

# tally_fuzzer(NAME [LIBRARIES lib...] [SOURCES file...])
# Builds NAME_fuzzer.c, whose seeds are in corpus/NAME/ and whose dictionary, if any, is NAME.dict.
# It is a program only under TALLY_FUZZ; otherwise it is just compiled, to be warned about and linted.
add_custom_target(fuzzers)
function(tally_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;SOURCES")
  if(TALLY_FUZZ)
    add_executable(${name}_fuzzer ${name}_fuzzer.c ${arg_SOURCES})
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers ${name}_fuzzer)
  else()
    add_library(${name}_fuzzer OBJECT ${name}_fuzzer.c)
  endif()
  target_link_libraries(${name}_fuzzer PRIVATE ${arg_LIBRARIES})
endfunction()
