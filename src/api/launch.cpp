// Launching kernels.
#include "api/launch.h"

#include <algorithm>
#include <span>

#include "api/current.h"
#include "api/entry.h"
#include "api/per_thread.h"
#include "api/refused_launches.h"
#include "api/registration.h"
#include "core/contexts/context.h"
#include "core/modules/launch_attributes.h"
#include "core/streams/capture.h"
#include "core/streams/rehearsal.h"
#include "core/streams/stream.h"
#include "core/work/device_node.h"

namespace hostwarp::api {
namespace {

abi::Dim3 toAbi(const dim3& shape) { return {shape.x, shape.y, shape.z}; }

void requireLaunchEvent(CUevent handle, int flags) {
  require(!event(handle)->isTimed(), CUDA_ERROR_NOT_SUPPORTED);
  require(flags != CU_EVENT_RECORD_EXTERNAL, CUDA_ERROR_ILLEGAL_STATE);
  require(flags == CU_EVENT_RECORD_DEFAULT);
}

// The device may join clusters into ones of the preferred shape.
void requireWholeClusters(const abi::Dim3& preferred, const std::optional<abi::Dim3>& cluster) {
  if (preferred == abi::Dim3{0, 0, 0}) return;
  require(cluster && cluster->volume() != 0 && preferred.x % cluster->x == 0 &&
              preferred.y % cluster->y == 0 && preferred.z % cluster->z == 0,
          CUDA_ERROR_INVALID_CLUSTER_SIZE);
}

void readAttributes(CUlaunchAttribute* attributes, unsigned count, LaunchConfig& config) {
  require(attributes || count == 0);
  config.attributes = {attributes, count};
  abi::Dim3 preferredCluster{0, 0, 0};
  for (const auto& [id, padding, value] : config.attributes) {
    core::requireValidAttribute(id, value);
    switch (id) {
      case CU_LAUNCH_ATTRIBUTE_COOPERATIVE:
        config.shape.cooperative = value.cooperative != 0;
        break;
      case CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION:
        config.shape.cluster = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
        break;
      case CU_LAUNCH_ATTRIBUTE_PREFERRED_CLUSTER_DIMENSION:
        preferredCluster = {value.preferredClusterDim.x, value.preferredClusterDim.y,
                            value.preferredClusterDim.z};
        break;
      case CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
        require(core::isAtMost(value.clusterSchedulingPolicyPreference,
                               CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING));
        break;
      case CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT:
        requireLaunchEvent(value.programmaticEvent.event, value.programmaticEvent.flags);
        break;
      case CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT:
        requireLaunchEvent(value.launchCompletionEvent.event, value.launchCompletionEvent.flags);
        break;
      case CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY:  // Only streams have one.
        fail(CUDA_ERROR_INVALID_VALUE);
      default:  // The rest are hints, or leave the shape alone.
        require(core::isAtMost(id, CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT) ||
                id == CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING);
    }
  }
  requireWholeClusters(preferredCluster, config.shape.cluster);
}

std::span<const std::byte> packedArguments(void** extra) {
  const std::byte* bytes = nullptr;
  size_t size = 0;
  for (; extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) {
      bytes = static_cast<const std::byte*>(extra[1]);
    } else {
      require(extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE);
      size = in(static_cast<const size_t*>(extra[1]));
    }
  }
  require(bytes || size == 0);
  return {bytes, size};
}

bool asksForDeviceNode(const CUlaunchAttribute& attribute) {
  return attribute.id == CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE &&
         attribute.value.deviceUpdatableKernelNode.deviceUpdatable;
}

bool mayStartEarly(const LaunchConfig& config) {
  return std::ranges::any_of(config.attributes, [](const CUlaunchAttribute& attribute) {
    return attribute.id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION &&
           attribute.value.programmaticStreamSerializationAllowed;
  });
}

// On a GPU these events may fire while the kernel runs. Recording them at its end is also valid.
void recordEvents(const LaunchConfig& config, core::Stream& ordered) {
  for (const auto& [id, padding, value] : config.attributes) {
    if (id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT)
      ordered.record(*event(value.programmaticEvent.event));
    if (id == CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT)
      ordered.record(*event(value.launchCompletionEvent.event));
  }
}

// The node keeps the launch's attributes, and a launch that fails spoils the capture.
void capture(const void* name, const LaunchConfig& config, void** arguments, void** extra,
             const core::Stream& ordered) try {
  core::actions::RunKernel kernel{
      makeLaunch(name, config.shape, arguments, extra, ordered.context())};
  kernel.attributes.set(CU_LAUNCH_ATTRIBUTE_PRIORITY, {.priority = ordered.priority()});
  if (config.shape.cooperative)
    kernel.attributes.set(CU_LAUNCH_ATTRIBUTE_COOPERATIVE, {.cooperative = 1});
  for (CUlaunchAttribute& attribute : config.attributes) {
    auto& [id, padding, value] = attribute;
    if (core::KernelAttributes::includes(id)) {
      kernel.attributes.set(id, value);
    } else if (asksForDeviceNode(attribute)) {
      kernel.deviceNode = core::DeviceNode::create();
      value.deviceUpdatableKernelNode.devNode = kernel.deviceNode->handle();
    }
  }
  core::captures().add(ordered, std::move(kernel), mayStartEarly(config));
} catch (const core::Error&) {
  core::captures().spoil(ordered);
  throw;
}

// The configuration from <<<...>>>, kept until the kernel's stub pops it. They form a stack, since
// evaluating a launch's arguments may launch another kernel.
struct Chevrons {
  dim3 grid, block;
  size_t dynamicSharedBytes = 0;
  cudaStream_t stream = nullptr;
};

using ChevronStack = std::vector<Chevrons>;

// True from __cudaPopCallConfiguration until the stub's launch.
constinit thread_local bool isInKernelStub = false;

void submit(const void* name, const LaunchConfig& config, void** arguments, void** extra) {
  const std::shared_ptr<core::Stream> ordered = stream(config.stream);
  core::Context& owner = ordered->context();
  if (isRuntimeCall()) require(&owner.device() == &currentDevice(), CUDA_ERROR_INVALID_HANDLE);
  if (core::Rehearsal::isOn()) [[unlikely]] {
    require(config.shape.fitsDevice());
    return core::Rehearsal::dropWork(*ordered);
  }
  if (ordered->isCapturing()) {
    capture(name, config, arguments, extra, *ordered);
    return recordEvents(config, *ordered);
  }
  if (std::ranges::any_of(config.attributes, asksForDeviceNode))
    fail(CUDA_ERROR_NOT_SUPPORTED, "only a launch that is captured can be device-updatable");
  core::KernelLaunch kernel = makeLaunch(name, config.shape, arguments, extra, owner);
  kernel.mayStartEarly = mayStartEarly(config);
  const scheduler::Point end = ordered->submit(std::move(kernel));
  recordEvents(config, *ordered);
  waitIfLaunchesBlock(end, owner);
}

}  // namespace

