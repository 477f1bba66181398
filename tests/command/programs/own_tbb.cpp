// Uses CUDA, and then sets a limit in its own oneTBB.
#include <cuda_runtime_api.h>
#include <oneapi/tbb/global_control.h>

#include <cstdio>

int main() {
  void* memory = nullptr;
  constexpr size_t kForWorkers = 16 << 20;
  if (cudaMalloc(&memory, kForWorkers) || cudaMemset(memory, 1, kForWorkers) ||
      cudaDeviceSynchronize())
    return 1;
  using Control = tbb::global_control;
  const size_t stackBytes = Control::active_value(Control::thread_stack_size);
  const Control limit(Control::max_allowed_parallelism, 200);
  std::printf("%zu threads of %zu MiB\n", Control::active_value(Control::max_allowed_parallelism),
              stackBytes >> 20);
}
