find_library(HOSTWARP_BOOST_CONTEXT libboost_context.a REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(hostwarp_core STATIC ${sources})
target_include_directories(hostwarp_core PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(hostwarp_core
  PUBLIC hostwarp_cache hostwarp_check hostwarp_coverage hostwarp_engine hostwarp_fmt hostwarp_image hostwarp_scheduler
    ${HOSTWARP_BOOST_CONTEXT})
target_precompile_headers(hostwarp_core PRIVATE ${HOSTWARP_STANDARD_HEADERS} <fmt/core.h> contexts/context.h)
