#include "api/redirect/foreign_runtime.h"

#include <cstring>

#include "api/redirect/stripped_runtime.h"

namespace hostwarp::redirect {
namespace {

constexpr const char* kRegisterModule = "__cudaRegisterFatBinary";
constexpr const char* kLibraries[] = {"libcuda.so.1", "libcudart.so.12", "libcudart.so.13"};

bool defines(const os::ElfFile::SymbolTable& table, const char* name) {
  const Elf64_Sym* symbol = table.find(name);
  return symbol && symbol->st_shndx != SHN_UNDEF;
}

// Asking a static runtime for its version would start it, so tell versions apart by their symbols.
ForeignRuntime staticRuntime(const os::ElfFile::SymbolTable& table) {
  if (defines(table, "cudaGetDeviceProperties_v2")) return {"libcudart.so.12", table};
  if (defines(table, "cudaLibraryLoadData")) return {"libcudart.so.13", table};
  return {.problem = "holds a CUDA runtime older than 12; build it with CUDA 12 or 13"};
}

}  // namespace

ForeignRuntime findForeignRuntime(const os::ElfFile& file) {
  const auto exported = file.symbols(SHT_DYNSYM);
  const char* soname = file.soname();
  for (const char* library : kLibraries)
    if (strcmp(soname, library) == 0) return {library, exported};

  if (const auto all = file.symbols(SHT_SYMTAB); defines(all, kRegisterModule))
    return staticRuntime(all);

  const bool registersModules = !file.section(".nvFatBinSegment").empty();
  if (!registersModules) {
    const auto recovered = recoverEntryPoints(file);
    return recovered.symbols.empty() ? ForeignRuntime{} : staticRuntime(recovered);
  }
  if (!exported.find(kRegisterModule))
    return {.problem =
                "holds a static CUDA runtime but is stripped, so its runtime calls cannot reach "
                "Hostwarp; link it with -cudart=shared, or do not strip it"};
  return {};
}

}  // namespace hostwarp::redirect
