// Follows one launch of a checked kernel.
#pragma once

#include <memory>
#include <vector>

#include "check/checker.h"
#include "engine/observer.h"

namespace hostwarp::check {

class Launch {
 public:
  Launch(Checker& checker, const abi::Kernel& kernel, std::string name, size_t parameterBytes);
  ~Launch() { checker_.findings.publishCounts(); }  // NOLINT(bugprone-exception-escape)

  // For abi::Launch. Filled in by start().
  const abi::Bounds* bounds() const { return bounds_.data(); }

  // In its turn, just before its first block.
  void start(const abi::Launch& launch);
  std::unique_ptr<engine::Observer> makeObserver() const;

  Checker& checker() const { return checker_; }
  const abi::Kernel& kernel() const { return kernel_; }
  const Operation& operation() const { return *operation_; }
  const Clock& before() const { return before_; }

 private:
  Checker& checker_;
  const abi::Kernel& kernel_;
  const std::string name_;
  std::vector<abi::Bounds> bounds_;
  const Operation* operation_ = nullptr;
  Clock before_;
};

}  // namespace hostwarp::check
