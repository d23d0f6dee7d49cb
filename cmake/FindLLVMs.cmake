# Finds every supported LLVM whose development files are installed. find_package(LLVM) can load only
# one version, so this asks llvm-config.
#
# Sets TALLY_LLVMS to the major versions, and TALLY_LLVM_<N>_{PREFIX,BINDIR,INCLUDEDIR} for each.

set(TALLY_LLVMS "")
set(wanted ${TALLY_LLVM_VERSIONS})
set(required ${wanted})
if(NOT wanted AND NOT PROJECT_IS_TOP_LEVEL AND CMAKE_C_COMPILER_ID STREQUAL "Clang")
  # A parent project needs the pass only for its own compiler.
  string(REGEX MATCH "^[0-9]+" wanted ${CMAKE_C_COMPILER_VERSION})
  set(required ${wanted})
elseif(NOT wanted)
  set(wanted 14 15 16 17 18 19 20 21 22)
endif()

function(tally_ask_llvm_config program option result)
  execute_process(COMMAND ${program} --${option} OUTPUT_VARIABLE answer
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(${result} "${answer}" PARENT_SCOPE)
endfunction()

foreach(major IN LISTS wanted)
  unset(config)
  find_program(config NAMES llvm-config-${major} llvm-config${major} llvm-config NO_CACHE)
  if(config)
    tally_ask_llvm_config(${config} version version)
    tally_ask_llvm_config(${config} includedir TALLY_LLVM_${major}_INCLUDEDIR)
  endif()
  if(config AND version MATCHES "^${major}\\."
     AND EXISTS "${TALLY_LLVM_${major}_INCLUDEDIR}/llvm/IR/Module.h")
    tally_ask_llvm_config(${config} prefix TALLY_LLVM_${major}_PREFIX)
    tally_ask_llvm_config(${config} bindir TALLY_LLVM_${major}_BINDIR)
    list(APPEND TALLY_LLVMS ${major})
  elseif(required)
    message(FATAL_ERROR "LLVM ${major}'s development files are missing: install llvm-${major}-dev")
  endif()
endforeach()

if(NOT TALLY_LLVMS)
  message(FATAL_ERROR "No LLVM from 14 to 22 has its development files installed: install llvm-dev")
endif()
message(STATUS "Building the pass for LLVM ${TALLY_LLVMS}")
