#include "api/stand_in_kernels.h"

#include <fmt/core.h>

#include <unordered_map>

#include "core/device_profile.h"
#include "core/immortal.h"
#include "image/open.h"

namespace hostwarp::api {
namespace {

// CUB accepts only a target that it was built for, so use the first of the generation, which builds
// usually include.
std::shared_ptr<const image::Program> emptyProgram() {
  const abi::DeviceProfile& device = core::profile();
  const std::string text =
      fmt::format(".version 8.7\n.target sm_{}\n.address_size 64\n.entry stand_in() {{ ret; }}\n",
                  std::max<int>(75, device.capability / 10 * 10));
  return image::open(image::Source(text), device);
}

struct StandIns {
  std::mutex mutex;
  const std::shared_ptr<const image::Program> program = emptyProgram();
  std::unordered_map<const void*, std::shared_ptr<core::LibraryKernel>> byName;
};

}  // namespace

std::shared_ptr<core::LibraryKernel> standInFor(const void* name) {
  auto& [mutex, program, byName] = core::immortal<StandIns>();
  const std::lock_guard lock(mutex);
  std::shared_ptr<core::LibraryKernel>& kernel = byName[name];
  if (!kernel) kernel = std::make_shared<core::Library>(program)->kernel("stand_in");
  return kernel;
}

}  // namespace hostwarp::api
