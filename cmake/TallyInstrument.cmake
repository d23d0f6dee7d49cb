# tally_instrument(<target> [RULES <rule>... | RULES_FILE <file>])
#
# Compiles the target's C and C++ sources through `tally cc`, and links the runtime. Without rules
# only the calls of <tally.h> are instrumented. The global property TALLY_EXECUTABLE names the command.

cmake_policy(VERSION 3.21)

function(tally_instrument target)
  if(NOT TARGET ${target})
    message(FATAL_ERROR "tally_instrument: '${target}' is not a target")
  endif()

  set(generated FALSE)
  if(ARGC EQUAL 3 AND ARGV1 STREQUAL "RULES_FILE")
    get_filename_component(file "${ARGV2}" ABSOLUTE)
    get_source_file_property(generated "${file}" GENERATED)
    if(NOT EXISTS "${file}" AND NOT generated)
      message(FATAL_ERROR "tally_instrument: there is no file '${file}'")
    elseif(NOT generated)
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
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
  _tally_find_language(${target} own_language)
  set(options "--rules-file=${file}")
  # Rules that the build itself writes are not known in time, so a change recompiles the whole target.
  if(own_language AND NOT generated)
    set(records "${CMAKE_CURRENT_BINARY_DIR}/${target}.tally-records")
    list(APPEND options "--records=${records}")
    _tally_remove_stale("${tally}" "${file}" "${records}")
    _tally_add_rule_list(${target} ${own_language} "${records}")
  endif()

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
                 "${tally}" cc ${options} ${earlier} --compiler)
  endforeach()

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

# Sets `result` to a language that the target has sources in, or to nothing. Each needs clang.
function(_tally_find_language target result)
  set(${result} "" PARENT_SCOPE)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  foreach(source IN LISTS sources)
    get_filename_component(suffix "${source}" LAST_EXT)
    string(REGEX REPLACE "^\\." "" suffix "${suffix}")
    foreach(language IN ITEMS C CXX)
      if(NOT suffix IN_LIST CMAKE_${language}_SOURCE_FILE_EXTENSIONS)
        continue()
      elseif(NOT CMAKE_${language}_COMPILER_ID STREQUAL "Clang")
        message(FATAL_ERROR "tally_instrument: ${source} would be compiled by "
                "${CMAKE_${language}_COMPILER}, but rules need clang. Configure a fresh build "
                "folder with CC=clang CXX=clang++.")
      endif()
      set(${result} ${language} PARENT_SCOPE)
    endforeach()
  endforeach()
endfunction()

# New rules make CMake configure again, which is early enough for ninja to see an object go. A Tally
# that the project builds may be missing or old at that time, and then recompiles everything anyway.
function(_tally_remove_stale tally file records)
  execute_process(COMMAND "${tally}" cc "--rules-file=${file}" "--remove-stale=${records}"
                  RESULT_VARIABLE status ERROR_VARIABLE error)
  if(status EQUAL 2)
    message(FATAL_ERROR "${error}")
  endif()
endfunction()

# The link does not go through `tally cc`, so a source of the target stands for rule-list.ll. The
# linker takes it from a static library only if it is told to look for the symbol.
function(_tally_add_rule_list target language records)
  string(MD5 id ${target})
  set(symbol __tally_rule_list_${id})
  set(source "${records}/tally-rule-list.c")
  if(language STREQUAL "CXX")
    string(APPEND source pp)
  endif()
  file(CONFIGURE OUTPUT "${source}" CONTENT [[
#pragma clang diagnostic ignored "-Weverything"
__attribute__((visibility("hidden"))) char @symbol@ = 0;
]] @ONLY)
  set_property(TARGET ${target} APPEND PROPERTY SOURCES "${source}")
  set_source_files_properties("${source}" TARGET_DIRECTORY ${target} PROPERTIES
                              SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
  get_property(type TARGET ${target} PROPERTY TYPE)
  if(type STREQUAL "STATIC_LIBRARY")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_OPTIONS
                 $<BUILD_INTERFACE:LINKER:--undefined=${symbol}>)
  endif()
endfunction()
