hostwarp_add_library(curand)
target_link_libraries(hostwarp_curand PRIVATE hostwarp_os)
# Without contraction, every vector unit gives the same bits.
target_compile_options(hostwarp_curand PRIVATE
  -O3 -ffp-contract=off -fno-math-errno -fno-trapping-math -Wno-unknown-pragmas)

option(HOSTWARP_FETCH_SOBOL "Download Sobol's direction numbers while building" ON)
if(HOSTWARP_FETCH_SOBOL)
  set(sobol "${PROJECT_BINARY_DIR}/libexec/hostwarp/sobol")
  set(script "${PROJECT_SOURCE_DIR}/cmake/FetchSobol.cmake")
  add_custom_command(OUTPUT "${sobol}/vinit.npy"
    COMMAND "${CMAKE_COMMAND}" "-DWORK=${PROJECT_BINARY_DIR}/sobol-download" "-DDESTINATION=${sobol}"
            -P "${script}"
    DEPENDS "${script}"
    COMMENT "Downloading Sobol's direction numbers"
    VERBATIM)
  add_custom_target(hostwarp_sobol ALL DEPENDS "${sobol}/vinit.npy")
  add_dependencies(hostwarp_curand hostwarp_sobol)
endif()
