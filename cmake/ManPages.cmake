# The man pages: tally(1), one for each page in docs/commands/, and the references in section 7.

find_program(TALLY_LOWDOWN lowdown)
if(NOT TALLY_LOWDOWN)
  message(WARNING "There will be no man pages: install lowdown")
  return()
endif()

file(MAKE_DIRECTORY ${TALLY_SHARE_DIR}/man/man1 ${TALLY_SHARE_DIR}/man/man7)
set(man_pages "")
macro(tally_man_page page name section)
  set(output ${TALLY_SHARE_DIR}/man/man${section}/${name}.${section})
  add_custom_command(OUTPUT ${output}
    COMMAND ${PROJECT_SOURCE_DIR}/cmake/man-page.sh ${TALLY_LOWDOWN} ${PROJECT_VERSION} ${page} ${output}
    DEPENDS ${page} cmake/man-page.sh
    VERBATIM)
  list(APPEND man_pages ${output})
endmacro()

file(GLOB pages CONFIGURE_DEPENDS docs/commands/*.md)
foreach(page IN LISTS pages)
  get_filename_component(verb ${page} NAME_WLE)
  if(verb STREQUAL "README")
    tally_man_page(${page} tally 1)
  else()
    tally_man_page(${page} tally-${verb} 1)
  endif()
endforeach()

file(GLOB pages CONFIGURE_DEPENDS docs/rules.md docs/names.md docs/running.md docs/c-api.md
                                  docs/format.md docs/glossary.md docs/standby.md docs/bare.md
                                  docs/rust.md)
foreach(page IN LISTS pages)
  get_filename_component(topic ${page} NAME_WLE)
  tally_man_page(${page} tally-${topic} 7)
endforeach()

add_custom_target(tally_man_pages ALL DEPENDS ${man_pages})
