# The plug-ins for PyTorch and pytest. `hostwarp run` puts this folder on PYTHONPATH, where both
# look for entry points.
set(folder "${PROJECT_BINARY_DIR}/libexec/hostwarp/python")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.py)
set(copies "")
foreach(source IN LISTS sources)
  add_custom_command(OUTPUT "${folder}/${source}" DEPENDS ${source}
    COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/${source}" "${folder}/${source}")
  list(APPEND copies "${folder}/${source}")
endforeach()
# Recipes are found by listing their folder, so the copy of one that was renamed would load too.
file(GLOB_RECURSE stale "${folder}/hostwarp/*.py")
list(REMOVE_ITEM stale ${copies})
if(stale)
  file(REMOVE ${stale})
endif()
add_custom_target(hostwarp_python ALL DEPENDS ${copies})
add_dependencies(hostwarp_python hostwarp_philox hostwarp_tensor_cores)

set(metadata "${folder}/hostwarp_plugins.dist-info")
configure_file(entry_points.txt "${metadata}/entry_points.txt" COPYONLY)
file(CONFIGURE OUTPUT "${metadata}/METADATA"
  CONTENT "Metadata-Version: 2.1\nName: hostwarp-plugins\nVersion: ${PROJECT_VERSION}\n")
