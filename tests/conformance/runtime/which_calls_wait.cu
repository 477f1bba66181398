// Which calls return while earlier work in the default stream is still held, and which wait for it.
#include <functional>

#include "api_check.h"

static void observe(const char* label, const std::function<cudaError_t()>& call) {
  Gate gate;
  gate.hold(0);
  std::atomic<bool> returned{false};
  std::thread opener([&] {
    for (int i = 0; i < 4 && !returned; ++i) linger();
    gate.open();
  });
  const cudaError_t status = call();
  const bool waited = gate.is_open;
  returned = true;
  opener.join();
  MUST(cudaDeviceSynchronize());
  show(label, status, waited ? "waits" : "returns");
}
#define OBSERVE(...) observe(#__VA_ARGS__, [&] { return __VA_ARGS__; })

int main() {
  char *device = device_zeros<char>(64), *pinned = pinned_zeros<char>(64), *managed, *fresh;
  char* pageable = static_cast<char*>(std::aligned_alloc(4096, 4096));
  std::memset(pageable, 0, 4096);
  MUST(cudaMallocManaged(&managed, 64));
  MUST(cudaMemset(managed, 0, 64));
  MUST(cudaMemset(pinned, 0, 64));
  const auto any = cudaMemcpyDefault;

  OBSERVE(cudaMemcpy(device, pageable, 8, any));
  OBSERVE(cudaMemcpy(device, managed, 8, any));
  OBSERVE(cudaMemcpy(device, pinned, 8, cudaMemcpyDeviceToDevice));
  OBSERVE(cudaMemcpy(device, pageable, 0, any));
  OBSERVE(cudaMemcpyPeer(device, 0, device + 8, 0, 8));
  OBSERVE(cudaMemcpyAsync(device, pageable, 8, any));
  OBSERVE(cudaMemcpyAsync(pinned, pinned + 8, 8, any));
  OBSERVE(cudaMemcpyAsync(pinned, managed, 8, any));
  OBSERVE(cudaMemcpyAsync(pageable, managed, 8, any));
  OBSERVE(cudaMemset(managed, 0, 8));
  OBSERVE(cudaMemsetAsync(pinned, 0, 8));
  OBSERVE(cudaMallocHost(&fresh, 8));
  OBSERVE(cudaFreeHost(fresh));
  OBSERVE(cudaHostRegister(pageable, 4096, 0));
  OBSERVE(cudaHostUnregister(pageable));
  OBSERVE(cudaMallocAsync(&fresh, 8, 0));
  OBSERVE(cudaFree(fresh));
  OBSERVE(cudaFree(nullptr));
  OBSERVE(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
}
