// Contexts: their lifetimes, each thread's stack of them, and their settings.
#include "api/current.h"
#include "api/entry.h"
#include "core/contexts/context.h"
#include "core/contexts/device_limits.h"
#include "core/streams/capture.h"

namespace hostwarp::api {
namespace {

using core::Context;
using core::Device;

// An inactive primary context can be current too.
std::shared_ptr<Context> contextToBind(CUcontext handle) {
  if (std::shared_ptr<Context> live = Context::find(handle)) return live;
  for (int ordinal = 0; Device::exists(ordinal); ++ordinal) {
    std::shared_ptr<Context> primary = Device::get(ordinal).primary().latest();
    if (primary && primary->handle() == handle) return primary;
  }
  fail(CUDA_ERROR_INVALID_CONTEXT);
}

void requireNoAffinity(int count) {
  if (count == 0) return;
  fail(CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY,
       "execution affinity is not supported; use a green context");
}

}  // namespace

HOSTWARP_API(cuCtxCreate, CUcontext* context, CUctxCreateParams* parameters, unsigned flags,
             CUdevice device) {
  CUcontext& result = out(context);
  if (parameters) {
    requireNoAffinity(parameters->execAffinityParams ? parameters->numExecAffinityParams : 0);
    if (parameters->cigParams) fail(CUDA_ERROR_NOT_SUPPORTED, "graphics interop is not supported");
  }
  result = contextStack().emplace_back(Context::create(Device::get(device), flags))->handle();
}

HOSTWARP_API(cuCtxCreate_v3, CUcontext* context, CUexecAffinityParam* affinities, int count,
             unsigned flags, CUdevice device) {
  CUctxCreateParams parameters{affinities, count};
  body::cuCtxCreate(context, &parameters, flags, device);
}

HOSTWARP_API(cuCtxCreate_v2, CUcontext* context, unsigned flags, CUdevice device) {
  body::cuCtxCreate(context, nullptr, flags, device);
}

HOSTWARP_API(cuCtxDestroy, CUcontext handle) {
  require(handle != nullptr);
  const std::shared_ptr<Context> context = Context::get(handle, CUDA_ERROR_INVALID_CONTEXT);
  require(!context->isPrimary(), CUDA_ERROR_INVALID_CONTEXT);
  context->destroy();
  if (ContextStack& stack = contextStack(); !stack.empty() && stack.back() == context)
    stack.pop_back();
}
HOSTWARP_OLD_NAME(cuCtxDestroy, cuCtxDestroy);
HOSTWARP_ALIAS(cuCtxDetach, cuCtxDestroy);

HOSTWARP_API(cuCtxPushCurrent, CUcontext handle) {
  require(handle != nullptr);
  contextStack().push_back(contextToBind(handle));
}
HOSTWARP_OLD_NAME(cuCtxPushCurrent, cuCtxPushCurrent);

HOSTWARP_API(cuCtxPopCurrent, CUcontext* handle) {
  ContextStack& stack = contextStack();
  require(!stack.empty(), CUDA_ERROR_INVALID_CONTEXT);
  setIfGiven(handle, stack.back()->handle());
  stack.pop_back();
}
HOSTWARP_OLD_NAME(cuCtxPopCurrent, cuCtxPopCurrent);

HOSTWARP_API(cuCtxSetCurrent, CUcontext handle) {
  if (handle) return makeCurrent(contextToBind(handle));
  if (!contextStack().empty()) contextStack().pop_back();
}

HOSTWARP_API(cuCtxGetCurrent, CUcontext* handle) {
  const ContextStack& stack = contextStack();
  out(handle) = stack.empty() ? nullptr : stack.back()->handle();
}

HOSTWARP_API(cuCtxGetDevice_v2, CUdevice* device, CUcontext context) {
  out(device) = contextOrCurrent(context)->device().ordinal();
}

HOSTWARP_API(cuCtxGetDevice, CUdevice* device) { body::cuCtxGetDevice_v2(device, nullptr); }

HOSTWARP_API(cuCtxGetId, CUcontext context, unsigned long long* id) {
  out(id) = contextOrCurrent(context)->id();
}

HOSTWARP_API(cuCtxGetApiVersion, CUcontext context, unsigned* version) {
  constexpr unsigned kVersionOf64BitApi = 3020;
  contextOrCurrent(context);
  out(version) = kVersionOf64BitApi;
}

HOSTWARP_API(cuCtxSynchronize_v2, CUcontext handle) {
  const std::shared_ptr<core::Context> awaited = contextOrCurrent(handle);
  core::captures().requireNoneIn(*awaited);
  awaited->synchronize();
}

HOSTWARP_API(cuCtxSynchronize) { body::cuCtxSynchronize_v2(nullptr); }
HOSTWARP_ALIAS(cudaDeviceSynchronize, cuCtxSynchronize);
HOSTWARP_OLD_NAME(cudaThreadSynchronize, cuCtxSynchronize);

// The primary context.

HOSTWARP_API(cuDevicePrimaryCtxRetain, CUcontext* context, CUdevice device) {
  CUcontext& result = out(context);
  result = Device::get(device).primary().retain()->handle();
}

HOSTWARP_API(cuDevicePrimaryCtxRelease, CUdevice device) {
  Device::get(device).primary().release();
}
HOSTWARP_OLD_NAME(cuDevicePrimaryCtxRelease, cuDevicePrimaryCtxRelease);

HOSTWARP_API(cuDevicePrimaryCtxReset, CUdevice device) { Device::get(device).primary().reset(); }
HOSTWARP_OLD_NAME(cuDevicePrimaryCtxReset, cuDevicePrimaryCtxReset);

HOSTWARP_API(cuDevicePrimaryCtxSetFlags, CUdevice device, unsigned flags) {
  Device::get(device).primary().setFlags(flags);
}
HOSTWARP_OLD_NAME(cuDevicePrimaryCtxSetFlags, cuDevicePrimaryCtxSetFlags);

HOSTWARP_API(cuDevicePrimaryCtxGetState, CUdevice device, unsigned* flags, int* active) {
  const core::PrimaryContext& primary = Device::get(device).primary();
  out(flags) = primary.flags();
  out(active) = primary.active() != nullptr;
}

// Settings. Those about caches change nothing here.

HOSTWARP_API(cuCtxGetFlags, unsigned* flags) {
  out(flags) = contextEvenIfFaulted().flags() | CU_CTX_MAP_HOST;
}

HOSTWARP_API(cuCtxSetFlags, unsigned flags) { context().setFlags(flags); }

HOSTWARP_API(cuCtxGetLimit, size_t* value, CUlimit limit) {
  out(value) = context().limits().get(limit);
}
HOSTWARP_ALIAS(cudaDeviceGetLimit, cuCtxGetLimit);
HOSTWARP_OLD_NAME(cudaThreadGetLimit, cuCtxGetLimit);

HOSTWARP_API(cuCtxSetLimit, CUlimit limit, size_t value) {
  core::Context& current = context();
  core::captures().requireUnsafeCallAllowed();
  current.setLimit(limit, value);
}
HOSTWARP_ALIAS(cudaDeviceSetLimit, cuCtxSetLimit);
HOSTWARP_OLD_NAME(cudaThreadSetLimit, cuCtxSetLimit);

HOSTWARP_API(cuCtxGetCacheConfig, CUfunc_cache* preference) {
  out(preference) = context().cachePreference;
}
HOSTWARP_ALIAS(cudaDeviceGetCacheConfig, cuCtxGetCacheConfig);
HOSTWARP_OLD_NAME(cudaThreadGetCacheConfig, cuCtxGetCacheConfig);

HOSTWARP_API(cuCtxSetCacheConfig, CUfunc_cache preference) {
  require(core::isAtMost(preference, CU_FUNC_CACHE_PREFER_EQUAL));
  context().cachePreference = preference;
}
HOSTWARP_ALIAS(cudaDeviceSetCacheConfig, cuCtxSetCacheConfig);
HOSTWARP_OLD_NAME(cudaThreadSetCacheConfig, cuCtxSetCacheConfig);

HOSTWARP_API(cuCtxGetSharedMemConfig, CUsharedconfig* banks) {
  context();
  out(banks) = CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE;
}
HOSTWARP_ALIAS(cudaDeviceGetSharedMemConfig, cuCtxGetSharedMemConfig);

HOSTWARP_API(cuCtxSetSharedMemConfig, CUsharedconfig banks) {
  context();
  require(core::isAtMost(banks, CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE));
}
HOSTWARP_ALIAS(cudaDeviceSetSharedMemConfig, cuCtxSetSharedMemConfig);

HOSTWARP_API(cuCtxResetPersistingL2Cache) { context(); }
HOSTWARP_ALIAS(cudaCtxResetPersistingL2Cache, cuCtxResetPersistingL2Cache);

HOSTWARP_API(cuCtxGetStreamPriorityRange, int* least, int* greatest) {
  context();
  setIfGiven(least, core::kLeastPriority);
  setIfGiven(greatest, core::kGreatestPriority);
}
HOSTWARP_ALIAS(cudaDeviceGetStreamPriorityRange, cuCtxGetStreamPriorityRange);

}  // namespace hostwarp::api
