# Tests of the source itself.
add_test(NAME structure COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/test_structure.py")
add_test(NAME misspellings
  COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/test_misspellings.py"
          "${CMAKE_CXX_COMPILER}" -std=c++20 "-I${PROJECT_SOURCE_DIR}/include"
          "-I$<JOIN:$<TARGET_PROPERTY:hostwarp_headers,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
  COMMAND_EXPAND_LISTS)
