#include "core/device_profile.h"

#include <atomic>
#include <mutex>
#include <vector>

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

const abi::DeviceProfile& settle(const image::Source* first) {
  if (const abi::DeviceProfile* known = settled) return *known;
  auto& [mutex, images] = immortal<Expected>();
  const std::lock_guard lock(mutex);
  if (settled) return *settled;

  image::DeviceChoice choice;
  if (first) choice.consider(*first);
  // A program registers its own code after that of its libraries.
  for (; !images.empty() && !choice.isSettled(); images.pop_back()) {
    try {
      choice.consider(image::Source::at(images.back()));
    } catch (const image::Error&) {  // NOLINT(bugprone-empty-catch): opening it will report this.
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
