# The sources in bitcode/ become one module that library.cpp embeds. Any target with 64-bit pointers
# and no vector unit would do; NVPTX also has no calling convention that rewrites arguments.
set(flags
  --target=nvptx64 -march=sm_90
  --cuda-feature=+ptx88 # Without a toolkit, clang would choose a version too old for sm_90.
  -std=c++20 -O2 -Wall -Wextra -Werror
  -Wno-bitwise-instead-of-logical -ffreestanding -nostdinc -nogpulib -fno-exceptions
  -fconvergent-functions -ffp-contract=off -fno-vectorize -fno-slp-vectorize -fno-ident)
# Selects are cheaper than any branch once a warp is a vector, unless its lanes agree, as they do
# about a texture's settings.
set(prefer_selects
  -mllvm -two-entry-phi-node-folding-threshold=1000 -mllvm -phi-node-folding-threshold=1000
  -mllvm -max-speculation-depth=100)

file(GLOB sources CONFIGURE_DEPENDS bitcode/*.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  set(tuning ${prefer_selects})
  if(name STREQUAL "textures")
    set(tuning -mllvm -two-entry-phi-node-folding-threshold=2)
  endif()
  add_custom_command(OUTPUT ${name}.bc
    COMMAND "${HOSTWARP_LLVM_BIN}/clang++" ${flags} ${tuning} "-I${PROJECT_SOURCE_DIR}/src"
            -MD -MF ${name}.d -MT "${CMAKE_CURRENT_BINARY_DIR}/${name}.bc"
            -emit-llvm -c "${source}" -o ${name}.bc
    DEPENDS "${source}"
    DEPFILE ${name}.d
    VERBATIM)
  list(APPEND parts "${CMAKE_CURRENT_BINARY_DIR}/${name}.bc")
endforeach()

set(bitcode "${CMAKE_CURRENT_BINARY_DIR}/device_library.bc")
add_custom_command(OUTPUT "${bitcode}"
  COMMAND "${HOSTWARP_LLVM_BIN}/llvm-link" ${parts} -o "${bitcode}"
  DEPENDS ${parts}
  VERBATIM)

add_library(hostwarp_device_library STATIC library.cpp "${bitcode}")
target_link_libraries(hostwarp_device_library PUBLIC hostwarp_headers hostwarp_llvm)
# A compiler cache cannot see what .incbin reads.
set_target_properties(hostwarp_device_library PROPERTIES CXX_COMPILER_LAUNCHER "")
set_source_files_properties(library.cpp PROPERTIES
  OBJECT_DEPENDS "${bitcode}"
  COMPILE_DEFINITIONS "HOSTWARP_DEVICE_BITCODE=\"${bitcode}\"")
