#include "core/work/device_node.h"

#include "core/contexts/context.h"
#include "core/modules/module.h"

namespace hostwarp::core {

std::shared_ptr<DeviceNode> DeviceNode::create() {
  const auto node = std::make_shared<DeviceNode>();
  publish(node);
  return {node.get(), [](DeviceNode* last) { withdraw(last->handle()); }};
}

void DeviceNode::assign(KernelLaunch launch) {
  const std::lock_guard lock(mutex_);
  launch_ = std::move(launch);
}

void DeviceNode::setArgument(uint64_t offset, std::span<const std::byte> bytes) {
  const std::lock_guard lock(mutex_);
  KernelLaunch& launch = assigned();
  require(Range{0, launch.function->description().parameterBytes}.contains({offset, bytes.size()}));
  launch.arguments.write(offset, bytes.data(), bytes.size());
}

void DeviceNode::setGrid(const abi::Dim3& grid) {
  const std::lock_guard lock(mutex_);
  KernelLaunch& launch = assigned();
  LaunchShape shape = launch.shape;
  shape.grid = grid;
  launch.shape =
      launch.function->rules().check(shape, launch.function->module().context().multiprocessors());
}

void DeviceNode::setEnabled(bool enabled) {
  const std::lock_guard lock(mutex_);
  isEnabled_ = enabled;
}

std::optional<KernelLaunch> DeviceNode::launch() const {
  const std::lock_guard lock(mutex_);
  return isEnabled_ ? launch_ : std::nullopt;
}

KernelLaunch& DeviceNode::assigned() {
  if (!launch_) fail(CUDA_ERROR_INVALID_VALUE);
  return *launch_;
}

}  // namespace hostwarp::core
