set(Boost_USE_STATIC_LIBS ON)
find_package(Boost REQUIRED CONFIG COMPONENTS context)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(hostwarp_core STATIC ${sources})
target_include_directories(hostwarp_core PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(hostwarp_core
  PUBLIC hostwarp_cache hostwarp_check hostwarp_coverage hostwarp_engine hostwarp_fmt hostwarp_image hostwarp_scheduler
    Boost::context)
target_precompile_headers(hostwarp_core PRIVATE ${HOSTWARP_STANDARD_HEADERS} <fmt/core.h> contexts/context.h)
