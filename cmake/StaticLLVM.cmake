# hostwarp_static_llvm: LLVM and lld for the compiler process, whose start-up is part of every cold
# start. Linked statically, at a fixed address and for X86 alone, it has nothing to relocate.
include_guard(GLOBAL)
include(UseLLVM)

execute_process(
  COMMAND "${HOSTWARP_LLVM_BIN}/llvm-config" --link-static --libnames
          x86 passes lto dtlto option irreader linker
  OUTPUT_VARIABLE archives COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(archives UNIX_COMMAND "liblldELF.a liblldCommon.a ${archives}")
list(FILTER archives EXCLUDE REGEX Polly) # Named here, but packaged apart.
list(TRANSFORM archives PREPEND "${LLVM_LIBRARY_DIR}/")
find_library(HOSTWARP_ZLIB libz.a REQUIRED)
find_library(HOSTWARP_ZSTD libzstd.a REQUIRED)

# lld would pull in every target, and Polly, for link-time optimisation that we never ask for.
set(absent ${LLVM_TARGETS_TO_BUILD})
list(REMOVE_ITEM absent X86)
set(stubs "extern \"C\" {\n")
foreach(target IN LISTS absent)
  foreach(part Target TargetInfo TargetMC AsmPrinter AsmParser)
    string(APPEND stubs "void LLVMInitialize${target}${part}() {}\n")
  endforeach()
endforeach()
string(APPEND stubs "}\nvoid getPollyPluginInfo() { __builtin_trap(); }\n")
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/absent_targets.cpp" CONTENT "${stubs}")

add_library(hostwarp_static_llvm INTERFACE)
target_sources(hostwarp_static_llvm INTERFACE "${PROJECT_BINARY_DIR}/absent_targets.cpp")
target_link_libraries(hostwarp_static_llvm INTERFACE
  "$<LINK_GROUP:RESCAN,${archives}>" ${HOSTWARP_ZLIB} ${HOSTWARP_ZSTD})
target_link_options(hostwarp_static_llvm INTERFACE
  -no-pie -static-libstdc++ LINKER:--gc-sections LINKER:--as-needed)
