find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(RENDER_LIBRARIES REQUIRED IMPORTED_TARGET
                  json-c libprotobuf-c ncursesw sqlite3 zlib)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
find_program(TALLY_PROTOC protoc-c REQUIRED)
# DCDFLIB's distribution functions. Unlike GSL's and R's, they are in the public domain.
find_library(TALLY_CDF_LIBRARY nifticdf REQUIRED)

add_library(tally_profile STATIC
  gate/change.c
  gate/diff.c
  gate/limits.c
  gate/losses.c
  gate/matching.c
  gate/mentions.c
  gate/noise.c
  gate/pairing.c
  gate/paths.c
  gate/renames.c
  gate/spelling.c
  gate/statistics.c
  io/columns.c
  io/dump_parser.c
  io/dump_reader.c
  io/dump_record.c
  io/dump_writer.c
  io/ev_reader.c
  io/gzip.c
  io/input.c
  io/input_list.c
  io/line_cache.c
  io/lines.c
  io/live_switch.c
  io/log_reader.c
  io/serial_log.c
  io/site_owners.c
  io/source.c
  profile/algebra.c
  profile/name_match.c
  profile/name_order.c
  profile/name_parts.c
  profile/name_sort.c
  profile/occurrence.c
  profile/order.c
  profile/profile.c
  profile/record.c
  profile/record_index.c
  profile/record_map.c
  profile/remarks.c
  profile/standby.c
  profile/subtract.c
  query/fields.c
  query/fold.c
  query/name_tree.c
  query/query.c
  query/series.c
  query/short_names.c
  query/stacks.c
  support/failure.c
  support/memory.c
  support/number.c
  support/text.c
)
target_include_directories(tally_profile PUBLIC .)
target_link_libraries(tally_profile PUBLIC tally_rules tally_common m PRIVATE tally_image Threads::Threads)
target_link_libraries(tally_profile PRIVATE ${TALLY_CDF_LIBRARY} PkgConfig::ZLIB)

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

# Each script comes after those that it imports.
set(report_scripts text elements marks query address virtual_list tree columns grid tree_table
                   comparison code details chart timeline histograms counters source gauges flame
                   call_tree stacks timers events changes report main)
list(TRANSFORM report_scripts REPLACE ".+" "export/report/\\0.js")
set(report_styles theme table details page)
list(TRANSFORM report_styles REPLACE ".+" "export/report/\\0.css")
embed_text(report_page export/report/report.html STYLE ${report_styles} SCRIPT ${report_scripts})
embed_text(sqlite_schema export/sqlite_schema.sql)

add_custom_command(OUTPUT pprof.pb-c.c pprof.pb-c.h
  COMMAND ${TALLY_PROTOC} -I${CMAKE_CURRENT_SOURCE_DIR}/export --c_out=. pprof.proto
  DEPENDS export/pprof.proto VERBATIM)

file(GLOB export_sources CONFIGURE_DEPENDS export/*.c)
add_library(tally_render STATIC
  ${export_sources}
  annotate/annotation.c
  annotate/listing.c
  annotate/source_text.c
  display/joined.c
  display/notes.c
  display/quantity.c
  display/table.c
  display/terminal.c
  gate/aligned.c
  gate/json.c
  gate/markdown.c
  gate/page.c
  gate/text.c
  gate/wording.c
  show/chart.c
  show/counter_items.c
  show/counters.c
  show/events.c
  show/gauges.c
  show/hists.c
  show/outline.c
  show/questions.c
  show/report.c
  show/section.c
  show/timers.c
  top/rates.c
  top/top_screen.c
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
  cmd/ask.c
  cmd/build.c
  cmd/cc.c
  cmd/config.c
  cmd/diff.c
  cmd/export.c
  cmd/get.c
  cmd/list.c
  cmd/merge.c
  cmd/on.c
  cmd/run.c
  cmd/rustc.c
  cmd/show.c
  cmd/top.c
  inventory/completion.c
  inventory/inventory.c
  inventory/listing.c
  inventory/names.c
  inventory/refusal.c
  inventory/selection.c
  rebuild/command.c
  rebuild/progress.c
  rebuild/rebuild.c
  rebuild/scan.c
  rebuild/setup.c
  run/child.c
  run/folder.c
  run/recording.c
  run/relay.c
  run/run_link.c
  run/running_total.c
  run/watch.c
  run/writers.c
)
target_compile_definitions(tally PRIVATE TALLY_VERSION="${PROJECT_VERSION}")
target_link_libraries(tally PRIVATE tally_render)
set_target_properties(tally PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${TALLY_BIN_DIR})
add_subdirectory(compile)
