#include "core/contexts/device.h"

#include <fmt/core.h>

#include <deque>

#include "core/contexts/context.h"
#include "core/contexts/device_limits.h"

namespace hostwarp::core {

bool PrimaryContext::isActive() const { return context_ && !context_->isDestroyed(); }

std::shared_ptr<Context> PrimaryContext::active() const {
  const std::lock_guard lock(mutex_);
  return isActive() ? context_ : nullptr;
}

std::shared_ptr<Context> PrimaryContext::latest() const {
  const std::lock_guard lock(mutex_);
  return context_;
}

void PrimaryContext::activate() {
  if (isActive()) return;
  if (!device_.faults().status().ok()) {
    fail(CUDA_ERROR_DEVICE_UNAVAILABLE,
         "as on a GPU, a reset does not make the device usable again after a kernel's fault; "
         "start a new process");
  }
  context_ = Context::createPrimary(device_, flags_);
}

void PrimaryContext::deactivate() {
  flags_ = 0;
  if (context_) context_->destroy();
}

std::shared_ptr<Context> PrimaryContext::retain() {
  const std::lock_guard lock(mutex_);
  activate();
  ++references_;
  return context_;
}

void PrimaryContext::release() {
  const std::lock_guard lock(mutex_);
  require(references_ > 0, CUDA_ERROR_INVALID_CONTEXT);
  if (--references_ > 0) return;
  heldByRuntime_ = false;
  deactivate();
}

void PrimaryContext::reset() {
  const std::lock_guard lock(mutex_);
  deactivate();
}

std::shared_ptr<Context> PrimaryContext::retainForRuntime() {
  const std::lock_guard lock(mutex_);
  activate();
  if (!heldByRuntime_.exchange(true)) ++references_;
  return context_;
}

void PrimaryContext::resetForRuntime() {
  const std::lock_guard lock(mutex_);
  if (heldByRuntime_.exchange(false)) --references_;
  deactivate();
}

unsigned PrimaryContext::flags() const {
  const std::lock_guard lock(mutex_);
  return isActive() ? context_->flags() : flags_;
}

void PrimaryContext::setFlags(unsigned flags) {
  Context::checkFlags(flags);
  const std::lock_guard lock(mutex_);
  flags_ = flags;
  if (context_) context_->setFlags(flags);
}

PoolChoice::PoolChoice(std::shared_ptr<Pool> defaultPool)
    : default_(std::move(defaultPool)), chosen_(Pool::publish(default_)) {
  default_->isDefault = true;
}

std::shared_ptr<Pool> PoolChoice::current() const {
  std::shared_ptr<Pool> chosen = Pool::find(chosen_);
  return chosen ? chosen : default_;
}

Device& Device::get(int ordinal, Status ifUnknown) {
  struct Devices : std::deque<Device> {
    Devices() {
      for (int ordinal = 0; ordinal < settings().devices; ++ordinal) emplace_back(ordinal);
    }
  };
  require(exists(ordinal), ifUnknown);
  return immortal<Devices>()[ordinal];
}

Device::Device(int ordinal)
    : ordinal_(ordinal),
      budget_(settings().availableMemory / settings().devices, ordinal),
      pools_(
          std::make_shared<Pool>(MemoryKind::Pooled, ordinal, Heap::onDevice(ordinal, budget_))) {}

CUuuid Device::uuid() const { return uuidOf(settings().visibleDevices[ordinal_]); }

std::string Device::pciBusId() const {
  return fmt::format("0000:{:02X}:00.0", deviceAttribute(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, ordinal_));
}

}  // namespace hostwarp::core
