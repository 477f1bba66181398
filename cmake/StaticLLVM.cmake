# LLVM and lld, linked statically, so that the installed programs need no LLVM on the machine. At a
# fixed address they have nothing to relocate, and their start-up is part of every cold start.
include_guard(GLOBAL)
include(UseLLVM)

find_library(HOSTWARP_ZLIB libz.a REQUIRED)
find_library(HOSTWARP_ZSTD libzstd.a REQUIRED)

# hostwarp_link_llvm_statically(PROGRAM TARGETS target... [COMPONENTS name...] [ARCHIVES name...])
function(hostwarp_link_llvm_statically program)
  cmake_parse_arguments(PARSE_ARGV 1 "" "" "" "TARGETS;COMPONENTS;ARCHIVES")
  execute_process(
    COMMAND "${HOSTWARP_LLVM_BIN}/llvm-config" --link-static --libnames ${_TARGETS} ${_COMPONENTS}
            passes lto dtlto option irreader linker
    OUTPUT_VARIABLE archives COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(archives UNIX_COMMAND "liblldELF.a liblldCommon.a ${archives}")
  list(FILTER archives EXCLUDE REGEX Polly) # Named here, but packaged apart.
  list(TRANSFORM _ARCHIVES REPLACE ".+" "lib\\0.a")
  list(PREPEND archives ${_ARCHIVES})
  list(TRANSFORM archives PREPEND "${LLVM_LIBRARY_DIR}/")

  # Clang and lld would pull in every target, and Polly.
  set(absent ${LLVM_TARGETS_TO_BUILD})
  list(REMOVE_ITEM absent ${_TARGETS})
  set(stubs "extern \"C\" {\n")
  foreach(target IN LISTS absent)
    foreach(part Target TargetInfo TargetMC AsmPrinter AsmParser)
      string(APPEND stubs "void LLVMInitialize${target}${part}() {}\n")
    endforeach()
  endforeach()
  string(APPEND stubs "}\n#include <llvm/Plugins/PassPlugin.h>\n"
    "llvm::PassPluginLibraryInfo getPollyPluginInfo() {\n"
    "  return {LLVM_PLUGIN_API_VERSION, \"\", \"\", [](llvm::PassBuilder&) {}};\n}\n")
  set(source "${CMAKE_CURRENT_BINARY_DIR}/absent_targets.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT "${stubs}")

  target_sources(${program} PRIVATE "${source}")
  set_target_properties(${program} PROPERTIES HOSTWARP_STATIC_LLVM ON)
  target_link_libraries(${program} PRIVATE
    hostwarp_llvm "$<LINK_GROUP:RESCAN,${archives}>" ${HOSTWARP_ZLIB} ${HOSTWARP_ZSTD})
  # Valgrind, when it follows children, gives up on the debug information in LLVM's archives.
  target_link_options(${program} PRIVATE -no-pie -static-libstdc++ LINKER:--gc-sections
    LINKER:--as-needed $<$<CONFIG:Release>:LINKER:--strip-debug>)
endfunction()
