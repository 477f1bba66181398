# One libFuzzer program for the readers of untrusted images. Its seeds decide which it exercises.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  hostwarp_skip_test(fuzz clang)
  return()
endif()

add_executable(fuzz_images fuzz_images.cpp)
foreach(library hostwarp_image hostwarp_ptx) # Compiled again, with instrumentation.
  get_target_property(folder ${library} SOURCE_DIR)
  get_target_property(sources ${library} SOURCES)
  list(TRANSFORM sources PREPEND "${folder}/" REGEX "^[^/]")
  target_sources(fuzz_images PRIVATE ${sources})
endforeach()
target_link_libraries(fuzz_images PRIVATE hostwarp_image)
target_precompile_headers(fuzz_images PRIVATE ${HOSTWARP_STANDARD_HEADERS})
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzz_images PRIVATE ${sanitizers} -O1 -gline-tables-only -UNDEBUG)
target_link_options(fuzz_images PRIVATE ${sanitizers})
set_target_properties(fuzz_images PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
  EXPORT_COMPILE_COMMANDS OFF)

foreach(format ptx fatbin)
  add_test(NAME fuzz_${format}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run" $<TARGET_FILE:fuzz_images> ${format}
            -seed=1 -runs=20000)
  set_tests_properties(fuzz_${format} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
