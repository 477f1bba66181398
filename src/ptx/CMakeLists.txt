include(Vocabulary.cmake)

# No LLVM here: this is linked into the user's process.
add_library(hostwarp_ptx STATIC
  availability.cpp
  body.cpp
  check.cpp
  constants.cpp
  debug_info.cpp
  declarations.cpp
  dialect.cpp
  forms.cpp
  lexer.cpp
  module.cpp
  operand_types.cpp
  scopes.cpp
  types.cpp
  uses.cpp)
target_link_libraries(hostwarp_ptx PUBLIC hostwarp_headers)
target_precompile_headers(hostwarp_ptx REUSE_FROM hostwarp_cache)
