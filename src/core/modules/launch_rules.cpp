#include "core/modules/launch_rules.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/contexts/device_limits.h"
#include "core/memory/range.h"
#include "core/modules/registers.h"
#include "core/status.h"

namespace hostwarp::core {
namespace {

uint64_t mostSharedBytes() { return profile().mostSharedBytesOfBlock(); }

bool fitsIn(const abi::Dim3& shape, const abi::Dim3& limit) {
  return shape.x - 1 < limit.x && shape.y - 1 < limit.y && shape.z - 1 < limit.z;
}

}  // namespace

bool LaunchShape::fitsDevice() const {
  return fitsIn(grid, kMaxGrid) && fitsIn(block, kMaxBlock) &&
         block.volume() <= abi::kMaxBlockThreads;
}

LaunchShape LaunchShape::asRun(const image::LaunchBounds& bounds) const {
  LaunchShape shape = *this;
  if (block == abi::Dim3{}) shape.block = bounds.requiredBlock.value_or(block);
  if (bounds.gridCountsClusters) {
    const auto times = [](uint64_t clusters, uint64_t blocks) {
      return static_cast<abi::u32>(std::min<uint64_t>(clusters * blocks, UINT32_MAX));
    };
    const abi::Dim3 each = bounds.requiredCluster.value_or(abi::Dim3{});
    shape.grid = {times(grid.x, each.x), times(grid.y, each.y), times(grid.z, each.z)};
  }
  return shape;
}

LaunchRules::LaunchRules(const image::Program& program, const image::KernelDescription& kernel,
                         uint64_t constantBytes)
    : program_(&program),
      kernel_(&kernel),
      constantBytes_(constantBytes),
      maxDynamicSharedBytes_(abi::kSharedBytesWithoutOptIn -
                             std::min<uint64_t>(kernel.sharedBytes, abi::kSharedBytesWithoutOptIn)),
      requiredCluster_(kernel.bounds.requiredCluster.value_or(abi::Dim3{0, 0, 0})) {}

int LaunchRules::attribute(CUfunction_attribute which) const {
  switch (which) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
      return std::min({kernel_->bounds.maxThreads, abi::kMaxBlockThreads,
                       mostThreadsWith(likelyRegisters(*program_, *kernel_))});
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES:
      return kernel_->sharedBytes;
    case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES:
      return constantBytes_;
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES:
      return kernel_->localBytes;
    case CU_FUNC_ATTRIBUTE_NUM_REGS:
      return likelyRegisters(*program_, *kernel_);
    case CU_FUNC_ATTRIBUTE_PTX_VERSION:
      return kernel_->target;
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION:
      return kernel_->machineTarget;
    case CU_FUNC_ATTRIBUTE_CACHE_MODE_CA:
      return 0;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
      return maxDynamicSharedBytes_;
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
      return carveout_;
    case CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET:
      return kernel_->bounds.explicitCluster;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH:
      return requiredCluster_.x;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT:
      return requiredCluster_.y;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH:
      return requiredCluster_.z;
    case CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED:
      return allowsLargeClusters_;
    case CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
      return clusterPolicy_;
    default:
      fail(CUDA_ERROR_INVALID_VALUE);
  }
}

cudaFuncAttributes LaunchRules::attributes() const {
  cudaFuncAttributes a = {};
  a.sharedSizeBytes = attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  a.constSizeBytes = attribute(CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES);
  a.localSizeBytes = attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
  a.maxThreadsPerBlock = attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  // From here on the fields are in the order of their attributes.
  int next = CU_FUNC_ATTRIBUTE_NUM_REGS;
  for (int* field :
       {&a.numRegs, &a.ptxVersion, &a.binaryVersion, &a.cacheModeCA, &a.maxDynamicSharedSizeBytes,
        &a.preferredShmemCarveout, &a.clusterDimMustBeSet, &a.requiredClusterWidth,
        &a.requiredClusterHeight, &a.requiredClusterDepth, &a.nonPortableClusterSizeAllowed,
        &a.clusterSchedulingPolicyPreference})
    *field = attribute(static_cast<CUfunction_attribute>(next++));
  return a;
}

void LaunchRules::setAttribute(CUfunction_attribute which, int value) {
  switch (which) {
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
      require(value >= 0 && value + kernel_->sharedBytes <= mostSharedBytes());
      maxDynamicSharedBytes_ = value;
      return;
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
      require(value >= CU_SHAREDMEM_CARVEOUT_DEFAULT && value <= CU_SHAREDMEM_CARVEOUT_MAX_SHARED);
      carveout_ = value;
      return;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH:
      return setClusterExtent(requiredCluster_.x, value);
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT:
      return setClusterExtent(requiredCluster_.y, value);
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH:
      return setClusterExtent(requiredCluster_.z, value);
    case CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED:
      allowsLargeClusters_ = value != 0;
      return;
    case CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
      require(value >= 0 && value <= CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING);
      clusterPolicy_ = value;
      return;
    default:
      fail(CUDA_ERROR_INVALID_VALUE);
  }
}

void LaunchRules::preferCacheByDefault(CUfunc_cache preference) {
  if (cachePreference_ == CU_FUNC_CACHE_PREFER_NONE) cachePreference_ = preference;
}

