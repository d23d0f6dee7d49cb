find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(RENDER_LIBRARIES REQUIRED IMPORTED_TARGET
                  json-c libprotobuf-c ncursesw sqlite3 zlib)
find_program(TALLY_PROTOC protoc-c REQUIRED)

add_library(tally_profile STATIC
  profile/algebra.c
  profile/columns.c
  profile/counterpart.c
  profile/diff.c
  profile/dump_parser.c
  profile/dump_reader.c
  profile/dump_record.c
  profile/dump_writer.c
  profile/ev_reader.c
  profile/failure.c
  profile/input.c
  profile/input_list.c
  profile/lines.c
  profile/log_reader.c
  profile/memory.c
  profile/name_sort.c
  profile/name_tree.c
  profile/number.c
  profile/occurrence.c
  profile/order.c
  profile/pairing.c
  profile/profile.c
  profile/query.c
  profile/record.c
  profile/record_index.c
  profile/remarks.c
  profile/replay.c
  profile/series.c
  profile/source.c
  profile/statistics.c
  profile/subtract.c
  profile/text.c
)
target_include_directories(tally_profile PUBLIC .)
target_link_libraries(tally_profile PUBLIC tally_common m PRIVATE tally_image Threads::Threads)

# embed_text(SYMBOL INPUT [STYLE file...] [SCRIPT file...]) makes SYMBOL.c, which holds the text.
function(embed_text symbol input)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "STYLE;SCRIPT")
  set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedText.cmake)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} -DINPUT=${input} -DOUTPUT=${output}
            "-DSTYLE=${arg_STYLE}" "-DSCRIPT=${arg_SCRIPT}" -P ${script}
    DEPENDS ${script} ${input} ${arg_STYLE} ${arg_SCRIPT}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)
endfunction()

set(report_scripts text elements virtual_list tree tree_table chart source counters histograms
                   gauges flame timers events timeline main)
list(TRANSFORM report_scripts REPLACE ".+" "render/report/\\0.js")
set(report_styles theme table details page)
list(TRANSFORM report_styles REPLACE ".+" "render/report/\\0.css")
embed_text(report_page render/report/report.html STYLE ${report_styles} SCRIPT ${report_scripts})
embed_text(sqlite_schema render/sqlite_schema.sql)

add_custom_command(OUTPUT pprof.pb-c.c pprof.pb-c.h
  COMMAND ${TALLY_PROTOC} -I${CMAKE_CURRENT_SOURCE_DIR}/render --c_out=. pprof.proto
  DEPENDS render/pprof.proto VERBATIM)

add_library(tally_render STATIC
  render/annotation.c
  render/changes.c
  render/csv.c
  render/database.c
  render/ev.c
  render/folded.c
  render/html.c
  render/joined.c
  render/json.c
  render/json_value.c
  render/listing.c
  render/notes.c
  render/openmetrics.c
  render/pprof.c
  render/quantity.c
  render/rates.c
  render/report.c
  render/sections/counters.c
  render/sections/events.c
  render/sections/gauges.c
  render/sections/hists.c
  render/sections/outline.c
  render/sections/section.c
  render/sections/timers.c
  render/source_text.c
  render/sqlite.c
  render/table.c
  render/terminal.c
  render/top_screen.c
  render/trace.c
  ${CMAKE_CURRENT_BINARY_DIR}/pprof.pb-c.c
  ${CMAKE_CURRENT_BINARY_DIR}/report_page.c
  ${CMAKE_CURRENT_BINARY_DIR}/sqlite_schema.c
)
target_link_libraries(tally_render PUBLIC tally_profile PRIVATE PkgConfig::RENDER_LIBRARIES)
target_include_directories(tally_render PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

add_executable(tally
  main.c
  cli/clock.c
  cli/load.c
  cli/message.c
  cli/output.c
  cli/verb.c
  cmd/annotate.c
  cmd/build.c
  cmd/cc.c
  cmd/config.c
  cmd/diff.c
  cmd/export.c
  cmd/get.c
  cmd/merge.c
  cmd/run.c
  cmd/show.c
  cmd/top.c
  run/child.c
  run/folder.c
  run/recording.c
  run/tap.c
  run/watch.c
)
target_compile_definitions(tally PRIVATE TALLY_VERSION="${PROJECT_VERSION}")
target_link_libraries(tally PRIVATE tally_render)
set_target_properties(tally PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${TALLY_BIN_DIR})
add_subdirectory(compile)
