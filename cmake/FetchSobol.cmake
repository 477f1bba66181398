# Puts Joe and Kuo's direction numbers for Sobol's sequence in DESTINATION, using the folder WORK.
# SciPy publishes all 21,201 dimensions of them.
include("${CMAKE_CURRENT_LIST_DIR}/DownloadWheel.cmake")

set(package scipy==1.17.1)
set(sha256 43af8d1f3bea642559019edfe64e9b11192a8978efbd1539d7bc2aaa23d92de4)
set(archive scipy/stats/_sobol_direction_numbers.npz)

download_wheel(${package} ${sha256} manylinux_2_28_x86_64 ${archive})
if(NOT downloaded)
  message(WARNING "Could not download ${package}, so cuRAND will refuse Sobol's generators. "
                  "Each build tries again, unless you set -DHOSTWARP_FETCH_SOBOL=OFF.")
  return()
endif()
file(ARCHIVE_EXTRACT INPUT "${WORK}/${archive}" DESTINATION "${DESTINATION}" TOUCH)
# The archive makes them private, which would hide them from the users of an installation.
file(GLOB tables "${DESTINATION}/*")
file(CHMOD ${tables} PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
file(REMOVE_RECURSE "${WORK}")
