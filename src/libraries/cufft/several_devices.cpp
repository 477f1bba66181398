// Plans for several devices. All devices are one CPU, so a call gathers the array in host memory,
// works on it there, and scatters it. It has ended when it returns.
#include <cufftXt.h>

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "core/immortal.h"
#include "libraries/cufft/distribution.h"
#include "libraries/cufft/plan.h"
#include "libraries/entry.h"
#include "libraries/host.h"
#include "libraries/scratch.h"

namespace hostwarp::libraries::cufft {
namespace {

class CurrentDevice {
 public:
  explicit CurrentDevice(int device) {
    require(HOSTWARP_RUNTIME(cudaSetDevice)(device) == cudaSuccess, CUFFT_INVALID_DEVICE);
  }
  CurrentDevice(const CurrentDevice&) = delete;
  ~CurrentDevice() { HOSTWARP_RUNTIME(cudaSetDevice)(before_); }

 private:
  const int before_ = useDevice();
};

// What cufftXtMalloc() makes. Programs also fill in descriptors of their own.
struct OwnedArray {
  cudaLibXtDesc header = {.descriptor = &parts};
  cudaXtDesc parts = {};

  OwnedArray() = default;
  OwnedArray(const OwnedArray&) = delete;
  ~OwnedArray() {
    for (void* part : parts.data)
      if (part) HOSTWARP_RUNTIME(cudaFree)(part);
  }
};

struct OwnedArrays {
  std::mutex mutex;
  std::unordered_map<const cudaLibXtDesc*, std::unique_ptr<OwnedArray>> byHeader;
};

class SharedPlan {
 public:
  explicit SharedPlan(cufftHandle handle)
      : plan_(madePlan(handle)), problem_(plan_->transform->problem()) {
    if (plan_->devices.empty())
      fail(CUFFT_INVALID_PLAN, "descriptors are supported only after cufftXtSetGPUs");
  }

  std::unique_ptr<OwnedArray> allocate(int format) const {
    require(format >= 0 && format <= CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED);
    require(format != CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED || isOneLine(problem_), CUFFT_INVALID_PLAN);
    require(format != CUFFT_XT_FORMAT_INPLACE_SHUFFLED || !isBatch());
    auto array = std::make_unique<OwnedArray>();
    array->header.subFormat = format;
    cudaXtDesc& parts = array->parts;
    const SlabDistribution before = distribution(format), after = distribution(formatAfter(format));
    for (const int device : plan_->devices) {
      const int i = parts.nGPUs++;
      parts.GPUs[i] = device;
      parts.size[i] = std::max(before.bytesOn(i), after.bytesOn(i));
      const CurrentDevice current(device);
      // HOSTWARP_RUNTIME cannot choose among the header's overloads.
      using Malloc = cudaError_t (*)(void**, size_t);
      const auto allocate = detail::exportedFunction("cudaMalloc", Malloc{});
      require(allocate(&parts.data[i], parts.size[i]) == cudaSuccess, CUFFT_ALLOC_FAILED);
    }
    return array;
  }

  void copy(void* to, void* from, cufftXtCopyType kind) const {
    requireOnHost(to), requireOnHost(from);
    auto *source = static_cast<cudaLibXtDesc*>(from),
         *destination = static_cast<cudaLibXtDesc*>(to);
    if (kind == CUFFT_COPY_DEVICE_TO_HOST) return gather(*source, to);
    if (kind == CUFFT_COPY_HOST_TO_DEVICE) {
      require(!isOneLine(problem_) || destination->subFormat != CUFFT_XT_FORMAT_INPLACE_SHUFFLED,
              CUFFT_INVALID_TYPE);
      return scatter(from, *destination);
    }
    require(kind == CUFFT_COPY_DEVICE_TO_DEVICE);
    const Scratch<std::byte> whole(std::max(bytesOf(*source), bytesOf(*destination)));
    gather(*source, whole.data());
    scatter(whole.data(), *destination);
  }

