# A program may bring its own oneTBB, fmt or C++ library, of any version, and must neither meet ours
# nor find their names taken. So what we load into it needs only the C library and libgcc_s.
include_guard(GLOBAL)

# hostwarp_fmt: the compiled part of fmt, which Debian has only as a shared library.
find_package(fmt REQUIRED)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/fmt.cpp" CONTENT [[
#include <fmt/format-inl.h>
namespace fmt::detail {
template auto thousands_sep_impl(locale_ref) -> thousands_sep_result<char>;
template auto decimal_point_impl(locale_ref) -> char;
}
]])
add_library(hostwarp_fmt STATIC "${PROJECT_BINARY_DIR}/fmt.cpp")
target_include_directories(hostwarp_fmt SYSTEM PUBLIC
  $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
set_target_properties(hostwarp_fmt PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# hostwarp_tbb: oneTBB is not made to be linked statically, so we ship copies of its libraries in
# which all is renamed. The definitions below rename the same words in its headers.
find_package(TBB REQUIRED)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_library(hostwarp_tbb INTERFACE)
target_include_directories(hostwarp_tbb SYSTEM INTERFACE
  $<TARGET_PROPERTY:TBB::tbb,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(hostwarp_tbb INTERFACE
  tbb=hwt scalable_malloc=hwtalloc_malloc scalable_free=hwtalloc_free
  scalable_aligned_malloc=hwtalloc_aligned_malloc)

# It stands in for the C++ library, with what the copies need of that.
set(aliases "${PROJECT_BINARY_DIR}/tbb_runtime.ld")
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/tbb_runtime.cpp" CONTENT "")
add_library(hostwarp_tbb_runtime SHARED "${PROJECT_BINARY_DIR}/tbb_runtime.cpp")
target_link_libraries(hostwarp_tbb_runtime PRIVATE "${aliases}")
target_link_options(hostwarp_tbb_runtime PRIVATE
  -static-libstdc++ LINKER:--gc-sections LINKER:--as-needed)
set_target_properties(hostwarp_tbb_runtime PROPERTIES
  OUTPUT_NAME hwtc++ SUFFIX .so.6 EXPORT_COMPILE_COMMANDS OFF)
# The copies have no search path, so whoever links them must load this one too.
target_link_libraries(hostwarp_tbb INTERFACE
  -Wl,--push-state,--no-as-needed hostwarp_tbb_runtime -Wl,--pop-state)

# hostwarp_copy_privately(TARGET SONAME [ALIASES])
function(hostwarp_copy_privately original soname)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/private_copy.py")
  set(copy "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${soname}")
  add_custom_command(OUTPUT "${copy}" ${ARGN}
    COMMAND Python3::Interpreter "${script}" $<TARGET_FILE:${original}> "${copy}" ${ARGN}
    DEPENDS "${script}" $<TARGET_FILE:${original}> VERBATIM)
  target_sources(hostwarp_tbb_runtime PRIVATE "${copy}") # So that it is built.
  add_library(Private${original} SHARED IMPORTED GLOBAL)
  set_target_properties(Private${original} PROPERTIES
    IMPORTED_LOCATION "${copy}" IMPORTED_SONAME ${soname})
  target_link_libraries(hostwarp_tbb INTERFACE Private${original})
endfunction()
hostwarp_copy_privately(TBB::tbb libhwt.so.12 "${aliases}")
hostwarp_copy_privately(TBB::tbbmalloc libhwtmalloc.so.2)
