# The runtime must not call the host's functions behind its own back, as it would if loops became
# calls of memcpy or strlen, nor wait for the dynamic linker in a signal handler.
set(runtime_options -fno-builtin -fno-plt -fno-strict-aliasing $<$<CONFIG:Release>:-Os>)

add_subdirectory(common)

# Every instrumented program carries the runtime, so only what runs for each probe or each byte
# of a dump is built for speed.
set_source_files_properties(core/index.c records/action.c records/scope.c
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)

add_subdirectory(os)
add_subdirectory(image)

set(runtime_sources
  api.c
  core/arena.c
  core/index.c
  core/lock.c
  core/process.c
  core/thread.c
  life/copy.c
  life/departure.c
  life/fork.c
  life/start.c
  output/append.c
  output/dump.c
  output/legacy.c
  output/log.c
  output/reading.c
  output/target.c
  records/action.c
  records/clock.c
  records/context.c
  records/counter.c
  records/event.c
  records/event_filter.c
  records/frame.c
  records/gauge.c
  records/group.c
  records/keyed.c
  records/label.c
  records/module.c
  records/pulse.c
  records/scope.c
  records/stack.c
  records/timer.c
)

function(tally_runtime target type visibility never_unloaded)
  add_library(${target} ${type} ${runtime_sources} $<TARGET_OBJECTS:tally_image>
                                $<TARGET_OBJECTS:tally_os> $<TARGET_OBJECTS:tally_common>)
  target_include_directories(${target} PRIVATE . include)
  target_compile_options(${target} PRIVATE ${runtime_options})
  target_compile_definitions(${target} PRIVATE TALLY_RELEASE="${PROJECT_VERSION}"
                             TALLY_VISIBILITY_="${visibility}" TALLY_NEVER_UNLOADED=${never_unloaded})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME tally
                        ARCHIVE_OUTPUT_DIRECTORY ${TALLY_LIB_DIR}
                        LIBRARY_OUTPUT_DIRECTORY ${TALLY_LIB_DIR})
endfunction()

tally_runtime(tally_static STATIC protected false)
tally_runtime(tally_shared SHARED default true)
target_link_options(tally_shared PRIVATE -Wl,-z,nodelete)

configure_file(include/tally.h ${TALLY_INCLUDE_DIR}/tally.h COPYONLY)