  void execute(cudaLibXtDesc& input, cudaLibXtDesc& output, int direction) const {
    plan_->requireRunnable(direction);
    require(!isOneLine(problem_) || input.subFormat != CUFFT_XT_FORMAT_INPLACE_SHUFFLED,
            CUFFT_INVALID_TYPE);
    // A real array of two dimensions is always in natural order, and its spectrum shuffled.
    if (!isBatch() && problem_.rank() == 2 && problem_.kind() != TransformKind::Complex)
      require((input.subFormat == CUFFT_XT_FORMAT_INPLACE) == (direction == CUFFT_FORWARD),
              CUFFT_INTERNAL_ERROR);
    const bool isInPlace = input.subFormat > CUFFT_XT_FORMAT_OUTPUT;
    const auto spanOf = [&](const ArrayLayout& layout) {
      return size_t(layout.span() * problem_.realBytes());
    };
    const size_t bytes =
        std::max({bytesOf(input), bytesOf(output), spanOf(problem_.input(isInPlace)),
                  spanOf(problem_.output(isInPlace))});
    const Scratch<std::byte> before(bytes), apart(isInPlace ? 0 : bytes);
    std::byte* after = isInPlace ? before.data() : apart.data();
    gather(input, before.data());
    if (!isInPlace) gather(output, after);  // For the gaps in it.
    runOnHost([&](Run& run) {
      plan_->transform->run(run, before.data(), after, direction == CUFFT_FORWARD);
    });
    if (!isBatch()) output.subFormat = formatAfter(input.subFormat);
    scatter(after, output);
  }

 private:
  bool isBatch() const { return problem_.sizes()[0] > 1; }

  int formatAfter(int format) const {
    if (isBatch()) return format;
    return format == CUFFT_XT_FORMAT_INPLACE_SHUFFLED ? CUFFT_XT_FORMAT_INPLACE
                                                      : CUFFT_XT_FORMAT_INPLACE_SHUFFLED;
  }

  SlabDistribution distribution(int format) const {
    return {problem_, int(plan_->devices.size()), format};
  }

  size_t bytesOf(const cudaLibXtDesc& array) const {
    const SlabDistribution spread = distribution(array.subFormat);
    return spread.rows * spread.columns;
  }

  // A single transform is done only in place.
  void requireFormat(int format) const {
    if (isBatch()) return;
    require(format > CUFFT_XT_FORMAT_OUTPUT && format <= CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED,
            isOneLine(problem_) ? CUFFT_INVALID_TYPE : CUFFT_INTERNAL_ERROR);
  }

  void gather(const cudaLibXtDesc& array, void* whole) const { move(array, whole, true); }
  void scatter(void* whole, const cudaLibXtDesc& array) const { move(array, whole, false); }

  void move(const cudaLibXtDesc& array, void* whole, bool gathers) const {
    requireFormat(array.subFormat);
    const cudaXtDesc& parts = onHost(array.descriptor);
    require(parts.nGPUs == int(plan_->devices.size()));
    const SlabDistribution spread = distribution(array.subFormat);
    const auto succeed = [](cudaError_t error) {
      require(error == cudaSuccess, CUFFT_EXEC_FAILED);
    };
    if (plan_->stream) succeed(HOSTWARP_RUNTIME(cudaStreamSynchronize)(plan_->stream));
    for (const Slab& slab : spread.slabs) {
      const CurrentDevice current(plan_->devices[slab.device]);
      void* there = static_cast<std::byte*>(parts.data[slab.device]) + slab.deviceOffset;
      void* here = static_cast<std::byte*>(whole) + slab.firstColumn;
      const auto copy = HOSTWARP_RUNTIME(cudaMemcpy2D);
      succeed(gathers ? copy(here, spread.columns, there, slab.columns, slab.columns, spread.rows,
                             cudaMemcpyDeviceToHost)
                      : copy(there, slab.columns, here, spread.columns, slab.columns, spread.rows,
                             cudaMemcpyHostToDevice));
      succeed(HOSTWARP_RUNTIME(cudaStreamSynchronize)(nullptr));
    }
  }

