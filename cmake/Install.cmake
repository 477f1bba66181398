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
  "${PROJECT_BINARY_DIR}/toolkit" include DESTINATION . USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs DESTINATION share/hostwarp)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME hostwarp)
set(CPACK_PACKAGE_VENDOR "The Hostwarp project")
set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Runs CUDA programs on machines with no GPU")
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/PackageFormats.cmake")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "A drop-in CUDA runtime and driver that compile kernels to vector code for the CPU.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, libomp-22-dev, lld-22") # For hostwarp-cc.
include(CPack)
