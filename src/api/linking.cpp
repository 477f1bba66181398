// Linking device code at run time. The result is an image of our own, which the loaders accept.
#include "api/current.h"
#include "api/entry.h"
#include "api/jit_log.h"
#include "api/jit_options.h"
#include "core/device_profile.h"
#include "core/handles.h"
#include "image/host_binary.h"
#include "image/open.h"

namespace hostwarp::api {
namespace {

class LinkState : public core::Published<LinkState, CUlinkState> {
 public:
  LinkState(unsigned count, CUjit_option* options, void** values)
      : options_(readJitOptions(count, options, values)), log_(count, options, values) {}

  // `read` gives the bytes of the input.
  template <class Read>
  void add(CUjitInputType type, const image::AssemblerOptions& ofInput, Read read) {
    require(core::isAtMost(type, CUjitInputType(CU_JIT_NUM_INPUT_TYPES - 1)));
    const std::lock_guard lock(mutex_);
    const image::Units units = log_.record([&] { return unitsOf(read(), ofInput); });
    units_.insert(units_.end(), units.begin(), units.end());
  }

  std::string& complete() {
    const std::lock_guard lock(mutex_);
    return image_ = log_.record([&] { return image::linkImage(units_); });
  }

 private:
  image::Units unitsOf(std::string_view input, image::AssemblerOptions options) const {
    const bool isHostFile = image::isObjectOrLibrary(input);
    const auto source = isHostFile ? image::findRelocatableUnits(input) : image::Source(input);
    if (isHostFile && !source.hasUsableCode()) return {};
    options.machineTarget = 0;
    options.include(options_);
    if (options.machineTarget == 0) options.machineTarget = core::profileFor(source).capability;
    return image::readUnits(source, options.machineTarget, options);
  }

  const image::AssemblerOptions options_;
  std::mutex mutex_;
  JitLog log_;
  image::Units units_;
  std::string image_;
};

}  // namespace

HOSTWARP_API(cuLinkCreate, unsigned optionCount, CUjit_option* options, void** optionValues,
             CUlinkState* link) {
  context();
  CUlinkState& result = out(link);
  result = LinkState::publish(std::make_shared<LinkState>(optionCount, options, optionValues));
}
HOSTWARP_OLD_NAME(cuLinkCreate, cuLinkCreate);

HOSTWARP_API(cuLinkAddData, CUlinkState link, CUjitInputType type, void* data, size_t size,
             const char*, unsigned optionCount, CUjit_option* options, void** optionValues) {
  require(data && size > 0);
  LinkState::get(link)->add(type, readJitOptions(optionCount, options, optionValues),
                            [&] { return std::string_view(static_cast<char*>(data), size); });
}
HOSTWARP_OLD_NAME(cuLinkAddData, cuLinkAddData);

HOSTWARP_API(cuLinkAddFile, CUlinkState link, CUjitInputType type, const char* path,
             unsigned optionCount, CUjit_option* options, void** optionValues) {
  require(path != nullptr);
  LinkState::get(link)->add(type, readJitOptions(optionCount, options, optionValues),
                            [&] { return image::readFile(path); });
}
HOSTWARP_OLD_NAME(cuLinkAddFile, cuLinkAddFile);

HOSTWARP_API(cuLinkComplete, CUlinkState link, void** image, size_t* size) {
  std::string& linked = LinkState::get(link)->complete();
  setIfGiven(image, linked.data());
  setIfGiven(size, linked.size());
}

HOSTWARP_API(cuLinkDestroy, CUlinkState link) {
  require(LinkState::withdraw(link) != nullptr, CUDA_ERROR_INVALID_HANDLE);
}

}  // namespace hostwarp::api
