find_package(CLI11 REQUIRED)

add_executable(hostwarp
  cache.cpp coverage.cpp dependencies.cpp devices.cpp doctor.cpp inspect.cpp kernel_report.cpp
  main.cpp processes.cpp pytorch.cpp run.cpp signal_witness.cpp supervisor.cpp)
target_include_directories(hostwarp PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(hostwarp PRIVATE
  CLI11::CLI11 hostwarp_cache hostwarp_check_verdict hostwarp_coverage hostwarp_fmt
  hostwarp_foreign_runtime)
target_compile_definitions(hostwarp PRIVATE HOSTWARP_VERSION="${PROJECT_VERSION}")
# Loading libraries would be most of what `hostwarp run` costs.
target_link_options(hostwarp PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed)
add_dependencies(hostwarp
  hostwarp_cuda hostwarp_cudart hostwarp_cudart12 hostwarp_redirect)
