#include "compiler/driver/link.h"

#include <lld/Common/Driver.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>

#include <climits>
#include <set>
#include <vector>

#include "os/descriptor.h"
#include "os/elf_file.h"
#include "os/limits.h"

LLD_HAS_DRIVER(elf)

namespace hostwarp::compiler {
namespace {

// The library that a kernel would get the symbol from. libgcc has LLVM's helper functions.
const char* libraryFor(llvm::StringRef symbol) {
  if (symbol == "memcpy" || symbol == "memmove" || symbol == "memset") return LIBC_SO;
  if (symbol == "fma" || symbol == "fmaf") return LIBM_SO;
  return LIBGCC_S_SO;
}

llvm::Expected<std::set<std::string>> importedLibraries(const os::ElfFile& object) {
  std::set<std::string> paths;
  const auto table = object.symbols(SHT_SYMTAB);
  for (const Elf64_Sym& symbol : table.symbols) {
    const llvm::StringRef name = table.nameOf(symbol);
    if (symbol.st_shndx != SHN_UNDEF || name.empty() || name == "_GLOBAL_OFFSET_TABLE_") continue;
    const link_map* library = nullptr;
    if (void* handle = dlopen(libraryFor(name), RTLD_LAZY))
      dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&library));
    if (!library) return llvm::createStringError(dlerror());
    paths.insert(library->l_name);
  }
  return paths;
}

}  // namespace

llvm::Expected<std::string> linkSharedObject(llvm::StringRef object) {
  // There may be no folder that we can write, and lld's only other outlet is standard output.
  const os::Descriptor inputFile = os::memoryFile(object), output = os::memoryFile("");
  dup2(output.get(), STDOUT_FILENO);
  const std::string input = "/proc/self/fd/" + std::to_string(inputFile.get());
  if (access(input.c_str(), R_OK) != 0)
    return llvm::createStringError(
        "Hostwarp needs /proc to compile kernels; mount it, as with `mount -t proc proc /proc`");
  auto libraries = importedLibraries(os::ElfFile(input.c_str()));
  if (!libraries) return libraries.takeError();

  std::vector<const char*> arguments = {"ld.lld", input.c_str(), "-o", "-"};
  llvm::append_values(arguments, "-shared", "-Bsymbolic", "--no-undefined", "--eh-frame-hdr",
                      "--hash-style=gnu", "--threads=1");
  // Merge segments: each costs the loading program a system call and a page fault.
  llvm::append_values(arguments, "--no-rosegment", "-znorelro");
  for (const std::string& path : *libraries) arguments.push_back(path.c_str());

  std::string messages;
  llvm::raw_string_ostream stream(messages);
  if (lld::lldMain(arguments, stream, stream, {{lld::Gnu, &lld::elf::link}}).retCode != 0)
    return llvm::createStringError("its code cannot be linked: " +
                                   llvm::StringRef(messages).split('\n').first);
  if (const std::error_code error = llvm::outs().error())
    throw os::failure("its code cannot be written", error.value());
  lseek(output.get(), 0, SEEK_SET);
  return os::readAll(output, INT_MAX).value();
}

}  // namespace hostwarp::compiler
