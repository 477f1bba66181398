find_package(nlohmann_json REQUIRED)

# The `hostwarp` command needs only this, to refuse bad options and to sum up a run.
add_library(hostwarp_check_verdict STATIC annotations.cpp options.cpp verdict.cpp)
target_link_libraries(hostwarp_check_verdict
  PUBLIC hostwarp_headers
  PRIVATE hostwarp_fmt hostwarp_os nlohmann_json::nlohmann_json)
target_compile_definitions(hostwarp_check_verdict PRIVATE HOSTWARP_VERSION="${PROJECT_VERSION}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(REMOVE_ITEM sources annotations.cpp options.cpp verdict.cpp)
add_library(hostwarp_check STATIC ${sources})
target_link_libraries(hostwarp_check
  PUBLIC hostwarp_check_verdict hostwarp_engine
  PRIVATE hostwarp_fmt hostwarp_os nlohmann_json::nlohmann_json)
target_precompile_headers(hostwarp_check PRIVATE ${HOSTWARP_STANDARD_HEADERS} <fmt/format.h>)
# Their loops over lanes and shadow cells are only vectorised at this level.
set_source_files_properties(races.cpp observers/deferred_reads.cpp observers/groups.cpp
  PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)

foreach(file suppressions.txt python/sitecustomize.py)
  configure_file(shipped/${file} "${PROJECT_BINARY_DIR}/libexec/hostwarp/check/${file}" COPYONLY)
endforeach()
