# The runtime must not call the host's functions behind its own back, as it would if loops became
# calls of memcpy or strlen, nor wait for the dynamic linker in a signal handler.
set(runtime_options -fno-builtin -fno-plt -fno-strict-aliasing $<$<CONFIG:Release>:-Os>)

# Files may be large on a 32-bit target too.
add_compile_definitions(_FILE_OFFSET_BITS=64)

add_subdirectory(common)
add_subdirectory(os)
add_subdirectory(image)

set(runtime_sources
  os/builtins.c os/exec_search.c os/glibc.c os/hooks.c os/libc.c os/musl.c
  os/process.c os/residence.c os/thread.c
  core/arena.c core/heap.c core/index.c core/label.c core/lock.c core/process.c core/thread.c
  files/append.c files/losses.c files/path.c files/target.c
  log/event_filter.c log/log.c
  scopes/clock.c scopes/context.c scopes/fast_path.c scopes/frame.c scopes/named.c scopes/stack.c
  scopes/timer.c
  records/action.c records/counter.c records/event.c records/gauge.c records/group.c records/pulse.c
  modules/call_stack.c modules/current_call.c modules/key_cache.c modules/keyed.c modules/module.c
  modules/shard.c modules/switching.c modules/text_keys.c
  dump/dump.c dump/increments.c dump/live.c dump/pre_exec.c dump/reset.c dump/snapshot.c
  life/process.c life/start.c
  entry/api.c entry/callers.c entry/elapsed.c entry/probes.c entry/scopes.c entry/text.c
)

# Every instrumented program carries the runtime, so only what runs for each probe is built for speed.
set_source_files_properties(core/index.c core/thread.c entry/probes.c entry/scopes.c
                            entry/callers.c entry/elapsed.c modules/key_cache.c records/action.c
                            scopes/fast_path.c scopes/named.c
                            entry/text.c modules/text_keys.c
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)

file(GLOB_RECURSE all_files CONFIGURE_DEPENDS *.c *.h)
add_custom_command(OUTPUT source_hash.h DEPENDS ${all_files} VERBATIM
  COMMAND ${CMAKE_COMMAND} "-DFILES=${all_files}" -DOUTPUT=source_hash.h
          -P ${PROJECT_SOURCE_DIR}/cmake/SourceHash.cmake)
add_custom_target(tally_source_hash DEPENDS source_hash.h)

set(intercepted daemon execl execle execlp execv execve execveat execvp execvpe fexecve)
list(JOIN intercepted "," intercepted_list)
foreach(binding IN ITEMS WEAK STRONG)
  foreach(name IN LISTS intercepted)
    set(file ${CMAKE_CURRENT_BINARY_DIR}/${binding}_${name}.c)
    file(CONFIGURE OUTPUT ${file} CONTENT
         "#define ${binding}\n#define INTERCEPT_${name}\n#include \"os/interceptors.c\"\n")
    list(APPEND ${binding}_interceptors ${file})
  endforeach()
endforeach()

function(tally_runtime_options target visibility is_shared)
  add_dependencies(${target} tally_source_hash)
  target_include_directories(${target} PRIVATE . include ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(${target} PRIVATE ${runtime_options})
  target_compile_definitions(${target} PRIVATE TALLY_VISIBILITY_="${visibility}"
                             TALLY_SHARED_LIBRARY=${is_shared} TALLY_INTERCEPTED="${intercepted_list}")
  set_target_properties(${target} PROPERTIES OUTPUT_NAME tally
                        ARCHIVE_OUTPUT_DIRECTORY ${TALLY_LIB_DIR}
                        LIBRARY_OUTPUT_DIRECTORY ${TALLY_LIB_DIR})
endfunction()

set(lower_layers $<TARGET_OBJECTS:tally_image> $<TARGET_OBJECTS:tally_os> $<TARGET_OBJECTS:tally_common>)

add_library(tally_shared SHARED ${runtime_sources} ${WEAK_interceptors} ${lower_layers})
tally_runtime_options(tally_shared default true)
target_compile_options(tally_shared PRIVATE -ftls-model=initial-exec)
target_link_options(tally_shared PRIVATE -Wl,-z,nodelete)

# The archive holds the runtime as one object, in which only the entry points are global. So any of them
# brings in the whole, and a program may use every other name. It may use those of <tally.h> too, which
# are weak. A name with a dot is the compiler's, for a part of a function.
add_library(tally_objects OBJECT ${runtime_sources})
tally_runtime_options(tally_objects protected false)
separate_arguments(compiler NATIVE_COMMAND "${CMAKE_C_COMPILER_ARG1} ${CMAKE_C_FLAGS}")
list(PREPEND compiler ${CMAKE_C_COMPILER})
execute_process(COMMAND ${compiler} -print-libgcc-file-name OUTPUT_VARIABLE compiler_runtime
                OUTPUT_STRIP_TRAILING_WHITESPACE)
set(objects $<TARGET_OBJECTS:tally_objects> ${lower_layers})
add_custom_command(OUTPUT runtime.o DEPENDS tally_objects tally_image ${objects}
  COMMAND ${compiler} -r -nostdlib -o linked.o ${objects} ${compiler_runtime}
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden linked.o
  COMMAND ${CMAKE_OBJCOPY} --wildcard --globalize-symbol=!*.* --globalize-symbol=__tally_*
          --weaken-symbol=tally_* linked.o runtime.o
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(tally_static STATIC runtime.o os/static_start.c ${WEAK_interceptors} ${STRONG_interceptors})
tally_runtime_options(tally_static protected false)

configure_file(include/tally.h ${TALLY_INCLUDE_DIR}/tally.h COPYONLY)
