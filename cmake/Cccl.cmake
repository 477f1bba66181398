# Thrust, CUB and libcu++, for hostwarp-cc to use with our own headers.
option(HOSTWARP_FETCH_CCCL "Download Thrust, CUB and libcu++ while building" ON)
if(HOSTWARP_FETCH_CCCL)
  set(cccl "${PROJECT_BINARY_DIR}/libexec/hostwarp/cccl")
  set(last_file "${cccl}/cuda/cccl/headers/include/nvtx3/nvtx3.hpp")
  add_custom_command(OUTPUT "${last_file}"
    COMMAND "${CMAKE_COMMAND}" "-DWORK=${PROJECT_BINARY_DIR}/cccl-download" "-DDESTINATION=${cccl}"
            -P "${CMAKE_CURRENT_LIST_DIR}/FetchCccl.cmake"
    DEPENDS "${CMAKE_CURRENT_LIST_DIR}/FetchCccl.cmake"
    COMMENT "Downloading Thrust, CUB and libcu++"
    VERBATIM)
  add_custom_target(hostwarp_cccl DEPENDS "${last_file}")
  add_dependencies(hostwarp-cc hostwarp_cccl)
endif()
