# A line "; RUN(PREFIX): ARGUMENTS" in NAME.ll is a test: hostwarp-opt gets the file and those
# arguments, and FileCheck holds its output against the file's "; PREFIX:" lines.
file(GLOB files CONFIGURE_DEPENDS *.ll)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  file(READ "${file}" text)
  string(REGEX MATCHALL " RUN[(][A-Z0-9]+[)]: [^\n]*" runs "${text}")
  foreach(run IN LISTS runs)
    string(REGEX MATCH " RUN[(]([A-Z0-9]+)[)]: (.*)" run "${run}")
    add_test(NAME pass:${name}:${CMAKE_MATCH_1}
      COMMAND sh -c "\"$0\" \"$1\" ${CMAKE_MATCH_2} 2>&1 | \"$2\" --check-prefix=${CMAKE_MATCH_1} \"$1\""
              $<TARGET_FILE:hostwarp-opt> "${file}" "${HOSTWARP_LLVM_BIN}/FileCheck")
  endforeach()
endforeach()
