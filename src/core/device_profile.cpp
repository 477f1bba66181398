#include "core/device_profile.h"

#include <link.h>

#include <atomic>
#include <cstring>
#include <mutex>
#include <span>
#include <vector>

#include "abi/libraries.h"
#include "core/immortal.h"
#include "image/device_choice.h"
#include "image/source.h"

namespace hostwarp::core {
namespace {

struct Expected {
  std::mutex mutex;
  std::vector<const void*> images;
};

std::atomic<const abi::DeviceProfile*> settled = nullptr;

// NVIDIA's libraries do not count for the profile, since their kernels never run here. This avoids
// dladdr, which waits for library constructors that may be waiting to register a module.
bool isInNvidiaLibrary(const void* image) {
  const auto holdsImage = [](dl_phdr_info* object, size_t, void* address) -> int {
    const auto holds = [&](const Elf64_Phdr& segment) {
      const uintptr_t start = object->dlpi_addr + segment.p_vaddr;
      return reinterpret_cast<uintptr_t>(address) - start < segment.p_memsz;
    };
    return abi::nvidiaLibraryOf(basename(object->dlpi_name)) &&
           std::ranges::any_of(std::span(object->dlpi_phdr, object->dlpi_phnum), holds);
  };
  return dl_iterate_phdr(holdsImage, const_cast<void*>(image)) != 0;
}

const abi::DeviceProfile& settle(const image::Source* first) {
  if (const abi::DeviceProfile* known = settled) return *known;
  auto& [mutex, images] = immortal<Expected>();
  const std::lock_guard lock(mutex);
  if (settled) return *settled;

  image::DeviceChoice choice;
  if (first) choice.consider(*first);
  // A program registers its own code after that of its libraries.
  for (; !images.empty() && !choice.isSettled(); images.pop_back()) {
    if (isInNvidiaLibrary(images.back())) continue;
    try {
      choice.consider(image::Source::at(images.back()));
    } catch (const image::ImageError&) {  // NOLINT(bugprone-empty-catch)
      // Opening the image will report this.
    }
  }
  images.clear();
  settled = &choice.best();
  return choice.best();
}

}  // namespace

const abi::DeviceProfile& profile() { return settle(nullptr); }
const abi::DeviceProfile& profileFor(const image::Source& module) { return settle(&module); }

void expectModule(const void* image) {
  auto& [mutex, images] = immortal<Expected>();
  const std::lock_guard lock(mutex);
  if (!settled) images.push_back(image);
}

void forgetModule(const void* image) {
  auto& [mutex, images] = immortal<Expected>();
  const std::lock_guard lock(mutex);
  std::erase(images, image);
}

}  // namespace hostwarp::core
