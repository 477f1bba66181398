# Writes ptx/vocabulary.h: the opcodes and the modifiers in instructions.def, sorted. A compiler could
# gather them itself, but would do so again for each source file.
set(table "${CMAKE_CURRENT_LIST_DIR}/instructions.def")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${table}")
file(READ "${table}" text)
string(REGEX REPLACE "[][;]" " " text "${text}") # These would split or join CMake's lists.
string(REGEX MATCHALL "\n(PTX_FORM|#define)[^\n]*" rows "${text}")

set(opcodes)
set(modifiers)
foreach(row IN LISTS rows)
  if(row MATCHES "^\nPTX_FORM[^\"]*(\"[^ \"]+)(.*)")
    list(APPEND opcodes "${CMAKE_MATCH_1}")
    set(row "\"${CMAKE_MATCH_2}")
  endif()
  string(REGEX MATCHALL "\"[^\"]*\"" pieces "${row}")
  list(APPEND modifiers ${pieces})
endforeach()

foreach(kind opcodes modifiers)
  string(REGEX MATCHALL "[^\" |;]+" words "${${kind}}")
  list(REMOVE_DUPLICATES words)
  list(SORT words)
  list(JOIN words "\", \"" ${kind})
endforeach()

file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/ptx/vocabulary.h" @ONLY CONTENT [[
// Made from instructions.def by src/ptx/Vocabulary.cmake.
#pragma once

#include <string_view>

namespace hostwarp::ptx {
inline constexpr std::string_view kOpcodes[] = {"@opcodes@"};
inline constexpr std::string_view kModifiers[] = {"@modifiers@"};
}  // namespace hostwarp::ptx
]])
