// Orders a communicator's batches, as NCCL does: each runs after the one that was launched before
// it, whatever their streams and graphs, and joins all the streams that its calls named.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <mutex>
#include <span>

namespace hostwarp::libraries::nccl {

// Makes a device the current one while it lives.
class OnDevice {
 public:
  explicit OnDevice(int device);
  ~OnDevice();
  OnDevice(const OnDevice&) = delete;

 private:
  const int device_, previous_;
};

class LaunchOrder {
 public:
  explicit LaunchOrder(int device);

  // `submit` puts the batch in a stream, and is told whether that is being captured.
  void launch(std::span<const cudaStream_t> streams,
              const std::function<void(cudaStream_t, bool isCaptured)>& submit);

  // Whether every batch that was launched has ended.
  bool hasEnded() const;
  void awaitEnd() const;
  // Not the destructor's job, since that may run on a worker.
  void release();

 private:
  unsigned long long captureOf(cudaStream_t stream) const;
  void orderAfter(cudaStream_t later, cudaStream_t earlier) const;

  const int device_;
  std::mutex mutex_;
  cudaEvent_t last_ = nullptr, lastCaptured_ = nullptr, link_ = nullptr;
  unsigned long long lastCapture_ = 0;
};

}  // namespace hostwarp::libraries::nccl
