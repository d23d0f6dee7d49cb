add_subdirectory(rules)

set(pass_sources
  Plugin.cpp
  plan/CallPaths.cpp
  plan/Diagnostics.cpp
  plan/Flags.cpp
  plan/Marker.cpp
  plan/Plan.cpp
  plan/RuleSet.cpp
  plan/Standby.cpp
  plan/Target.cpp
  select/Api.cpp
  select/BranchPoints.cpp
  select/CallPoints.cpp
  select/CodePoints.cpp
  select/Conditions.cpp
  select/Demangle.cpp
  select/Elapsed.cpp
  select/ExceptionPoints.cpp
  select/Fingerprint.cpp
  select/Inventory.cpp
  select/LibraryNames.cpp
  select/LoopPoints.cpp
  select/Globals.cpp
  select/Mistakes.cpp
  select/Operands.cpp
  select/Scope.cpp
  select/SourceTypes.cpp
  select/Terms.cpp
  select/ValueTypes.cpp
  select/Variables.cpp
  select/CompilerGenerated.cpp
  select/Points.cpp
  select/Probe.cpp
  select/RuleMatcher.cpp
  select/RustFunction.cpp
  select/RustLoops.cpp
  select/RustNames.cpp
  select/RustSource.cpp
  select/Select.cpp
  select/SiteFinder.cpp
  select/SourceOrder.cpp
  select/SourceText.cpp
  select/Symbols.cpp
  mark/Anchors.cpp
  mark/Arithmetic.cpp
  mark/AvailableExternally.cpp
  mark/Callers.cpp
  mark/DebugInfo.cpp
  mark/Locations.cpp
  mark/Mark.cpp
  mark/MarkFunction.cpp
  mark/Purity.cpp
  mark/Spans.cpp
  mark/Values.cpp
  optimize/Barriers.cpp
  optimize/Derive.cpp
  optimize/Outline.cpp
  optimize/Polls.cpp
  optimize/Promote.cpp
  optimize/Versions.cpp
  lower/Bare.cpp
  lower/BareText.cpp
  lower/Callers.cpp
  lower/IndirectTargets.cpp
  lower/Layout.cpp
  lower/Lower.cpp
  lower/ModuleDescriptor.cpp
  lower/Shard.cpp
  lower/ShardChecks.cpp
  lower/Stats.cpp
  lower/Table.cpp
  lower/TailCalls.cpp
  lower/ThreadCall.cpp
  lower/Updates.cpp
  lower/Warnings.cpp
)

add_library(tally_pack STATIC pack/pack.c)
target_link_libraries(tally_pack PUBLIC tally_rules)

add_library(TallyPass MODULE loader/loader.c)
target_link_libraries(TallyPass PRIVATE ${CMAKE_DL_LIBS})
set(TALLY_PASS_TARGETS TallyPass)

# A pass links no LLVM: it takes the symbols from the compiler that loads it.
foreach(major IN LISTS TALLY_LLVMS)
  add_library(TallyPass-${major} MODULE ${pass_sources})
  target_include_directories(TallyPass-${major} SYSTEM PRIVATE ${TALLY_LLVM_${major}_INCLUDEDIR})
  target_compile_definitions(TallyPass-${major} PRIVATE TALLY_VERSION="${PROJECT_VERSION}")
  # A switch that lacks a case for a new op, point or action must not compile.
  # gcc's guesses at uninitialised values misfire inside LLVM's headers.
  target_compile_options(TallyPass-${major} PRIVATE -fno-rtti -fno-exceptions -Werror=switch
    $<$<CONFIG:Release>:-O2> $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  target_link_libraries(TallyPass-${major} PRIVATE tally_pack tally_common)
  # LLVM's headers are most of what each file costs to compile.
  set_target_properties(TallyPass-${major} PROPERTIES UNITY_BUILD ON
                                                      UNITY_BUILD_BATCH_SIZE 9)
  add_dependencies(TallyPass TallyPass-${major})
  list(APPEND TALLY_PASS_TARGETS TallyPass-${major})
endforeach()

set_target_properties(${TALLY_PASS_TARGETS} PROPERTIES PREFIX ""
                                                       LIBRARY_OUTPUT_DIRECTORY ${TALLY_LIB_DIR})
set(TALLY_PASS_TARGETS ${TALLY_PASS_TARGETS} PARENT_SCOPE)
configure_file(include/tally/Probes.h ${TALLY_INCLUDE_DIR}/tally/Probes.h COPYONLY)
