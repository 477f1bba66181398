# Installing and packaging. The build tree has the layout of a prefix, and its parts find each other
# by relative paths, so installing is copying.

# A libcuda.so.1 on the system's search path would shadow NVIDIA's driver for every program.
if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set(CMAKE_INSTALL_PREFIX /opt/hostwarp CACHE PATH "Where to install" FORCE)
endif()
install(CODE [[
  file(REAL_PATH "${CMAKE_INSTALL_PREFIX}/lib" libraries)
  if(libraries MATCHES "^(/usr|/usr/local)?/lib$")
    message(FATAL_ERROR "In ${libraries}, Hostwarp would shadow NVIDIA's driver. "
                        "Install it under a prefix of its own, such as /opt/hostwarp.")
  endif()]])

install(PROGRAMS $<TARGET_FILE:hostwarp> $<TARGET_FILE:hostwarp-cc> DESTINATION bin)
install(DIRECTORY "${PROJECT_BINARY_DIR}/lib" "${PROJECT_BINARY_DIR}/libexec"
  "${PROJECT_BINARY_DIR}/toolkit" include DESTINATION . USE_SOURCE_PERMISSIONS
  PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs DESTINATION share/hostwarp)

# release/Toolchain.cmake sets this, for the portable build.
if(HOSTWARP_NOTICES)
  install(DIRECTORY "${HOSTWARP_NOTICES}/" DESTINATION share/hostwarp/notices)
endif()

# The packages run on the glibc that they were built for, and on later ones.
find_file(HOSTWARP_GLIBC_FEATURES features.h PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES}
  NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
file(STRINGS "${HOSTWARP_GLIBC_FEATURES}" glibc_minor REGEX "^#define.__GLIBC_MINOR__")
string(REGEX MATCH "[0-9]+" glibc_minor "${glibc_minor}")

set(CPACK_GENERATOR DEB TGZ External)
set(CPACK_PACKAGE_NAME hostwarp)
set(CPACK_PACKAGE_VENDOR "The Hostwarp project")
set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Runs CUDA programs on machines with no GPU")
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/PackageFormats.cmake")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "A drop-in CUDA runtime and driver that compile kernels to vector code for the CPU.")
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE amd64)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.${glibc_minor}), libgcc-s1 | libgcc1")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS g++) # For hostwarp-cc, which needs its headers.

set(CPACK_EXTERNAL_ENABLE_STAGING ON)
set(CPACK_EXTERNAL_PACKAGE_SCRIPT "${PROJECT_SOURCE_DIR}/release/Wheel.cmake")
set(CPACK_HOSTWARP_LAUNCHER "${PROJECT_BINARY_DIR}/src/tools/launcher/hostwarp-launcher")
set(CPACK_HOSTWARP_PLATFORM manylinux_2_${glibc_minor}_${CMAKE_SYSTEM_PROCESSOR})
find_program(CPACK_HOSTWARP_PYTHON python3 HINTS "${HOSTWARP_LLVM_BIN}" /usr/bin) # With `wheel`.
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
