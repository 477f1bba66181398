// The functions that make plans, and those that only tell the size of a work area.
#include <cufftXt.h>

#include <algorithm>

#include "libraries/cufft/distribution.h"
#include "libraries/cufft/plan.h"
#include "libraries/entry.h"
#include "libraries/host.h"

namespace hostwarp::libraries::cufft {
namespace {

FftProblem problem1d(int nx, cufftType type, int batch) {
  return {TransformTypes::of(type), 1, &nx, {}, {}, batch};
}

FftProblem problem2d(int nx, int ny, cufftType type) {
  return {TransformTypes::of(type), 2, std::array{nx, ny}.data(), {}, {}, 1};
}

FftProblem problem3d(int nx, int ny, int nz, cufftType type) {
  return {TransformTypes::of(type), 3, std::array{nx, ny, nz}.data(), {}, {}, 1};
}

template <class Integer>
FftProblem problemMany(int rank, Integer* lengths, Integer* inEmbed, Integer inStride,
                       Integer inDistance, Integer* outEmbed, Integer outStride,
                       Integer outDistance, cufftType type, Integer batch) {
  return {TransformTypes::of(type),           rank, lengths, {inEmbed, inStride, inDistance},
          {outEmbed, outStride, outDistance}, batch};
}

// There is a size for each device.
size_t tellWorkBytes(const Plan& plan, const FftProblem& problem, size_t* workBytes) {
  const size_t bytes =
      plan.devices.empty() ? problem.workBytes() : sharedWorkBytes(problem, plan.devices.size());
  std::fill_n(&onHost(workBytes), std::max<size_t>(plan.devices.size(), 1), bytes);
  return bytes;
}

void makePlan(Plan& plan, const FftProblem& problem, size_t* workBytes) {
  require(!plan.transform, CUFFT_INVALID_PLAN);
  plan.workBytes = tellWorkBytes(plan, problem, workBytes);
  if (plan.allocatesWorkArea && plan.workBytes != 0) {
    size_t free = 0, total = 0;
    HOSTWARP_RUNTIME(cudaMemGetInfo)(&free, &total);
    require(plan.workBytes <= total, CUFFT_INTERNAL_ERROR);
  }
  plan.transform = Transform::of(problem);
  plan.hasWorkArea |= plan.allocatesWorkArea;
}

// The four functions that share each way of describing a problem.
template <auto kDescribe>
struct Planners;

template <class... Arguments, FftProblem (*kDescribe)(Arguments...)>
struct Planners<kDescribe> {
  static void plan(cufftHandle* handle, Arguments... arguments) {
    onHost(handle) = 0;
    useDevice();
    Plan plan;
    size_t workBytes = 0;
    makePlan(plan, kDescribe(arguments...), &workBytes);
    *handle = Plans::create(std::move(plan));
  }
  static void make(cufftHandle handle, Arguments... arguments, size_t* workBytes) {
    const auto plan = Plans::get(handle);
    makePlan(*plan, kDescribe(arguments...), workBytes);
  }
  static void getSize(cufftHandle handle, Arguments... arguments, size_t* workBytes) {
    const auto plan = Plans::get(handle);
    tellWorkBytes(*plan, kDescribe(arguments...), workBytes);
  }
  static void estimate(Arguments... arguments, size_t* workBytes) {
    tellWorkBytes({}, kDescribe(arguments...), workBytes);
  }
};

template <auto kUse>
void withDataTypes(cufftHandle handle, int rank, long long* lengths, long long* inEmbed,
                   long long inStride, long long inDistance, cudaDataType inType,
                   long long* outEmbed, long long outStride, long long outDistance,
                   cudaDataType outType, long long batch, size_t* workBytes,
                   cudaDataType executionType) {
  const auto plan = Plans::get(handle);
  kUse(*plan,
       {TransformTypes::of(inType, outType, executionType),
        rank,
        lengths,
        {inEmbed, inStride, inDistance},
        {outEmbed, outStride, outDistance},
        batch},
       workBytes);
}

}  // namespace

#define HOSTWARP_PLANNERS(suffix, describe)                           \
  HOSTWARP_DEFINE(cufftPlan##suffix, Planners<describe>::plan);       \
  HOSTWARP_DEFINE(cufftMakePlan##suffix, Planners<describe>::make);   \
  HOSTWARP_DEFINE(cufftGetSize##suffix, Planners<describe>::getSize); \
  HOSTWARP_DEFINE(cufftEstimate##suffix, Planners<describe>::estimate)
HOSTWARP_PLANNERS(1d, problem1d);
HOSTWARP_PLANNERS(2d, problem2d);
HOSTWARP_PLANNERS(3d, problem3d);
HOSTWARP_PLANNERS(Many, problemMany<int>);
HOSTWARP_DEFINE(cufftMakePlanMany64, Planners<problemMany<long long>>::make);
HOSTWARP_DEFINE(cufftGetSizeMany64, Planners<problemMany<long long>>::getSize);
HOSTWARP_DEFINE(cufftXtMakePlanMany, withDataTypes<makePlan>);
HOSTWARP_DEFINE(cufftXtGetSizeMany, withDataTypes<tellWorkBytes>);

HOSTWARP_FUNCTION(cufftGetSize, cufftHandle handle, size_t* workBytes) {
  const auto plan = madePlan(handle);
  tellWorkBytes(*plan, plan->transform->problem(), workBytes);
}

}  // namespace hostwarp::libraries::cufft
