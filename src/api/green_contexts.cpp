// Green contexts. Their share of the multiprocessors bounds cooperative launches and is what their
// kernels see, but all contexts use all workers. A green context's handle is that of its Context.
#include <algorithm>
#include <span>

#include "api/current.h"
#include "api/entry.h"
#include "core/contexts/context.h"
#include "core/contexts/device_limits.h"
#include "core/streams/stream.h"

namespace hostwarp::api {
namespace {

using core::Context;

// The API never destroys a description, so its handle is just a tag plus the multiprocessor count.
constexpr uintptr_t kDescriptionTag = 0xde5c'0000'0000;

CUdevResource resourceOf(unsigned multiprocessors) {
  CUdevResource resource{.type = CU_DEV_RESOURCE_TYPE_SM};
  resource.sm.smCount = multiprocessors;
  resource.sm.minSmPartitionSize = core::profile().leastPartition;
  resource.sm.smCoscheduledAlignment = core::profile().partitionUnit;
  return resource;
}

void requireMultiprocessors(CUdevResourceType type) {
  require(type == CU_DEV_RESOURCE_TYPE_SM, CUDA_ERROR_INVALID_RESOURCE_TYPE);
}

std::shared_ptr<Context> green(CUgreenCtx handle) {
  std::shared_ptr<Context> context =
      Context::get(reinterpret_cast<CUcontext>(handle), CUDA_ERROR_INVALID_CONTEXT);
  require(context->isGreen(), CUDA_ERROR_INVALID_CONTEXT);
  return context;
}

CUgreenCtx greenHandleOf(const Context& context) {
  return context.isGreen() ? reinterpret_cast<CUgreenCtx>(context.handle()) : nullptr;
}

}  // namespace

HOSTWARP_API(cuDeviceGetDevResource, CUdevice device, CUdevResource* resource,
             CUdevResourceType type) {
  core::Device::get(device);
  requireMultiprocessors(type);
  out(resource) = resourceOf(core::multiprocessorCount());
}

HOSTWARP_API(cuCtxGetDevResource, CUcontext context, CUdevResource* resource,
             CUdevResourceType type) {
  requireMultiprocessors(type);
  out(resource) = resourceOf(contextOrCurrent(context)->multiprocessors());
}
HOSTWARP_ALIAS(cuGreenCtxGetDevResource, cuCtxGetDevResource);

HOSTWARP_API(cuDevSmResourceSplitByCount, CUdevResource* groups, unsigned* groupCount,
             const CUdevResource* input, CUdevResource* remaining, unsigned flags,
             unsigned leastPerGroup) {
  requireMultiprocessors(in(input).type);
  const unsigned total = input->sm.smCount;
  require(leastPerGroup <= total && total > 0, CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION);
  const bool isFree = flags & CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING;
  const unsigned unit = isFree ? 2 : core::profile().partitionUnit;
  const unsigned least = isFree ? unit : core::profile().leastPartition;
  const auto size = std::min<unsigned>(core::roundUp(std::max(leastPerGroup, least), unit), total);
  unsigned& count = out(groupCount);
  count = groups ? std::min(count, total / size) : total / size;
  if (groups) std::fill_n(groups, count, resourceOf(size));
  setIfGiven(remaining, resourceOf(total - count * size));
}

HOSTWARP_API(cuDevResourceGenerateDesc, CUdevResourceDesc* description, CUdevResource* resources,
             unsigned count) {
  require(resources && count > 0);
  uint64_t total = 0;
  for (const CUdevResource& resource : std::span(resources, count)) {
    requireMultiprocessors(resource.type);
    total += resource.sm.smCount;
  }
  require(total > 0 && total <= static_cast<uint64_t>(core::multiprocessorCount()),
          CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION);
  out(description) = reinterpret_cast<CUdevResourceDesc>(kDescriptionTag + total);
}

HOSTWARP_API(cuGreenCtxCreate, CUgreenCtx* context, CUdevResourceDesc description, CUdevice device,
             unsigned flags) {
  CUgreenCtx& result = out(context);
  const uintptr_t multiprocessors = reinterpret_cast<uintptr_t>(description) - kDescriptionTag;
  require(multiprocessors - 1 < static_cast<uintptr_t>(core::multiprocessorCount()));
  require(flags == CU_GREEN_CTX_DEFAULT_STREAM);
  result = greenHandleOf(
      *Context::createGreen(core::Device::get(device).primary().retain(), multiprocessors));
}

HOSTWARP_API(cuGreenCtxDestroy, CUgreenCtx handle) {
  const std::shared_ptr<Context> context = green(handle);
  context->destroy();
  context->device().primary().release();
}

HOSTWARP_API(cuCtxFromGreenCtx, CUcontext* context, CUgreenCtx handle) {
  out(context) = green(handle)->handle();
}

HOSTWARP_API(cuGreenCtxGetId, CUgreenCtx handle, unsigned long long* id) {
  out(id) = green(handle ? handle : greenHandleOf(context()))->id();
}

HOSTWARP_API(cuGreenCtxStreamCreate, CUstream* stream, CUgreenCtx context, unsigned flags,
             int priority) {
  require(stream && flags == CU_STREAM_NON_BLOCKING);
  *stream = core::Stream::publish(std::make_shared<core::Stream>(
      green(context), core::StreamQueue::Kind::NonBlocking, priority));
}

HOSTWARP_API(cuStreamGetGreenCtx, CUstream handle, CUgreenCtx* context) {
  out(context) = greenHandleOf(stream(handle)->context());
}

HOSTWARP_API(cuStreamGetCtx_v2, CUstream handle, CUcontext* context, CUgreenCtx* greenContext) {
  Context& owner = stream(handle)->context();
  setIfGiven(context, owner.home().handle());
  setIfGiven(greenContext, greenHandleOf(owner));
}

}  // namespace hostwarp::api
