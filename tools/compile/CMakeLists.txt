find_package(ZLIB REQUIRED)

target_sources(tally PRIVATE
  given_rules.c
  installation.c
  job.c
  stale.c
  stand_ins.c
  words.c
  wrapper.c
)
target_link_libraries(tally PRIVATE tally_rules tally_common ZLIB::ZLIB)

foreach(file IN ITEMS ccache-stamp.h gcc.specs)
  configure_file(${file} ${TALLY_SHARE_DIR}/tally/${file} COPYONLY)
endforeach()
