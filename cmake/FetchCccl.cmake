# Puts CCCL's headers and CMake packages in DESTINATION, using the folder WORK. They come from the
# Python package that CCCL's own project publishes under its open licence.
set(package cuda-cccl==1.2.1)
set(sha256 c1b8293c1b9dedbc0b3877c1fbb8265db293c7945371791a3dc69ca99db4a541)

file(REMOVE_RECURSE "${WORK}" "${DESTINATION}")
file(WRITE "${WORK}/requirements.txt" "${package} --hash=sha256:${sha256}\n")
execute_process(COMMAND python3 -m venv "${WORK}/python" COMMAND_ERROR_IS_FATAL ANY)
# Every wheel has the same headers. Naming one keeps the hash the same on every machine.
execute_process(
  COMMAND "${WORK}/python/bin/python" -m pip download --quiet --disable-pip-version-check --no-deps
          --only-binary :all: --python-version 3.11 --platform manylinux_2_26_x86_64
          --requirement requirements.txt
  WORKING_DIRECTORY "${WORK}" RESULT_VARIABLE failed)
if(failed)
  # All else works without them, and a machine with no network must still be able to build.
  message(WARNING "Could not download ${package}, so Thrust, CUB and libcu++ will need a CUDA "
                  "toolkit. Each build tries again, unless you set -DHOSTWARP_FETCH_CCCL=OFF.")
  return()
endif()

# Its CMake packages find the headers by this whole path.
set(prefix cuda/cccl/headers)
file(GLOB wheel "${WORK}/*.whl")
file(ARCHIVE_EXTRACT INPUT "${wheel}" DESTINATION "${WORK}" PATTERNS "${prefix}/*" TOUCH)
file(COPY "${WORK}/${prefix}/" DESTINATION "${DESTINATION}/${prefix}" PATTERN "*.py" EXCLUDE)
file(REMOVE_RECURSE "${WORK}")

# CCCL carries NVTX's C++ API, which stands on our C one. This file also marks the work as done.
file(WRITE "${DESTINATION}/${prefix}/include/nvtx3/nvtx3.hpp" "#include <cuda/__nvtx/nvtx3.h>\n")
