#include "cache/kernels.h"

#include <map>
#include <mutex>
#include <system_error>
#include <vector>

#include "cache/compiler_client.h"
#include "cache/identity.h"

namespace hostwarp::cache {
namespace {

using image::bytesOf;
using image::Hash;
using image::hashOf;

// One kernel in one variant. A failure is kept too, since a program may well try again and again.
struct Slot {
  std::mutex mutex;
  std::shared_ptr<Tuner> tuner;
  std::optional<CompileError> error;
};

// Kernels are unloaded only by a thread that is about to load one. A worker must not call dlclose:
// a library constructor may hold the dynamic loader's lock while it waits for that worker.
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
  // Keeps recently used kernels, since task runtimes unload and reload a module for every task.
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

std::shared_ptr<Tuner> loadKernel(const SharedProgram& program, std::string_view name,
                                  const abi::Variant& variant, const Tuner::Start& start) {
  const image::Symbol* symbol = program->find(name);
  if (!symbol || symbol->kind != image::SymbolKind::Kernel)
    throw CompileError("its module has no such kernel");

  const Subject subject(*program, symbol->name, variant);
  static auto& slots = *new Slots;  // Exit handlers may still launch kernels.
  const std::shared_ptr<Slot> shared = slots.find(subject.key);
  Slot& slot = *shared;
  const std::lock_guard lock(slot.mutex);
  if (slot.error) throw CompileError(*slot.error);
  try {
    if (!slot.tuner) slot.tuner = std::make_shared<Tuner>(program, subject, start);
  } catch (const CompileError& error) {
    slot.error = error;
    throw;
  }
  return {shared, slot.tuner.get()};
}

std::string query(compiler::Request::Task task, const image::Program& program,
                  std::string_view kernel) try {
  const Hash key = hashOf(bytesOf(task), Subject(program, kernel, {}).key);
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
