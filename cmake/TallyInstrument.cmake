# tally_instrument(<target> [RULES <rule>... | RULES_FILE <file>])
#
# Compiles the target's C and C++ sources through `tally cc`, and links the runtime. Without rules
# only the calls of <tally.h> are instrumented. The global property TALLY_EXECUTABLE names the command.

cmake_policy(VERSION 3.21)

function(tally_instrument target)
  if(NOT TARGET ${target})
    message(FATAL_ERROR "tally_instrument: '${target}' is not a target")
  endif()

  if(ARGC EQUAL 3 AND ARGV1 STREQUAL "RULES_FILE")
    get_filename_component(file "${ARGV2}" ABSOLUTE)
    if(NOT EXISTS "${file}")
      get_source_file_property(generated "${file}" GENERATED)
      if(NOT generated)
        message(FATAL_ERROR "tally_instrument: there is no file '${file}'")
      endif()
    endif()
  elseif(ARGC EQUAL 1 OR (ARGC GREATER 2 AND ARGV1 STREQUAL "RULES"))
    # Each argument is read alone, since a list would take `;`, `[` and `\` for its own.
    set(rules "")
    set(index 2)
    while(index LESS ARGC)
      string(APPEND rules "${ARGV${index}}\n")
      math(EXPR index "${index} + 1")
    endwhile()
    set(file "${CMAKE_CURRENT_BINARY_DIR}/${target}.tally-rules")
    file(CONFIGURE OUTPUT "${file}" CONTENT "@rules@" @ONLY)
  else()
    message(FATAL_ERROR "tally_instrument: expected RULES <rule>... or RULES_FILE <file>")
  endif()

  get_property(tally GLOBAL PROPERTY TALLY_EXECUTABLE)
  foreach(language IN ITEMS C CXX)
    if(NOT CMAKE_${language}_COMPILER_ID STREQUAL "Clang")
      continue()
    endif()
    get_property(earlier TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
    if(tally IN_LIST earlier)
      message(FATAL_ERROR "tally_instrument: '${target}' is already instrumented")
    endif()
    # An earlier launcher, such as ccache, goes behind the wrapper. CMake appends the compiler.
    list(TRANSFORM earlier PREPEND --compiler=)
    set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER
                 "${tally}" cc "--rules-file=${file}" ${earlier} --compiler)
  endforeach()
  _tally_require_clang(${target})

  # Makefiles rebuild for a changed definition, but not for a changed launcher.
  string(MD5 id "${file}")
  target_compile_definitions(${target} PRIVATE TALLY_RULES_ID=${id})
  # Not target_link_libraries, whose plain and keyword forms cannot be mixed in one target.
  # The runtime sees exec only if it stands before the C library, which a target may name itself.
  get_property(libraries TARGET ${target} PROPERTY LINK_LIBRARIES)
  list(TRANSFORM libraries PREPEND "Tally::runtime;" REGEX "^(c|-lc|.*/libc\\.(a|so))$")
  set_property(TARGET ${target} PROPERTY LINK_LIBRARIES ${libraries} Tally::runtime)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
               $<BUILD_INTERFACE:$<LINK_ONLY:Tally::runtime>>)
  if(TARGET tally_toolchain)
    add_dependencies(${target} tally_toolchain)
  endif()
endfunction()

function(_tally_require_clang target)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  foreach(source IN LISTS sources)
    get_filename_component(suffix "${source}" LAST_EXT)
    string(REGEX REPLACE "^\\." "" suffix "${suffix}")
    foreach(language IN ITEMS C CXX)
      if(suffix IN_LIST CMAKE_${language}_SOURCE_FILE_EXTENSIONS
         AND NOT CMAKE_${language}_COMPILER_ID STREQUAL "Clang")
        message(FATAL_ERROR "tally_instrument: ${source} would be compiled by "
                "${CMAKE_${language}_COMPILER}, but rules need clang. Configure a fresh build "
                "folder with CC=clang CXX=clang++.")
      endif()
    endforeach()
  endforeach()
endfunction()
