find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp code/*.cpp generator/*.cpp)
add_executable(differential ${sources})
target_include_directories(differential PRIVATE .)
target_include_directories(differential SYSTEM PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(differential PRIVATE CLI11::CLI11 hostwarp_cuda fmt::fmt)
# The model changes the direction of rounding.
target_compile_options(differential PRIVATE -O0 -frounding-math -ffp-contract=off)
target_precompile_headers(differential PRIVATE ${HOSTWARP_STANDARD_HEADERS} <fmt/core.h> <random>)
set_target_properties(differential PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

# The settings after the seeds replace those that users have.
function(add_differential_test name first count)
  add_test(NAME differential:${name}
    COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/run" ${first} ${count}
      --build "${PROJECT_BINARY_DIR}" --batch ${count} --route ptx --width default --cpu native
      --workers 2 --variant exact --tier optimized ${ARGN})
  set_tests_properties(differential:${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# The same kernels in every way that they can run.
foreach(width 1 4 16 128)
  add_differential_test(width-${width} 1 30 --width ${width})
endforeach()
foreach(cpu x86-64-v2 x86-64-v3)
  add_differential_test(${cpu} 1 25 --cpu ${cpu} --width 32)
endforeach()
foreach(cpu native x86-64-v2 x86-64-v3)
  add_differential_test(quick-${cpu} 1 40 --tier quick --cpu ${cpu})
endforeach()
add_differential_test(quick-source 1 30 --tier quick --route source)
# Each block of a launch in another build. Without warp operations, more widths are open.
add_differential_test(mixed 1 25 --tier mixed --without=warps)
# So large that it is compiled in pieces.
add_differential_test(huge 2 1 --statements 1100 --without=calls,barriers)
# This one indexes a local array by the difference of two pointers that it has loaded.
add_differential_test(index_from_pointers 1 1 --statements 1500 --without=calls,barriers)
add_differential_test(any-shape 1 30 --variant any-shape)
add_differential_test(checked 1 50 --variant checked --workers 4)
foreach(route source nvcc)
  add_differential_test(${route} 1 60 --route ${route})
  add_differential_test(${route}-debug 1 10 --route ${route}-debug)
endforeach()

# More of them at the width where lane numbers are constants, and as users run them.
add_differential_test(width-32 1 80 --width 32)
add_differential_test(defaults 1000 100)
# Lanes that part, in some warps or for some of the way.
add_differential_test(naps 1 60 --naps)
# Few guards turn a wrong lane into a wrong result, so these are many and small.
add_differential_test(guards 1 400 --statements 3
  --without=longs,floats,tables,calls,barriers,warps,open-operands,conflicting-stores)
