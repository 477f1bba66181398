# No LLVM here: this is linked into the user's process.
add_library(hostwarp_ptx STATIC
  body.cpp
  constants.cpp
  declarations.cpp
  lexer.cpp
  module.cpp
  types.cpp
  uses.cpp)
target_link_libraries(hostwarp_ptx PUBLIC hostwarp_headers)
