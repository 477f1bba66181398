#include <algorithm>

#include "../check.h"
#include "workers.h"

namespace {

constexpr int kStreams = 3, kBlock = 256;
constexpr size_t kSliceBytes = kSliceLength * sizeof(int);

// The context and its module. A context is current only in the thread that made it.
class Device {
 public:
  Device() {
    CUdevice device = 0;
    CHECK(cuInit(0));
    CHECK(cuDeviceGet(&device, 0));
    CHECK(cuCtxCreate(&context_, nullptr, 0, device));
    CHECK(cuModuleLoad(&module_, KERNEL_MODULE));
  }
  Device(const Device&) = delete;
  ~Device() {
    CHECK(cuModuleUnload(module_));
    CHECK(cuCtxDestroy(context_));
  }

  CUfunction kernel(const char* name) const {
    CUfunction function = nullptr;
    CHECK(cuModuleGetFunction(&function, module_, name));
    return function;
  }

 private:
  CUcontext context_ = nullptr;
  CUmodule module_ = nullptr;
};

// A stream, with room on both sides for one task's slices: the inputs, and then the output.
class Pipeline {
 public:
  Pipeline() {
    CHECK(cuStreamCreate(&stream_, CU_STREAM_NON_BLOCKING));
    CHECK(cuMemAlloc(&onDevice_, (kMaxInputs + 1) * kSliceBytes));
    // A copy is only asynchronous if the host's memory is pinned.
    CHECK(cuMemAllocHost(reinterpret_cast<void**>(&pinned_), (kMaxInputs + 1) * kSliceBytes));
  }
  Pipeline(const Pipeline&) = delete;
  ~Pipeline() {
    CHECK(cuMemFreeHost(pinned_));
    CHECK(cuMemFree(onDevice_));
    CHECK(cuStreamDestroy(stream_));
  }

  // Queues the copy in, the kernel and the copy out, and waits for none of them.
  void start(Task& task, CUfunction kernel) {
    for (size_t i = 0; i < task.inputs.size(); ++i) {
      std::ranges::copy(task.inputs[i]->values, pinned_ + i * kSliceLength);
      task.arguments.inputs[i] = reinterpret_cast<const int*>(onDevice_ + i * kSliceBytes);
    }
    CUdeviceptr output = onDevice_ + kMaxInputs * kSliceBytes;
    void* parameters[] = {&task.arguments, &output};
    CHECK(cuMemcpyHtoDAsync(onDevice_, pinned_, task.inputs.size() * kSliceBytes, stream_));
    CHECK(cuLaunchKernel(kernel, kSliceLength / kBlock, 1, 1, kBlock, 1, 1, 0, stream_, parameters,
                         nullptr));
    CHECK(cuMemcpyDtoHAsync(pinnedOutput(), output, kSliceBytes, stream_));
  }

  void await(Task& task) {
    CHECK(cuStreamSynchronize(stream_));
    std::copy_n(pinnedOutput(), kSliceLength, task.output->values.begin());
  }

 private:
  int* pinnedOutput() const { return pinned_ + kMaxInputs * kSliceLength; }

  CUstream stream_ = nullptr;
  CUdeviceptr onDevice_ = 0;
  int* pinned_ = nullptr;
};

}  // namespace

int runCudaWorker(TaskManager& manager) {
  const Device device;
  Pipeline pipelines[kStreams];  // Destroyed before the context that they belong to.
  for (int finished = 0;;) {
    const std::vector<Task*> tasks = manager.queueOf(WorkerKind::Cuda).take(kStreams);
    if (tasks.empty()) return finished;

    // One task's copies can overlap another's kernel.
    for (size_t i = 0; i < tasks.size(); ++i)
      pipelines[i].start(*tasks[i], device.kernel(tasks[i]->operation.kernel));
    for (size_t i = 0; i < tasks.size(); ++i, ++finished) {
      pipelines[i].await(*tasks[i]);
      manager.finish(*tasks[i]);
    }
  }
}