void LaunchRules::setClusterExtent(abi::u32& extent, int value) {
  require(value >= 0 && !kernel_->bounds.requiredCluster);
  extent = value;
}

std::optional<abi::Dim3> LaunchRules::clusterOf(const LaunchShape& shape) const {
  constexpr abi::Dim3 kNone{0, 0, 0};
  const abi::Dim3 cluster = shape.cluster.value_or(requiredCluster_);
  if (cluster == kNone && requiredCluster_ == kNone) return std::nullopt;
  if (!profile().hasClusters() && cluster.volume() > 1) {
    fail(CUDA_ERROR_INVALID_CLUSTER_SIZE,
         "a GPU of compute capability " + abi::dotted(profile().capability) + " has no clusters");
  }
  const abi::Dim3 grid = shape.asRun(kernel_->bounds).grid;
  require(fitsIn(cluster, grid) && grid.x % cluster.x == 0 && grid.y % cluster.y == 0 &&
              grid.z % cluster.z == 0 && cluster.volume() <= largestCluster() &&
              (requiredCluster_ == kNone || cluster == requiredCluster_),
          CUDA_ERROR_INVALID_CLUSTER_SIZE);
  return cluster;
}

LaunchShape LaunchRules::check(LaunchShape shape, int multiprocessors) const {
  const image::LaunchBounds& bounds = kernel_->bounds;
  const LaunchShape run = shape.asRun(bounds);
  const uint64_t threads = run.block.volume();
  require(run.fitsDevice() && threads <= bounds.maxThreads);
  require(run.block == bounds.requiredBlock.value_or(run.block));
  require(shape.dynamicSharedBytes <= static_cast<uint64_t>(maxDynamicSharedBytes_));
  require(kernel_->sharedBytes <= mostSharedBytes(), CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
  if (const uint32_t most = mostThreadsWith(knownRegisters(*kernel_)); threads > most) {
    fail(shape.cooperative ? CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE
                           : CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
         fmt::format("kernel {} needs {} registers, so a block can have {} threads and not {}; "
                     "launch fewer, or give it __launch_bounds__({})",
                     image::demangled(kernel_->name), kernel_->registers, most, threads, threads));
  }
  shape.cluster = clusterOf(shape);
  require(shape.cluster || !bounds.explicitCluster, CUDA_ERROR_INVALID_CLUSTER_SIZE);
  if (shape.cooperative) {
    require(run.grid.volume() <= residentBlocks(shape, multiprocessors),
            CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
  }
  return shape;
}

BlockNeeds LaunchRules::needsOf(uint64_t threads, uint64_t dynamicSharedBytes) const {
  const int byCachePreference = cachePreference_ == CU_FUNC_CACHE_PREFER_L1      ? 0
                                : cachePreference_ == CU_FUNC_CACHE_PREFER_EQUAL ? 50
                                                                                 : 100;
  return {threads, knownRegisters(*kernel_), kernel_->sharedBytes + dynamicSharedBytes,
          carveout_ == CU_SHAREDMEM_CARVEOUT_DEFAULT ? byCachePreference : carveout_};
}

int LaunchRules::blocksPerMultiprocessor(uint64_t threads, uint64_t dynamicSharedBytes) const {
  require(threads > 0);
  if (threads > abi::kMaxBlockThreads) return 0;
  if (dynamicSharedBytes > static_cast<uint64_t>(maxDynamicSharedBytes_)) return 0;
  BlockNeeds needs = needsOf(threads, dynamicSharedBytes);
  if (blocksThatFit(needs) == 0) return 0;
  needs.registers = likelyRegisters(*program_, *kernel_);
  return std::max(blocksThatFit(needs), 1);
}

uint64_t LaunchRules::residentBlocks(const LaunchShape& shape, int multiprocessors) const {
  const uint64_t threads = shape.asRun(kernel_->bounds).block.volume();
  return blocksThatFit(needsOf(threads, shape.dynamicSharedBytes)) * multiprocessors;
}

uint64_t LaunchRules::dynamicSharedBytesFor(int blocks, int threads) const {
  require(blocks > 0 && threads > 0 && uint64_t(threads) <= abi::kMaxBlockThreads);
  const BlockNeeds needs = needsOf(threads, 0);
  require(blocks <= blocksThatFit(needs));
  const uint64_t granule = profile().sharedGranule;
  const uint64_t share = sharedBytesOfMultiprocessor(needs) / blocks / granule * granule;
  return std::min<uint64_t>(share - kernel_->sharedBytes, maxDynamicSharedBytes_);
}

int LaunchRules::residentClusters(const LaunchShape& shape, int multiprocessors) const {
  const std::optional<abi::Dim3> cluster = clusterOf(shape);
  if (!cluster) return 0;
  const uint64_t threads = shape.asRun(kernel_->bounds).block.volume();
  return blocksPerMultiprocessor(threads, shape.dynamicSharedBytes) * multiprocessors /
         cluster->volume();
}

unsigned LaunchRules::largestCluster() const {
  const unsigned allowed =
      std::clamp<unsigned>(profile().largestCluster, 1,
                           allowsLargeClusters_ ? abi::kMaxClusterBlocks : kPortableClusterBlocks);
  const unsigned bound = kernel_->bounds.maxClusterBlocks;
  return bound == 0 ? allowed : std::min(allowed, bound);
}

}  // namespace hostwarp::core
