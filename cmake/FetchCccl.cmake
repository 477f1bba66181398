# Puts CCCL's headers and CMake packages in DESTINATION, using the folder WORK. They come from the
# Python package that CCCL's own project publishes under its open licence.
include("${CMAKE_CURRENT_LIST_DIR}/DownloadWheel.cmake")

set(package cuda-cccl==1.2.1)
set(sha256 c1b8293c1b9dedbc0b3877c1fbb8265db293c7945371791a3dc69ca99db4a541)
set(prefix cuda/cccl/headers) # Its CMake packages find the headers by this whole path.

file(REMOVE_RECURSE "${DESTINATION}")
download_wheel(${package} ${sha256} manylinux_2_26_x86_64 "${prefix}/*")
if(NOT downloaded)
  # All else works without them, and a machine with no network must still be able to build.
  message(WARNING "Could not download ${package}, so Thrust, CUB and libcu++ will need a CUDA "
                  "toolkit. Each build tries again, unless you set -DHOSTWARP_FETCH_CCCL=OFF.")
  return()
endif()

file(COPY "${WORK}/${prefix}/" DESTINATION "${DESTINATION}/${prefix}" PATTERN "*.py" EXCLUDE)
file(REMOVE_RECURSE "${WORK}")

# CCCL carries NVTX's C++ API, which stands on our C one. This file also marks the work as done.
file(WRITE "${DESTINATION}/${prefix}/include/nvtx3/nvtx3.hpp" "#include <cuda/__nvtx/nvtx3.h>\n")
