# The installed tree and the Debian package. The folders are fixed, not those of GNUInstallDirs,
# because the command finds its files from its own path.

set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
    GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

install(TARGETS tally RUNTIME DESTINATION bin)
install(TARGETS tally_static tally_shared ${TALLY_PASS_TARGETS} DESTINATION lib)
install(DIRECTORY ${TALLY_INCLUDE_DIR} ${TALLY_SHARE_DIR} DESTINATION .)
install(DIRECTORY ${TALLY_LIB_DIR}/cmake ${TALLY_LIB_DIR}/pkgconfig DESTINATION lib)
# The runtimes of other targets, from build-runtime.sh.
install(DIRECTORY ${TALLY_LIB_DIR}/tally DESTINATION lib OPTIONAL)
install(FILES tools/completion/tally.bash DESTINATION share/bash-completion/completions RENAME tally)
# Debian's zsh looks in the first under /usr, and every zsh in the second under /usr/local.
install(FILES tools/completion/_tally DESTINATION share/zsh/vendor-completions)
install(FILES tools/completion/_tally DESTINATION share/zsh/site-functions)
install(FILES README.md DESTINATION share/doc/tally)
install(DIRECTORY docs DESTINATION share/doc/tally)

# Any clang that the pass was built for will do, and `tally cc` runs the one without a suffix.
list(TRANSFORM TALLY_LLVMS PREPEND clang- OUTPUT_VARIABLE compilers)
list(JOIN compilers " | " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS clang)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The Tally project" CACHE STRING "The .deb's Maintainer field")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME tally)
set(CPACK_PACKAGE_DESCRIPTION
    "An LLVM pass inserts the counters that a line of rules asks for, a small runtime
dumps them, and the tally command merges, compares and reports the dumps.")
set(CPACK_STRIP_FILES ON)
include(CPack)