  const std::shared_ptr<Plan> plan_;
  const FftProblem& problem_;
};

void execute(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output, int direction) {
  SharedPlan(plan).execute(onHost(input), onHost(output), direction);
}

template <int kDirection>
void executeReal(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output) {
  execute(plan, input, output, kDirection);
}

}  // namespace

HOSTWARP_FUNCTION(cufftXtSetGPUs, cufftHandle handle, int count, int* devices) {
  const auto plan = Plans::get(handle);
  require(!plan->transform, CUFFT_INVALID_PLAN);
  require(count >= 2 && count <= 16);
  requireOnHost(devices);
  int deviceCount = 0;
  HOSTWARP_RUNTIME(cudaGetDeviceCount)(&deviceCount);
  for (int i = 0; i < count; ++i)
    require(devices[i] >= 0 && devices[i] < deviceCount, CUFFT_INVALID_DEVICE);
  plan->devices.assign(devices, devices + count);
}

HOSTWARP_FUNCTION(cufftXtSetWorkArea, cufftHandle handle, void** workAreas) {
  const auto plan = Plans::get(handle);
  requireOnHost(workAreas);
  plan->hasWorkArea = std::all_of(workAreas, workAreas + std::max<size_t>(plan->devices.size(), 1),
                                  std::identity());
}

HOSTWARP_FUNCTION(cufftXtQueryPlan, cufftHandle handle, void* answer, cufftXtQueryType query) {
  const auto plan = madePlan(handle);
  const FftProblem& problem = plan->transform->problem();
  require(query == CUFFT_QUERY_1D_FACTORS);
  require(!plan->devices.empty() && isOneLine(problem), CUFFT_INVALID_PLAN);
  onHost(static_cast<cufftXt1dFactors*>(answer)) =
      factorsOf(problem.sizes()[3], plan->devices.size());
}

HOSTWARP_FUNCTION(cufftXtMalloc, cufftHandle plan, cudaLibXtDesc** result,
                  cufftXtSubFormat format) {
  std::unique_ptr<OwnedArray> array = SharedPlan(plan).allocate(format);
  onHost(result) = &array->header;
  auto& owned = core::immortal<OwnedArrays>();
  const std::scoped_lock lock(owned.mutex);
  owned.byHeader[*result] = std::move(array);
}

HOSTWARP_FUNCTION(cufftXtFree, cudaLibXtDesc* array) {
  auto& owned = core::immortal<OwnedArrays>();
  std::unique_lock lock(owned.mutex);
  const auto entry = owned.byHeader.extract(array);
  lock.unlock();  // Freeing waits for the devices.
  require(!array || !entry.empty());
}

HOSTWARP_FUNCTION(cufftXtMemcpy, cufftHandle plan, void* to, void* from, cufftXtCopyType kind) {
  SharedPlan(plan).copy(to, from, kind);
}

HOSTWARP_DEFINE(cufftXtExecDescriptor, execute);
HOSTWARP_DEFINE(cufftXtExecDescriptorC2C, execute);
HOSTWARP_DEFINE(cufftXtExecDescriptorZ2Z, execute);
HOSTWARP_DEFINE(cufftXtExecDescriptorR2C, executeReal<CUFFT_FORWARD>);
HOSTWARP_DEFINE(cufftXtExecDescriptorD2Z, executeReal<CUFFT_FORWARD>);
HOSTWARP_DEFINE(cufftXtExecDescriptorC2R, executeReal<CUFFT_INVERSE>);
HOSTWARP_DEFINE(cufftXtExecDescriptorZ2D, executeReal<CUFFT_INVERSE>);

}  // namespace hostwarp::libraries::cufft
