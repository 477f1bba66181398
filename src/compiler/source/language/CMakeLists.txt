add_executable(hostwarp-clang
  absent_functions.cpp calls_across_sides.cpp host_pass.cpp lax_cpp.cpp main.cpp plugin.cpp refusals.cpp
  required_flags.cpp sides.cpp syntax.cpp variables.cpp)
set_target_properties(hostwarp-clang PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${private_dir}")
target_precompile_headers(hostwarp-clang PRIVATE <clang/AST/Attr.h> <clang/Sema/Sema.h>)

set(archives
  Analysis AnalysisLifetimeSafety APINotes AST ASTMatchers Basic CodeGen CrossTU Driver Edit
  ExtractAPI Format Frontend FrontendTool Index InstallAPI Lex Options Parse Rewrite RewriteFrontend
  Sema Serialization StaticAnalyzerCheckers StaticAnalyzerCore StaticAnalyzerFrontend Support
  ToolingCore ToolingInclusions DependencyScanning)
list(TRANSFORM archives PREPEND clang)
target_link_libraries(hostwarp-clang PRIVATE hostwarp_headers hostwarp_os)
include(StaticLLVM)
hostwarp_link_llvm_statically(hostwarp-clang TARGETS ${HOSTWARP_LLVM_TARGET} NVPTX ARCHIVES ${archives}
  COMPONENTS coverage frontenddriver frontendhlsl frontendopenmp textapibinaryreader windowsdriver)
# Only the static analyser wants Z3, which Debian's LLVM would need as a shared library.
target_link_options(hostwarp-clang PRIVATE
  LINKER:--defsym=_ZN4llvm14CreateZ3SolverEv=0 LINKER:--defsym=Z3_model_to_string=0)

# Clang's driver looks for a linker beside itself.
file(MAKE_DIRECTORY "${private_dir}")
file(CREATE_LINK hostwarp-clang "${private_dir}/ld.lld" SYMBOLIC)

# Clang's own headers, and the runtimes of GCC's sanitizers and of --coverage.
set(resources "${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
file(GLOB headers "${resources}/include/*")
foreach(header IN LISTS headers)
  file(REAL_PATH "${header}" header)
  file(COPY "${header}" DESTINATION "${private_dir}/clang/include")
endforeach()
file(GLOB runtimes "${resources}/lib/linux/libclang_rt.*")
list(FILTER runtimes INCLUDE REGEX
  "rt\\.(asan|lsan|tsan|ubsan_standalone|profile)[^/]*-${CMAKE_SYSTEM_PROCESSOR}\\.[^/]*$")
file(COPY ${runtimes} DESTINATION "${private_dir}/clang/lib/linux")

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS overrides.h)
file(READ overrides.h overrides)
string(REGEX MATCHALL "_ZN[A-Za-z0-9_]+" wrapped "${overrides}")
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
target_link_options(hostwarp-clang PRIVATE ${wrapped})