LaunchConfig readConfig(const CUlaunchConfig& c) {
  LaunchConfig config{{.grid = {c.gridDimX, c.gridDimY, c.gridDimZ},
                       .block = {c.blockDimX, c.blockDimY, c.blockDimZ},
                       .dynamicSharedBytes = c.sharedMemBytes},
                      c.hStream};
  readAttributes(c.attrs, c.numAttrs, config);
  return config;
}

LaunchConfig readConfig(const cudaLaunchConfig_t& c) {
  LaunchConfig config{{toAbi(c.gridDim), toAbi(c.blockDim), {}, c.dynamicSmemBytes}, c.stream};
  readAttributes(reinterpret_cast<CUlaunchAttribute*>(c.attrs), c.numAttrs, config);
  return config;
}

core::KernelLaunch makeLaunch(const void* name, const core::LaunchShape& shape, void** arguments,
                              void** extra, core::Context& context) {
  std::shared_ptr<core::Function> kernel = function(name, context);
  require(&kernel->module().context() == &context.home(), CUDA_ERROR_INVALID_HANDLE);
  require(shape.fitsDevice() || caller().api != Api::Runtime12, cudaErrorInvalidConfiguration);
  require(!arguments || !extra);
  const core::LaunchShape checked = kernel->rules().check(shape, context.multiprocessors());
  const image::KernelDescription& description = kernel->description();
  return {std::move(kernel), checked,
          extra ? core::Arguments(description, packedArguments(extra))
                : core::Arguments(description, arguments)};
}

