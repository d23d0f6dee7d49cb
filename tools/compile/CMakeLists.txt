find_package(ZLIB REQUIRED)

target_sources(tally PRIVATE
  arguments.c
  artifact.c
  bare_runtime.c
  cache.c
  debug_info.c
  files.c
  given_rules.c
  installation.c
  jobs.c
  keys.c
  link.c
  runtimes.c
  rustc_arguments.c
  rustc_wrapper.c
  shims.c
  stale.c
  tracking.c
  words.c
  wrapper.c
)
target_link_libraries(tally PRIVATE tally_rules tally_common ZLIB::ZLIB)

foreach(file IN ITEMS ccache-stamp.h gcc.specs rule-list.ll)
  configure_file(${file} ${TALLY_SHARE_DIR}/tally/${file} COPYONLY)
endforeach()
foreach(script IN ITEMS cargo.sh rustc-wrapper.sh)
  configure_file(${script} ${TALLY_SHARE_DIR}/tally/${script} COPYONLY)
endforeach()
configure_file(${PROJECT_SOURCE_DIR}/runtime/no-runtime.ll ${TALLY_SHARE_DIR}/tally COPYONLY)

# A folder that holds Tally's headers and no others, so that searching it changes nothing else.
file(MAKE_DIRECTORY ${TALLY_SHARE_DIR}/tally/include)
foreach(name IN ITEMS tally.h tally)
  file(CREATE_LINK ../../../include/${name} ${TALLY_SHARE_DIR}/tally/include/${name} SYMBOLIC)
endforeach()
