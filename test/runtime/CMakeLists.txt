# Two more builds of the runtime, which tests name in TALLY_RUNTIME.
add_compile_definitions(_FILE_OFFSET_BITS=64)

function(tally_runtime_variant name)
  add_library(${name} STATIC)
  foreach(part IN ITEMS tally_objects tally_image tally_os tally_common)
    get_target_property(folder ${part} SOURCE_DIR)
    get_target_property(sources ${part} SOURCES)
    list(FILTER sources EXCLUDE REGEX builtins)
    list(TRANSFORM sources PREPEND ${folder}/)
    target_sources(${name} PRIVATE ${sources})
  endforeach()
  add_dependencies(${name} tally_source_hash)
  target_include_directories(${name} PRIVATE $<TARGET_PROPERTY:tally_objects,INCLUDE_DIRECTORIES>)
  target_compile_definitions(${name} PRIVATE $<TARGET_PROPERTY:tally_objects,COMPILE_DEFINITIONS>)
  target_compile_options(${name} PRIVATE -O1 -fno-builtin -fno-strict-aliasing)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF
                                           ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)
endfunction()

# Compiles a function of os/ under another name in one variant, so that a test's can take its place.
function(tally_set_aside variant file function other_name)
  set(is_variant $<STREQUAL:$<TARGET_PROPERTY:NAME>,${variant}>)
  set_source_files_properties(${PROJECT_SOURCE_DIR}/runtime/os/${file} PROPERTIES
                              COMPILE_DEFINITIONS $<${is_variant}:${function}=${other_name}>)
endfunction()

# ThreadSanitizer sees only the accesses of code that was compiled for it.
tally_runtime_variant(tally_tsan)
target_compile_options(tally_tsan PRIVATE -g -fsanitize=thread)
target_sources(tally_tsan PRIVATE Inputs/visible_mappings.c)
tally_set_aside(tally_tsan system_call.c tally_system_call tally_bare_system_call)

tally_runtime_variant(tally_fake_clock)
target_include_directories(tally_fake_clock BEFORE PRIVATE Inputs/fake)
tally_set_aside(tally_fake_clock clock.c tally_os_steady_ns tally_real_steady_ns)
