# What find_package(Hostwarp) gives, for our samples and for projects that add our source tree.
include(HostwarpFunctions.cmake)

add_executable(Hostwarp::cc ALIAS hostwarp-cc)
get_property(replaced_libraries GLOBAL PROPERTY HOSTWARP_REPLACED_LIBRARIES)
foreach(library cudart cuda ${replaced_libraries})
  set(shim hostwarp_${library})
  if(library IN_LIST replaced_libraries)
    string(APPEND shim 13)
  endif()
  add_library(hostwarp_${library}_package INTERFACE)
  target_link_libraries(hostwarp_${library}_package INTERFACE ${shim})
  target_include_directories(hostwarp_${library}_package SYSTEM INTERFACE
    "${PROJECT_SOURCE_DIR}/include")
  target_link_options(hostwarp_${library}_package INTERFACE "LINKER:--disable-new-dtags")
  add_library(Hostwarp::${library} ALIAS hostwarp_${library}_package)
endforeach()

# The package itself. It finds the prefix from where it lies, so installing is copying.
set(package_dir "${PROJECT_BINARY_DIR}/lib/cmake/Hostwarp")
foreach(file HostwarpConfig HostwarpFunctions HostwarpToolchain)
  configure_file(${file}.cmake "${package_dir}/${file}.cmake" COPYONLY)
endforeach()
include(CMakePackageConfigHelpers)
write_basic_package_version_file("${package_dir}/HostwarpConfigVersion.cmake"
  COMPATIBILITY SameMajorVersion)
