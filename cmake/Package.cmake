# What other projects use Tally through: the CMake package and the pkg-config file.

include(CMakePackageConfigHelpers)

set(TALLY_PACKAGE_DIR ${TALLY_LIB_DIR}/cmake/Tally)
foreach(file IN ITEMS TallyConfig.cmake TallyInstrument.cmake)
  configure_file(cmake/${file} ${TALLY_PACKAGE_DIR}/${file} COPYONLY)
endforeach()
write_basic_package_version_file(${TALLY_PACKAGE_DIR}/TallyConfigVersion.cmake
                                 COMPATIBILITY AnyNewerVersion)
# Builds take libraries from pkg-config's -L and -l. A folder that holds nothing else keeps the -L from
# changing where others are found.
file(MAKE_DIRECTORY ${TALLY_SHARE_DIR}/tally/lib)
file(CREATE_LINK ../../../lib/libtally.a ${TALLY_SHARE_DIR}/tally/lib/libtally.a SYMBOLIC)
configure_file(cmake/tally.pc.in ${TALLY_LIB_DIR}/pkgconfig/tally.pc @ONLY)

# Under FetchContent or add_subdirectory, the parent gets the same package from this build tree.
if(NOT PROJECT_IS_TOP_LEVEL)
  include(${TALLY_PACKAGE_DIR}/TallyConfig.cmake)
  set_target_properties(Tally::tally Tally::headers Tally::runtime Tally::shared
                        PROPERTIES IMPORTED_GLOBAL ON)
  add_custom_target(tally_toolchain)
  add_dependencies(tally_toolchain tally tally_static ${TALLY_PASS_TARGETS})
  add_dependencies(Tally::tally tally_toolchain)
  add_dependencies(Tally::runtime tally_static)
  add_dependencies(Tally::shared tally_shared)
endif()
