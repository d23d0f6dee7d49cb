# find_package(Tally) gives tally_instrument() and these targets:
#
#   Tally::runtime  the static runtime, with <tally.h>
#   Tally::shared   the shared one
#   Tally::headers  the headers alone, for TALLY_DISABLE and for authors of passes
#   Tally::tally    the command
#
# Paths are relative to this file, which stands at the same place in a build tree and an installed one.

get_filename_component(_tally_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_tally_prefix "${_tally_prefix}/../../.." ABSOLUTE)

if(NOT TARGET Tally::tally)
  add_executable(Tally::tally IMPORTED)
  set_target_properties(Tally::tally PROPERTIES IMPORTED_LOCATION "${_tally_prefix}/bin/tally")

  add_library(Tally::headers INTERFACE IMPORTED)
  target_include_directories(Tally::headers INTERFACE "${_tally_prefix}/share/tally/include")

  add_library(Tally::runtime STATIC IMPORTED)
  set_target_properties(Tally::runtime PROPERTIES
    IMPORTED_LOCATION "${_tally_prefix}/lib/libtally.a"
    INTERFACE_LINK_LIBRARIES Tally::headers
    INTERFACE_LINK_OPTIONS "LINKER:-u,__tally_register,-u,__tally_runtime,--wrap=_exit")

  add_library(Tally::shared SHARED IMPORTED)
  set_target_properties(Tally::shared PROPERTIES
    IMPORTED_LOCATION "${_tally_prefix}/lib/libtally.so"
    INTERFACE_LINK_LIBRARIES Tally::headers)
endif()

set(Tally_PLUGIN "${_tally_prefix}/lib/TallyPass.so")
set_property(GLOBAL PROPERTY TALLY_EXECUTABLE "${_tally_prefix}/bin/tally")
unset(_tally_prefix)

include("${CMAKE_CURRENT_LIST_DIR}/TallyInstrument.cmake")
