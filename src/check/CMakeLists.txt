find_package(nlohmann_json REQUIRED)

# The `hostwarp` command needs only this, to refuse bad options and to sum up a run.
add_library(hostwarp_check_verdict STATIC options.cpp verdict.cpp)
target_link_libraries(hostwarp_check_verdict
  PUBLIC hostwarp_headers
  PRIVATE hostwarp_fmt hostwarp_os nlohmann_json::nlohmann_json)
target_compile_definitions(hostwarp_check_verdict PRIVATE HOSTWARP_VERSION="${PROJECT_VERSION}")

add_library(hostwarp_check STATIC
  accesses.cpp barriers.cpp bounds.cpp call_stack.cpp checker.cpp clock.cpp cluster.cpp
  conflicts.cpp deferred_reads.cpp findings.cpp history.cpp launch.cpp operation.cpp page.cpp
  races.cpp regions.cpp sarif.cpp shadow.cpp streams.cpp transfer.cpp undefined_values.cpp)
target_link_libraries(hostwarp_check
  PUBLIC hostwarp_check_verdict hostwarp_engine
  PRIVATE hostwarp_fmt hostwarp_os nlohmann_json::nlohmann_json)
target_precompile_headers(hostwarp_check PRIVATE ${HOSTWARP_STANDARD_HEADERS} <fmt/format.h>)
# Its loops over shadow cells are only vectorised at this level.
set_source_files_properties(races.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
