#include "core/memory/checking.h"

#include <unistd.h>

#include <atomic>
#include <stdexcept>

#include "check/checker.h"
#include "core/memory/allocation.h"
#include "image/description.h"

namespace hostwarp::core {
namespace {

using check::MemoryRegion;

constinit std::atomic<pid_t> checkedProcess = 0;

check::Checker* makeChecker() try {
  if (!check::CheckOptions::areInEnvironment()) return nullptr;
  const Range addresses = window().extent();
  auto* made =
      new check::Checker(check::CheckOptions::fromEnvironment(), addresses.begin, addresses.size);
  checkedProcess = getpid();
  return made;
} catch (const std::invalid_argument& error) {
  fail(CUDA_ERROR_NOT_INITIALIZED, std::string("cannot check this program: ") + error.what());
}

MemoryRegion::Type typeOf(const Allocation& allocation) {
  if (allocation.isVariable) return MemoryRegion::Type::Variable;
  if (allocation.isImported) return MemoryRegion::Type::Mapped;
  switch (allocation.kind) {
    case MemoryKind::Graph:
      return MemoryRegion::Type::Graph;
    case MemoryKind::Pooled:
      return MemoryRegion::Type::Pooled;
    case MemoryKind::Mapped:
      return MemoryRegion::Type::Mapped;
    case MemoryKind::Managed:
      return MemoryRegion::Type::Managed;
    case MemoryKind::Pinned:
      return MemoryRegion::Type::Pinned;
    case MemoryKind::Registered:
      return MemoryRegion::Type::Registered;
    case MemoryKind::Device:
      break;
  }
  return MemoryRegion::Type::Device;
}

class FreeTask final : public scheduler::Task {
 public:
  explicit FreeTask(std::shared_ptr<const Allocation> allocation)
      : allocation_(std::move(allocation)) {}

  scheduler::Step next() noexcept override {
    checker()->onFreedInStream(allocation_->range.begin, caller_);
    return scheduler::Done{};
  }

 private:
  const std::shared_ptr<const Allocation> allocation_;
  const check::CallStack caller_ = check::CallStack::here();
};

}  // namespace

check::Checker* checker() {
  static check::Checker* const instance = makeChecker();
  return instance;
}

bool isCheckedProcess() { return checkedProcess != 0 && checkedProcess == getpid(); }

void noteAllocated(const Allocation& allocation) {
  if (!checker()) return;
  checker()->onAllocated(std::make_shared<MemoryRegion>(
      typeOf(allocation), allocation.range.begin, allocation.range.size,
      allocation.isVariable ? image::demangled(std::string(allocation.variableName)) : "",
      allocation.isVariable ? check::CallStack() : check::CallStack::here()));
  if (allocation.isImported) noteShared(allocation);
}

void noteShared(const Allocation& allocation) {
  if (checker()) checker()->onShared(allocation.range.begin, allocation.range.size);
}

void noteFreed(const Allocation& allocation) {
  if (checker() && !allocation.isFreedInStream) checker()->onFreed(allocation.range.begin);
}

std::unique_ptr<scheduler::Task> noteFreedInStream(std::shared_ptr<Allocation> allocation) {
  if (!checker()) return nullptr;
  allocation->isFreedInStream = true;
  return std::make_unique<FreeTask>(std::move(allocation));
}

}  // namespace hostwarp::core
