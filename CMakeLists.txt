cmake_minimum_required(VERSION 3.21)
project(Tally VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Exact counters, histograms and timers for compiled programs")

option(TALLY_WERROR "Treat warnings as errors" OFF)
option(TALLY_TESTS "Build the tests" OFF)
option(TALLY_FUZZ "Build everything with libFuzzer's coverage, ASan and UBSan; needs clang" OFF)
set(TALLY_LLVM_VERSIONS "" CACHE STRING
    "LLVM major versions to build the pass for; empty for all that are installed")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra $<$<BOOL:${TALLY_WERROR}>:-Werror>)
if(TALLY_FUZZ)
  add_compile_options(-g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

# The build tree has the layout of an installed one, so the command finds its files the same way.
set(TALLY_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(TALLY_LIB_DIR ${PROJECT_BINARY_DIR}/lib)
set(TALLY_INCLUDE_DIR ${PROJECT_BINARY_DIR}/include)
set(TALLY_SHARE_DIR ${PROJECT_BINARY_DIR}/share)

include(cmake/FindLLVMs.cmake)

add_subdirectory(runtime)
add_subdirectory(passes)
add_subdirectory(tools)
if(TALLY_TESTS)
  add_subdirectory(test)
endif()
