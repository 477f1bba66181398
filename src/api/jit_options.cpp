#include "api/jit_options.h"

#include <algorithm>

#include "abi/kernel.h"
#include "core/status.h"

namespace hostwarp::api {

image::AssemblerOptions readJitOptions(unsigned count, const CUjit_option* options, void** values) {
  core::require(count == 0 || (options && values));
  image::AssemblerOptions result;
  for (unsigned i = 0; i < count; ++i) {
    const auto value = static_cast<unsigned>(reinterpret_cast<uintptr_t>(values[i]));
    switch (options[i]) {
      case CU_JIT_OPTIMIZATION_LEVEL:
        result.neverFuses |= value == 0;
        break;
      case CU_JIT_GENERATE_DEBUG_INFO:
        result.neverFuses |= value != 0;
        break;
      case CU_JIT_MAX_THREADS_PER_BLOCK:
        result.maxThreads = std::min(value, abi::kMaxBlockThreads);
        break;
      case CU_JIT_OVERRIDE_DIRECTIVE_VALUES:
        result.overridesBounds = value != 0;
        break;
      case CU_JIT_TARGET:
        result.machineTarget = static_cast<uint16_t>(value);  // The high bits encode the suffix.
        break;
      case CU_JIT_GLOBAL_SYMBOL_COUNT:
        if (value != 0)
          core::fail(CUDA_ERROR_NOT_SUPPORTED,
                     "CU_JIT_GLOBAL_SYMBOL_ADDRESSES is not supported; pass the addresses as "
                     "arguments of the kernel");
        break;
      default:  // Hints, and the options of link-time optimisation, which the driver ignores too.
        core::require(core::isAtMost(options[i], CUjit_option(CU_JIT_NUM_OPTIONS - 1)));
    }
  }
  return result;
}

}  // namespace hostwarp::api
