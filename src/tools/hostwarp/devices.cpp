#include <cuda.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include <stdexcept>

#include "os/installation.h"
#include "tools/hostwarp/commands.h"

namespace hostwarp::tool {
namespace {

// Loaded on demand, since every `hostwarp run` would pay for linking it.
class DriverLibrary {
 public:
  DriverLibrary() : library_(dlopen(os::installedPath("lib/libcuda.so.1").c_str(), RTLD_LAZY)) {
    if (!library_) throw std::runtime_error(dlerror());
  }

  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(dlsym(library_, name));
  }

  template <class Function, class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    if (const CUresult result = find<Function>(name)(arguments...))
      throw std::runtime_error(fmt::format("{} failed with error {}", name, int{result}));
  }

  int attribute(CUdevice device, CUdevice_attribute which) const {
    int value = 0;
    call<decltype(cuDeviceGetAttribute)>("cuDeviceGetAttribute", &value, which, device);
    return value;
  }

 private:
  void* library_;
};

}  // namespace

int listDevices() {
  const DriverLibrary driver;
  int count = 0;
  driver.call<decltype(cuInit)>("cuInit", 0U);
  driver.call<decltype(cuDeviceGetCount)>("cuDeviceGetCount", &count);
  for (CUdevice device = 0; device < count; ++device) {
    char name[256];
    size_t bytes = 0;
    driver.call<decltype(cuDeviceGetName)>("cuDeviceGetName", name, int{sizeof name}, device);
    driver.call<decltype(cuDeviceTotalMem)>("cuDeviceTotalMem_v2", &bytes, device);
    fmt::print("{}: {}, compute capability {}.{}, {} multiprocessors, {} MiB, workers: {}\n",
               device, name, driver.attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
               driver.attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
               driver.attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT), bytes >> 20,
               driver.find<unsigned()>("hostwarp_workers")());
  }
  return 0;
}

}  // namespace hostwarp::tool
