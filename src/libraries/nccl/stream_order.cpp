#include "libraries/nccl/stream_order.h"

#include "libraries/host.h"
#include "libraries/nccl/errors.h"
#include "libraries/nccl/identity.h"

namespace hostwarp::libraries::nccl {

OnDevice::OnDevice(int device)
    : device_(device), previous_([] {
        int current = 0;
        requireCuda(HOSTWARP_RUNTIME(cudaGetDevice)(&current));
        return current;
      }()) {
  if (device_ != previous_) requireCuda(HOSTWARP_RUNTIME(cudaSetDevice)(device_));
}

OnDevice::~OnDevice() {
  if (device_ != previous_) HOSTWARP_RUNTIME(cudaSetDevice)(previous_);
}

LaunchOrder::LaunchOrder(int device) : device_(device) {
  const OnDevice current(device);
  for (cudaEvent_t* event : {&last_, &lastCaptured_, &link_})
    requireCuda(HOSTWARP_RUNTIME(cudaEventCreateWithFlags)(event, cudaEventDisableTiming));
}

void LaunchOrder::release() {
  for (cudaEvent_t event : {last_, lastCaptured_, link_}) HOSTWARP_RUNTIME(cudaEventDestroy)(event);
}

// 0 if it is not being captured.
unsigned long long LaunchOrder::captureOf(cudaStream_t stream) const {
  cudaStreamCaptureStatus status{};
  unsigned long long capture = 0;
  requireCuda(HOSTWARP_RUNTIME(cudaStreamGetCaptureInfo)(stream, &status, &capture, nullptr,
                                                         nullptr, nullptr, nullptr));
  if (status != cudaStreamCaptureStatusNone) return capture;
  int device = 0;
  requireCuda(HOSTWARP_RUNTIME(cudaStreamGetDevice)(stream, &device));
  if (device != device_) {
    refuse(ncclUnhandledCudaError, "the stream is on device {}, but the communicator on device {}",
           device, device_);
  }
  return 0;
}

void LaunchOrder::orderAfter(cudaStream_t later, cudaStream_t earlier) const {
  requireCuda(HOSTWARP_RUNTIME(cudaEventRecord)(link_, earlier));
  requireCuda(HOSTWARP_RUNTIME(cudaStreamWaitEvent)(later, link_, 0));
}

void LaunchOrder::launch(std::span<const cudaStream_t> streams,
                         const std::function<void(cudaStream_t, bool)>& submit) {
  const std::lock_guard lock(mutex_);
  const OnDevice current(device_);
  cudaStream_t stream = streams[0];
  const auto await = [&](cudaEvent_t event, unsigned flags) {
    requireCuda(HOSTWARP_RUNTIME(cudaStreamWaitEvent)(stream, event, flags));
  };
  const auto record = [&](cudaEvent_t event, unsigned flags) {
    requireCuda(HOSTWARP_RUNTIME(cudaEventRecordWithFlags)(event, stream, flags));
  };
  const unsigned long long capture = captureOf(stream);
  for (cudaStream_t other : streams.subspan(1)) {
    if (captureOf(other) != capture)
      refuse(ncclInvalidUsage, "the streams of a group must all be in one capture, or all in none");
    orderAfter(stream, other);
  }

  if (capture == 0) {
    await(last_, 0);
    submit(stream, false);
    record(last_, 0);
  } else {
    // Event nodes order the graph's launches. A conditional node's body may not have any.
    const bool hasEventNodes = !isSetTo("NCCL_GRAPH_MIXING_SUPPORT", "0");
    if (std::exchange(lastCapture_, capture) == capture) {
      await(lastCaptured_, 0);
    } else if (hasEventNodes) {
      await(last_, cudaEventWaitExternal);
    }
    submit(stream, true);
    if (hasEventNodes) record(last_, cudaEventRecordExternal);
    record(lastCaptured_, 0);
  }
  for (cudaStream_t other : streams.subspan(1)) orderAfter(other, stream);
}

bool LaunchOrder::hasEnded() const {
  return HOSTWARP_RUNTIME(cudaEventQuery)(last_) != cudaErrorNotReady;
}

void LaunchOrder::awaitEnd() const { HOSTWARP_RUNTIME(cudaEventSynchronize)(last_); }

}  // namespace hostwarp::libraries::nccl
