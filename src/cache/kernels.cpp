#include "cache/kernels.h"

#include <dlfcn.h>

#include <atomic>
#include <cstdio>
#include <filesystem>
#include <map>
#include <mutex>
#include <system_error>

#include "cache/compiler_client.h"
#include "cache/identity.h"
#include "cache/store.h"
#include "os/descriptor.h"

namespace hostwarp::cache {
namespace {

using image::bytesOf;
using image::Hash;
using image::hashOf;

// This and the table of kernels are never destroyed: exit handlers may still launch kernels.
const Store& store() {
  static const Store& store = []() -> Store& {
    auto* opened = new Store(Store::configuredFolder());
    if (opened->isUnsafe()) fprintf(stderr, "hostwarp: %s\n", opened->problem().c_str());
    return *opened;
  }();
  return store;
}

Hash keyOf(const image::Program& program, std::string_view name, const abi::Variant& variant) {
  // Naming every field makes a new one a compile error here, rather than a stale kernel.
  const auto& [block, clustered, registeredMemory, hugeGrid, width, checks, strides] = variant;
  const uint32_t settings[] = {block.x,          block.y,  block.z, clustered,
                               registeredMemory, hugeGrid, width,   static_cast<uint32_t>(checks)};
  const Hash source = hashOf(bytesOf(strides), hashOf(name, program.hash()));
  return hashOf(bytesOf(source), hashOf(bytesOf(settings), toolchainIdentity()));
}

const abi::Kernel* openKernel(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  return library ? static_cast<const abi::Kernel*>(dlsym(library, abi::kKernelSymbol)) : nullptr;
}

// dlopen takes a path that it has seen for the same library, and descriptors are reused. So spell
// each path differently, with a serial number in binary.
std::string unusedPathOf(const os::Descriptor& file) {
  static std::atomic<uint64_t> serial = 0;
  std::string path = std::filesystem::canonical("/proc/self/fd");  // With our pid, for debuggers.
  for (uint64_t bits = ++serial; bits != 0; bits >>= 1) path += bits & 1 ? "/." : "//.";
  return path + "/" + std::to_string(file.get());
}

// From the cache's own file if possible, where gdb and perf find its symbols.
const abi::Kernel& load(const Hash& key, std::string_view sharedObject, bool isStored) {
  if (const auto path = isStored ? store().trustedPath(key) : std::nullopt)
    if (const abi::Kernel* kernel = openKernel(*path)) return *kernel;
  const os::Descriptor file = os::memoryFile(sharedObject);
  if (const abi::Kernel* kernel = openKernel(unusedPathOf(file))) return *kernel;
  throw CompileError(std::string("its code cannot be loaded: ") + dlerror());
}

const abi::Kernel& fetch(const Hash& key, const image::Program& program, std::string_view name,
                         const abi::Variant& variant) try {
  if (const auto stored = store().read(key)) return load(key, *stored, true);
  const compiler::Reply reply =
      askCompiler(compiler::Request::Task::Compile, program, name, variant);
  if (!reply.error.empty()) throw CompileError(reply.error);
  return load(key, reply.sharedObject, store().write(key, reply.sharedObject));
} catch (const std::system_error& error) {
  throw CompileError(error.what());
}

// One kernel in one variant. A failure is kept too, since a program may well try again and again.
struct Slot {
  std::mutex mutex;
  const abi::Kernel* kernel = nullptr;
  std::optional<CompileError> error;
};

Slot& slotFor(const Hash& key) {
  static std::mutex mutex;
  static auto& slots = *new std::map<Hash, Slot>;
  const std::lock_guard lock(mutex);
  return slots[key];
}

}  // namespace

const abi::Kernel& loadKernel(const image::Program& program, std::string_view name,
                              const abi::Variant& variant) {
  const image::Symbol* symbol = program.find(name);
  if (!symbol || symbol->kind != image::SymbolKind::Kernel)
    throw CompileError("its module has no such kernel");

  const Hash key = keyOf(program, symbol->name, variant);
  Slot& slot = slotFor(key);
  const std::lock_guard lock(slot.mutex);
  if (slot.error) throw CompileError(*slot.error);
  try {
    if (!slot.kernel) slot.kernel = &fetch(key, program, symbol->name, variant);
  } catch (const CompileError& error) {
    slot.error = error;
    throw;
  }
  return *slot.kernel;
}

void expectKernels() noexcept try {
  const Hash marker = executableIdentity();
  if (store().read(marker)) return;
  startCompiler();
  store().write(marker, "");
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): loadKernel will report it.
}

}  // namespace hostwarp::cache
