# CPack reads this before it stages each format, and again once the files are in place.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
elseif(NOT CPACK_PRE_BUILD_SCRIPTS)
  set(CPACK_PACKAGING_INSTALL_PREFIX /opt/hostwarp)
  set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_FILE}")
else()
  # Only the commands go on the system's paths.
  set(commands "${CPACK_TEMPORARY_DIRECTORY}/usr/bin")
  file(MAKE_DIRECTORY "${commands}")
  foreach(command hostwarp hostwarp-cc)
    file(CREATE_LINK /opt/hostwarp/bin/${command} "${commands}/${command}" SYMBOLIC)
  endforeach()
endif()
