#include "api/redirect/patch.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "cpu/instructions.h"
#include "os/message.h"

namespace hostwarp::redirect {
namespace {

using cpu::FarJump;
using cpu::NearJump;
using cpu::WrapperCall;

// Some entry points are shorter than a jump, which may then overwrite the padding after them.
constexpr uintptr_t kFunctionAlignment = 16;
constexpr uintptr_t kPageSize = 4096;
constexpr int kCode = PROT_READ | PROT_EXEC;

void protect(const link_map& object, uintptr_t begin, uintptr_t end, int access) {
  begin &= -kPageSize;
  if (mprotect(reinterpret_cast<void*>(begin), end - begin, access) != 0)
    fail(object, strerror(errno));
}

template <class Value>
void store(const link_map& object, Value& place, Value value, int accessAfterwards) {
  const auto begin = reinterpret_cast<uintptr_t>(&place);
  protect(object, begin, begin + sizeof place, accessAfterwards | PROT_WRITE);
  place = value;
  protect(object, begin, begin + sizeof place, accessAfterwards);
}

template <class Jump>
bool overwrite(uintptr_t entry, size_t size, const Jump& jump) {
  if (size < sizeof jump && entry % kFunctionAlignment != 0) return false;
  memcpy(reinterpret_cast<void*>(entry), &jump, sizeof jump);
  return true;
}

bool writeJump(uintptr_t entry, size_t size, const void* target) {
  const intptr_t distance = intptr_t(target) - intptr_t(entry + sizeof(NearJump));
  if (distance != int32_t(distance)) return overwrite(entry, size, FarJump{.target = target});
  return overwrite(entry, size, NearJump{.distance = int32_t(distance)});
}

// Makes a trampoline. A process has a dozen at most, so each gets a page that is never written
// again.
uintptr_t wrapped(const link_map& object, uintptr_t original, const void* wrapper) {
  void* page = mmap(nullptr, kPageSize, kCode, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) fail(object, strerror(errno));
  store(object, *static_cast<WrapperCall*>(page),
        {.original = original, .jump = {.target = wrapper}}, kCode);
  return reinterpret_cast<uintptr_t>(page);
}

Elf64_Sym* loadedSymbols(const link_map& object) {
  const Elf64_Dyn* entry = object.l_ld;
  while (entry->d_tag != DT_SYMTAB) ++entry;
  return reinterpret_cast<Elf64_Sym*>(entry->d_un.d_ptr);
}

}  // namespace

bool isProgram(const link_map& object) { return object.l_name[0] == '\0'; }

const char* nameOf(const link_map& object) {
  return isProgram(object) ? program_invocation_name : object.l_name;
}

void fail(const link_map& object, const char* cause) {
  os::say({"cannot redirect the CUDA calls of ", nameOf(object), ": ", cause});
  _exit(EXIT_FAILURE);
}

JumpWriter::~JumpWriter() {
  if (begin_ < end_) protect(object_, begin_, end_, kCode);
}

void JumpWriter::point(const Elf64_Sym& function, const void* target) {
  const uintptr_t entry = object_.l_addr + function.st_value;
  if (entry < begin_ || entry + sizeof(FarJump) > end_) {
    begin_ = std::min(begin_, entry & -kPageSize);
    end_ = std::max(end_, (entry + sizeof(FarJump) + kPageSize - 1) & -kPageSize);
    protect(object_, begin_, end_, kCode | PROT_WRITE);
  }
  if (!writeJump(entry, function.st_size, target))
    fail(object_, "an entry point is too short; let the library path find this library instead");
}

void skipConstructors(const link_map& object) {
  for (Elf64_Dyn* entry = object.l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_INIT_ARRAYSZ || entry->d_tag == DT_FINI_ARRAYSZ)
      store<Elf64_Xword>(object, entry->d_un.d_val, 0, PROT_READ | PROT_WRITE);
  }
}

void wrapExports(const link_map& object, const os::ElfFile& file, WrapperOf wrapperOf) {
  const auto table = file.symbols(SHT_DYNSYM);
  for (size_t index = 0; index < table.symbols.size(); ++index) {
    const Elf64_Sym& symbol = table.symbols[index];
    const void* wrapper = symbol.st_shndx == SHN_UNDEF ? nullptr : wrapperOf(table.nameOf(symbol));
    if (!wrapper) continue;
    const uintptr_t address = wrapped(object, object.l_addr + symbol.st_value, wrapper);
    // Some linkers put the table in the same page as code.
    store(object, loadedSymbols(object)[index].st_value, address - object.l_addr, kCode);
  }
}

void wrapImports(const link_map& object, const os::ElfFile& file, WrapperOf wrapperOf) {
  const auto table = file.symbols(SHT_DYNSYM);
  for (const char* section : {".rela.plt", ".rela.dyn"}) {
    for (const Elf64_Rela& relocation : os::ElfFile::viewAs<Elf64_Rela>(file.section(section))) {
      const size_t index = ELF64_R_SYM(relocation.r_info);
      if (index == 0 || index >= table.symbols.size()) continue;
      const void* wrapper = wrapperOf(table.nameOf(table.symbols[index]));
      auto& slot = *reinterpret_cast<uintptr_t*>(object.l_addr + relocation.r_offset);
      // Lazy binding may write to the page later.
      if (wrapper && slot)
        store(object, slot, wrapped(object, slot, wrapper), PROT_READ | PROT_WRITE);
    }
  }
}

}  // namespace hostwarp::redirect
