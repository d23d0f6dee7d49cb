cmake_minimum_required(VERSION 3.21)
project(Consumer C)

if(TALLY_URL)
  include(FetchContent)
  FetchContent_Declare(Tally GIT_REPOSITORY ${TALLY_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Tally)
else()
  find_package(Tally 0.1 REQUIRED)
endif()

# Only a library is instrumented: the runtime must reach the program through it.
add_library(work STATIC ../project/work.c)
tally_instrument(work RULES "count o[u]ter; calls = count ${FUNCTION}" "sum times at outer")
add_executable(app ../project/main.c)
target_link_libraries(app work)

add_executable(from_file ../project/main.c ../project/work.c)
tally_instrument(from_file RULES_FILE ${CMAKE_BINARY_DIR}/../app.rules)

add_executable(api ../api.c)
target_link_libraries(api PRIVATE Tally::shared)
