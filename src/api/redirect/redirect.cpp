// The library that `hostwarp run` preloads. Wherever NVIDIA's runtime or driver gets into the
// process in spite of the library path (linked statically, or found by RPATH or an absolute path),
// this turns each of its entry points into a jump to ours, before any constructor can call one.
#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "api/redirect/foreign_runtime.h"

namespace hostwarp::redirect {
namespace {

struct [[gnu::packed]] NearJump {
  uint8_t opcode = 0xe9;
  int32_t distance = 0;
};

struct [[gnu::packed]] FarJump {
  uint8_t moveToR11[2] = {0x49, 0xbb};
  const void* target = nullptr;
  uint8_t jumpToR11[3] = {0x41, 0xff, 0xe3};
};

// Some entry points are shorter than a jump, and it runs on into the padding after them.
constexpr uintptr_t kFunctionAlignment = 16;
constexpr uintptr_t kPageSize = 4096;

bool hearsOfEveryObject = false;

bool isProgram(const link_map& object) { return object.l_name[0] == '\0'; }
const char* nameOf(const link_map& object) {
  return isProgram(object) ? program_invocation_name : object.l_name;
}

// Going on would run NVIDIA's runtime with no driver, or on a real GPU.
[[noreturn]] void fail(const link_map& object, const char* cause) {
  fprintf(stderr, "hostwarp: cannot redirect the CUDA calls of %s: %s\n", nameOf(object), cause);
  _exit(EXIT_FAILURE);
}

const link_map* objectAt(const void* address) {
  Dl_info symbol;
  link_map* object = nullptr;
  dladdr1(address, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  return object;
}

const link_map& ownObject() { return *objectAt(&hearsOfEveryObject); }

bool isSameFile(const char* path, const char* other) {
  struct stat first, second;
  return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

template <class Jump>
bool overwrite(char* entry, size_t size, const Jump& jump) {
  if (size < sizeof jump && reinterpret_cast<uintptr_t>(entry) % kFunctionAlignment != 0)
    return false;
  memcpy(entry, &jump, sizeof jump);
  return true;
}

bool writeJump(char* entry, size_t size, const char* target) {
  const intptr_t distance = intptr_t(target) - intptr_t(entry + sizeof(NearJump));
  if (distance != int32_t(distance)) return overwrite(entry, size, FarJump{.target = target});
  return overwrite(entry, size, NearJump{.distance = int32_t(distance)});
}

template <class Visit>
void forEachEntryPoint(const os::ElfFile::SymbolTable& table, Visit visit) {
  for (const Elf64_Sym& symbol : table.symbols) {
    if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF) continue;
    const std::string_view name = table.nameOf(symbol);
    if (name.starts_with("cu") || name.starts_with("__cuda")) visit(symbol, name.data());
  }
}

void pointAt(void* library, const link_map& object, const os::ElfFile::SymbolTable& table,
             bool isDriver) {
  uintptr_t begin = UINTPTR_MAX, end = 0;
  forEachEntryPoint(table, [&](const Elf64_Sym& symbol, const char* /*name*/) {
    begin = std::min(begin, (object.l_addr + symbol.st_value) & -kPageSize);
    end = std::max(end, object.l_addr + symbol.st_value + sizeof(FarJump));
  });
  const auto protect = [&](int access) {
    if (begin < end && mprotect(reinterpret_cast<void*>(begin), end - begin, access) != 0)
      fail(object, strerror(errno));
  };

  protect(PROT_READ | PROT_WRITE | PROT_EXEC);
  forEachEntryPoint(table, [&](const Elf64_Sym& symbol, const char* name) {
    // The program's own functions may have such names too; we export none of those.
    const bool isRuntimeName = strncmp(name, "cuda", 4) == 0 || name[0] == '_';
    const void* target = isRuntimeName != isDriver ? dlsym(library, name) : nullptr;
    auto* entry = reinterpret_cast<char*>(object.l_addr + symbol.st_value);
    if (target && !writeJump(entry, symbol.st_size, static_cast<const char*>(target)))
      fail(object, "an entry point is too short; let the library path find this library instead");
  });
  protect(PROT_READ | PROT_EXEC);
  dlerror();  // Leave none of our failed look-ups for the program to find.
}

// If the dynamic loader was started by name, it is /proc/self/exe and has no AT_BASE.
const char* pathOf(const link_map& object) {
  if (!isProgram(object)) return object.l_name;
  return getauxval(AT_BASE) != 0 ? "/proc/self/exe" : program_invocation_name;
}

void redirect(const link_map& object) {
  const os::ElfFile file(pathOf(object));
  const ForeignRuntime runtime = findForeignRuntime(file);
  // A library such as cuBLAS may be loaded and never used. If it is used, our driver speaks up.
  if (runtime.problem && isProgram(object))
    fprintf(stderr, "hostwarp: %s %s\n", nameOf(object), runtime.problem);
  if (!runtime.replacement) return;

  const char* ownPath = ownObject().l_name;
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%.*s/%s", int(strrchr(ownPath, '/') - ownPath), ownPath,
           runtime.replacement);
  if (isSameFile(path, pathOf(object))) return;
  void* library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
  if (!library) fail(object, dlerror());
  pointAt(library, object, runtime.entryPoints, strcmp(runtime.replacement, "libcuda.so.1") == 0);
}

// This runs after the constructors of the program's libraries, but before the program's own.
[[gnu::constructor]] void redirectProgram() {
  const int savedError = errno;
  const link_map* object = &ownObject();
  while (object->l_prev) object = object->l_prev;
  redirect(*object);
  // A program built with -pg has a __gmon_start__ of its own. Late is then the best we can do.
  if (!hearsOfEveryObject)
    while ((object = object->l_next)) redirect(*object);
  errno = savedError;
}

}  // namespace

// The _init of every object calls this profiling hook, if it exists, ahead of its constructors.
extern "C" [[gnu::visibility("default")]] void __gmon_start__() {
  const int savedError = errno;
  hearsOfEveryObject = true;
  const link_map* caller = objectAt(__builtin_return_address(0));
  if (caller && !isProgram(*caller)) redirect(*caller);
  errno = savedError;
}

}  // namespace hostwarp::redirect
