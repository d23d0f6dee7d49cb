find_package(PkgConfig REQUIRED)
pkg_check_modules(JSON_C REQUIRED IMPORTED_TARGET json-c)

add_library(tally_profile STATIC
  profile/algebra.c
  profile/columns.c
  profile/counterpart.c
  profile/dump_parser.c
  profile/dump_reader.c
  profile/dump_record.c
  profile/dump_writer.c
  profile/failure.c
  profile/input.c
  profile/input_list.c
  profile/lines.c
  profile/memory.c
  profile/name_tree.c
  profile/number.c
  profile/order.c
  profile/profile.c
  profile/query.c
  profile/record.c
  profile/record_index.c
  profile/remarks.c
  profile/replay.c
  profile/subtract.c
  profile/text.c
)
target_include_directories(tally_profile PUBLIC .)
target_link_libraries(tally_profile PUBLIC tally_common m)
if(TARGET tally_image)
  target_link_libraries(tally_profile PRIVATE tally_image)
else()
  target_sources(tally_profile PRIVATE profile/live_absent.c)
endif()

add_library(tally_render STATIC
  render/json.c
  render/notes.c
  render/quantity.c
  render/terminal.c
)
target_link_libraries(tally_render PUBLIC tally_profile PRIVATE PkgConfig::JSON_C)

add_executable(tally
  main.c
  cli/load.c
  cli/message.c
  cli/output.c
  cli/verb.c
  cmd/export.c
  cmd/get.c
  cmd/merge.c
)
target_compile_definitions(tally PRIVATE TALLY_VERSION="${PROJECT_VERSION}")
target_link_libraries(tally PRIVATE tally_render)
set_target_properties(tally PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${TALLY_BIN_DIR})
