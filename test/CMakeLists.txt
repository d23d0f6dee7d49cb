# lit runs the files that have RUN lines and the cmocka programs; fuzz/run.py runs the fuzzers.
include(${PROJECT_SOURCE_DIR}/cmake/TallyTests.cmake)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(lit.in ${PROJECT_BINARY_DIR}/lit @ONLY
               FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                WORLD_READ WORLD_EXECUTE)

add_subdirectory(runtime)
add_subdirectory(unit)
add_subdirectory(fuzz)
