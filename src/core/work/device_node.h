// A kernel node that kernels may change, even while its graph runs.
#pragma once

#include <mutex>
#include <optional>
#include <span>

#include "core/handles.h"
#include "core/work/kernel_launch.h"

namespace hostwarp::core {

class DeviceNode : public Published<DeviceNode, CUgraphDeviceNode> {
 public:
  // Its handle is valid while a copy of the result lives.
  static std::shared_ptr<DeviceNode> create();

  // The host's parameters replace whatever kernels have set.
  void assign(KernelLaunch launch);
  void setArgument(uint64_t offset, std::span<const std::byte> bytes);
  void setGrid(const abi::Dim3& grid);
  void setEnabled(bool enabled);

  // Empty while it is disabled.
  std::optional<KernelLaunch> launch() const;

 private:
  KernelLaunch& assigned();

  mutable std::mutex mutex_;
  std::optional<KernelLaunch> launch_;  // Empty until its graph is instantiated.
  bool isEnabled_ = true;
};

}  // namespace hostwarp::core