void launch(const void* name, const LaunchConfig& config, void** arguments, void** extra) {
  const bool hasResult = !std::exchange(isInKernelStub, false);
  try {
    submit(name, config, arguments, extra);
  } catch (const std::exception& error) {
    noteRefusedLaunch(name, statusOf(error), hasResult);
    throw;
  }
}

void waitIfLaunchesBlock(const scheduler::Point& end, core::Context& context) {
  if (!core::settings().blockingLaunches) return;
  end.wait();
  context.finishWait();
}

HOSTWARP_API_RETURNING(void, Always, __cudaPushCallConfiguration, dim3 grid, dim3 block,
                       size_t dynamicSharedBytes, cudaStream_t stream) {
  perThread<ChevronStack>().push_back({grid, block, dynamicSharedBytes, stream});
}

HOSTWARP_API_RETURNING(void, Always, __cudaPopCallConfiguration, dim3* grid, dim3* block,
                       size_t* dynamicSharedBytes, cudaStream_t* stream) {
  auto& stack = perThread<ChevronStack>();
  require(!stack.empty(), cudaErrorMissingConfiguration);
  const Chevrons top = stack.back();
  stack.pop_back();
  isInKernelStub = true;
  *grid = top.grid;
  *block = top.block;
  *dynamicSharedBytes = top.dynamicSharedBytes;
  *stream = top.stream;
}

HOSTWARP_API(cudaLaunchKernel, const void* kernel, dim3 grid, dim3 block, void** arguments,
             size_t dynamicSharedBytes, cudaStream_t stream) {
  launch(kernel, {{toAbi(grid), toAbi(block), {}, dynamicSharedBytes}, stream}, arguments);
}
HOSTWARP_OLD_NAME(__cudaLaunchKernel, cudaLaunchKernel);

HOSTWARP_API(cudaLaunchCooperativeKernel, const void* kernel, dim3 grid, dim3 block,
             void** arguments, size_t dynamicSharedBytes, cudaStream_t stream) {
  launch(kernel,
         {{toAbi(grid), toAbi(block), {}, dynamicSharedBytes, /*cooperative=*/true}, stream},
         arguments);
}

HOSTWARP_API(cudaLaunchKernelExC, const cudaLaunchConfig_t* config, const void* kernel,
             void** arguments) {
  launch(kernel, readConfig(in(config)), arguments);
}

HOSTWARP_API(cuLaunchKernel, CUfunction kernel, unsigned gridX, unsigned gridY, unsigned gridZ,
             unsigned blockX, unsigned blockY, unsigned blockZ, unsigned dynamicSharedBytes,
             CUstream stream, void** arguments, void** extra) {
  launch(kernel,
         {{{gridX, gridY, gridZ}, {blockX, blockY, blockZ}, {}, dynamicSharedBytes}, stream},
         arguments, extra);
}

HOSTWARP_API(cuLaunchCooperativeKernel, CUfunction kernel, unsigned gridX, unsigned gridY,
             unsigned gridZ, unsigned blockX, unsigned blockY, unsigned blockZ,
             unsigned dynamicSharedBytes, CUstream stream, void** arguments) {
  const core::LaunchShape shape{{gridX, gridY, gridZ},
                                {blockX, blockY, blockZ},
                                {},
                                dynamicSharedBytes,
                                /*cooperative=*/true};
  launch(kernel, {shape, stream}, arguments);
}

HOSTWARP_API(cuLaunchKernelEx, const CUlaunchConfig* config, CUfunction kernel, void** arguments,
             void** extra) {
  launch(kernel, readConfig(in(config)), arguments, extra);
}

}  // namespace hostwarp::api
