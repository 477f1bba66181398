add_executable(hostwarp-clang
  absent_functions.cpp calls_across_sides.cpp lax_cpp.cpp main.cpp plugin.cpp refusals.cpp
  required_flags.cpp sides.cpp syntax.cpp variables.cpp)
set_target_properties(hostwarp-clang PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${private_dir}")
file(REAL_PATH "${HOSTWARP_CLANG}" clang)
target_compile_definitions(hostwarp-clang PRIVATE HOSTWARP_CLANG="${clang}")
target_precompile_headers(hostwarp-clang PRIVATE <clang/AST/Attr.h> <clang/Sema/Sema.h>)

set(archives
  Analysis AnalysisLifetimeSafety APINotes AST ASTMatchers Basic CodeGen CrossTU Driver Edit
  ExtractAPI Format Frontend FrontendTool Index InstallAPI Lex Options Parse Rewrite RewriteFrontend
  Sema Serialization StaticAnalyzerCheckers StaticAnalyzerCore StaticAnalyzerFrontend Support
  ToolingCore ToolingInclusions DependencyScanning)
list(TRANSFORM archives REPLACE ".+" "${LLVM_LIBRARY_DIR}/libclang\\0.a")
target_link_libraries(hostwarp-clang PRIVATE
  "$<LINK_GROUP:RESCAN,${archives}>" hostwarp_headers hostwarp_llvm)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS overrides.h)
file(READ overrides.h overrides)
string(REGEX MATCHALL "_ZN[A-Za-z0-9_]+" wrapped "${overrides}")
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
target_link_options(hostwarp-clang PRIVATE ${wrapped} -no-pie LINKER:--gc-sections LINKER:--strip-debug)
