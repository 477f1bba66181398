#include "cache/kernels.h"

#include <dlfcn.h>

#include <atomic>
#include <filesystem>
#include <map>
#include <mutex>
#include <system_error>
#include <vector>

#include "cache/compiler_client.h"
#include "cache/identity.h"
#include "cache/store.h"
#include "os/descriptor.h"
#include "os/message.h"

namespace hostwarp::cache {
namespace {

using image::bytesOf;
using image::Hash;
using image::hashOf;

// This and the table of kernels are never destroyed: exit handlers may still launch kernels.
const Store& store() {
  static const Store& store = []() -> Store& {
    auto* opened = new Store(Store::configuredFolder());
    if (opened->isUnsafe()) os::say(opened->problem());
    return *opened;
  }();
  return store;
}

Hash keyOf(const image::Program& program, std::string_view name, const abi::Variant& variant) {
  // Naming every field makes a new one a compile error here, rather than a stale kernel.
  const auto& [block, clustered, registeredMemory, hugeGrid, arraysMayOverlap, countsCoverage,
               shuffled, width, checks, strides] = variant;
  const uint32_t settings[] = {block.x,
                               block.y,
                               block.z,
                               clustered,
                               registeredMemory,
                               hugeGrid,
                               arraysMayOverlap,
                               countsCoverage,
                               shuffled,
                               width,
                               static_cast<uint32_t>(checks)};
  const Hash source = hashOf(bytesOf(strides), hashOf(name, program.hash()));
  return hashOf(bytesOf(source), hashOf(bytesOf(settings), toolchainIdentity()));
}

using Loaded = std::shared_ptr<const abi::Kernel>;

Loaded openKernel(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) return nullptr;
  return {std::shared_ptr<void>(library, dlclose),
          static_cast<const abi::Kernel*>(dlsym(library, abi::kKernelSymbol))};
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
Loaded load(const Hash& key, std::string_view sharedObject, bool isStored) {
  if (const auto path = isStored ? store().trustedPath(key) : std::nullopt)
    if (Loaded kernel = openKernel(*path)) return kernel;
  const os::Descriptor file = os::memoryFile(sharedObject);
  if (Loaded kernel = openKernel(unusedPathOf(file))) return kernel;
  throw CompileError(std::string("its code cannot be loaded: ") + dlerror());
}

Loaded fetch(const Hash& key, const image::Program& program, std::string_view name,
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
  Loaded kernel;
  std::optional<CompileError> error;
};

// Only a thread that is about to load a kernel unloads any. A worker must not: the loader's lock
// may be held by a thread that waits for it, in the constructor of a library.
class Slots {
 public:
  std::shared_ptr<Slot> find(const Hash& key) {
    std::vector<std::shared_ptr<Slot>> dropped;  // Unloaded once the lock is released.
    const std::lock_guard lock(mutex_);
    Entry& entry = entries_[key];
    entry.lastUse = ++uses_;
    if (entry.slot) return entry.slot;
    entry.slot = std::make_shared<Slot>();
    if (entries_.size() >= sizeToSweepAt_) sweep(dropped);
    return entry.slot;
  }

 private:
  // Task runtimes unload a module and load it again for every task.
  static constexpr size_t kRecentUses = 128;

  struct Entry {
    std::shared_ptr<Slot> slot;
    uint64_t lastUse = 0;
  };

  void sweep(std::vector<std::shared_ptr<Slot>>& dropped) {
    std::erase_if(entries_, [&](const auto& keyed) {
      const Entry& entry = keyed.second;
      if (entry.slot.use_count() > 1 || uses_ - entry.lastUse < kRecentUses) return false;
      dropped.push_back(entry.slot);
      return true;
    });
    sizeToSweepAt_ = entries_.size() + entries_.size() / 4 + 1;
  }

  std::mutex mutex_;
  std::map<Hash, Entry> entries_;
  uint64_t uses_ = 0;
  size_t sizeToSweepAt_ = kRecentUses;
};

}  // namespace

std::shared_ptr<const abi::Kernel> loadKernel(const image::Program& program, std::string_view name,
                                              const abi::Variant& variant) {
  const image::Symbol* symbol = program.find(name);
  if (!symbol || symbol->kind != image::SymbolKind::Kernel)
    throw CompileError("its module has no such kernel");

  const Hash key = keyOf(program, symbol->name, variant);
  static auto& slots = *new Slots;
  const std::shared_ptr<Slot> shared = slots.find(key);
  Slot& slot = *shared;
  const std::lock_guard lock(slot.mutex);
  if (slot.error) throw CompileError(*slot.error);
  try {
    if (!slot.kernel) slot.kernel = fetch(key, program, symbol->name, variant);
  } catch (const CompileError& error) {
    slot.error = error;
    throw;
  }
  return {shared, slot.kernel.get()};
}

std::string query(compiler::Request::Task task, const image::Program& program,
                  std::string_view kernel) try {
  const Hash key = hashOf(bytesOf(task), keyOf(program, kernel, {}));
  if (auto stored = store().read(key)) return std::move(*stored);
  const compiler::Reply reply = askCompiler(task, program, kernel, {});
  if (!reply.error.empty()) throw CompileError(reply.error);
  store().write(key, reply.text);
  return reply.text;
} catch (const std::system_error& error) {
  throw CompileError(error.what());
}

void expectKernels() noexcept try {
  const Hash marker = executableIdentity();
  if (store().read(marker)) return;
  startCompiler();
  store().write(marker, "");
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): loadKernel will report it.
}

}  // namespace hostwarp::cache
