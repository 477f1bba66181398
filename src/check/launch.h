// Follows one launch of a checked kernel.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "check/checker.h"
#include "engine/observer.h"

namespace hostwarp::check {

// Properties of a whole kernel, derived from its sites.
struct KernelTraits {
  explicit KernelTraits(const abi::LoadedKernel& kernel);

  bool hasFence = false;             // Of the device's scope or wider.
  bool ordersOtherLaunches = false;  // Has such a fence, a release or a signalling write.
  bool pollsWithoutAcquiring = false;
  bool hasCopies = false;
};

class CheckedLaunch {
 public:
  CheckedLaunch(Checker& checker, const abi::LoadedKernel& kernel, std::string name,
                size_t parameterBytes);
  ~CheckedLaunch() { checker_.findings.publishCounts(); }  // NOLINT(bugprone-exception-escape)

  // For abi::Launch. Filled in by start().
  const abi::Bounds* bounds() const { return bounds_.data(); }

  // Called within the launch's Turn, just before its first block and just after its last.
  void start(const abi::Launch& launch, bool mayStartEarly);
  void end();
  std::unique_ptr<engine::Observer> makeObserver();

  Checker& checker() const { return checker_; }
  const abi::LoadedKernel& kernel() const { return kernel_; }
  const KernelTraits& traits() const { return traits_; }
  const CheckedOperation& operation() const { return *operation_; }
  const Clock& before() const { return before_; }

  // Whether the site reads an array that no site can write to: see input_marks.h.
  bool readsInput(u32 site) const { return site < readsInput_.size() && readsInput_[site]; }
  unsigned inputShift() const { return inputShift_; }

  // Records a use of a host-visible page, for end() to guard. The page must be locked.
  void noteUse(Page& page, u64 address, u32 bytes, bool writes);
  void noteSignalToHost();

 private:
  void findInputs();

  Checker& checker_;
  const abi::LoadedKernel& kernel_;
  const KernelTraits traits_;
  const std::string name_;
  std::vector<abi::Bounds> bounds_;
  const CheckedOperation* operation_ = nullptr;
  Clock before_;

  std::vector<uint8_t> readsInput_;
  unsigned inputShift_ = kWordShift;

  std::mutex mutex_;
  std::vector<u64> pagesOnHost_;
  std::atomic<bool> hasSignalledHost_ = false;
};

}  // namespace hostwarp::check
