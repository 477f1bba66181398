#include "api/redirect/pytorch_hooks.h"

#include <cstdlib>
#include <cstring>

#include "api/redirect/patch.h"

namespace hostwarp::redirect {
namespace {

bool holds(const char* variable, const char* text) {
  const char* value = getenv(variable);
  return value && strstr(value, text);
}

void doNothing() {}

}  // namespace

void skipPyTorchRegistrations(const link_map& object, const os::ElfFile& file) {
  constexpr const char* kBackend = "backend:cudaMallocAsync";
  if (std::string_view(file.soname()) != "libtorch_cuda.so" || !getenv("HOSTWARP_CHECK") ||
      !(holds("PYTORCH_CUDA_ALLOC_CONF", kBackend) || holds("PYTORCH_ALLOC_CONF", kBackend)))
    return;
  replaceFunctions(object, file.symbols(SHT_DYNSYM), [](std::string_view name) -> const void* {
    const bool isHook = name.ends_with("ProcessGroupNCCL16attachMemoryHookEv") ||
                        name.ends_with("ProcessGroupNCCL16detachMemoryHookEv");
    return isHook ? reinterpret_cast<const void*>(&doNothing) : nullptr;
  });
}

}  // namespace hostwarp::redirect
