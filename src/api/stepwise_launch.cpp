// The oldest way to launch: the block's shape and the arguments are first set on the function.
#include <algorithm>
#include <map>

#include "api/entry.h"
#include "api/launch.h"
#include "core/modules/function.h"

namespace hostwarp::api {
namespace {

struct Prepared {
  abi::Dim3 block{0, 0, 0};
  unsigned dynamicSharedBytes = 0;
  std::vector<std::byte> arguments;
  size_t argumentBytes = 0;
};

struct PreparedLaunches {
  std::mutex mutex;
  std::map<CUfunction, Prepared> byFunction;
};

template <class Action>
auto withPrepared(CUfunction handle, Action action) {
  core::Function::get(handle);
  auto& [mutex, byFunction] = core::immortal<PreparedLaunches>();
  const std::lock_guard lock(mutex);
  if (!byFunction.contains(handle))
    std::erase_if(byFunction, [](const auto& entry) { return !core::Function::find(entry.first); });
  return action(byFunction[handle]);
}

}  // namespace

HOSTWARP_API(cuFuncSetBlockShape, CUfunction function, int x, int y, int z) {
  const core::LaunchShape shape{.block = {abi::u32(x), abi::u32(y), abi::u32(z)}};
  require(shape.fitsDevice());
  withPrepared(function, [&](Prepared& prepared) { prepared.block = shape.block; });
}

HOSTWARP_API(cuFuncSetSharedSize, CUfunction function, unsigned bytes) {
  withPrepared(function, [&](Prepared& prepared) { prepared.dynamicSharedBytes = bytes; });
}

HOSTWARP_API(cuParamSetSize, CUfunction function, unsigned bytes) {
  require(bytes <= abi::kMaxParameterBytes);
  withPrepared(function, [&](Prepared& prepared) { prepared.argumentBytes = bytes; });
}

HOSTWARP_API(cuParamSetv, CUfunction function, int offset, void* value, unsigned bytes) {
  const size_t end = size_t{bytes} + offset;
  require(value && offset >= 0 && end <= abi::kMaxParameterBytes);
  withPrepared(function, [&](Prepared& prepared) {
    prepared.arguments.resize(std::max(prepared.arguments.size(), end));
    std::copy_n(static_cast<std::byte*>(value), bytes, prepared.arguments.begin() + offset);
  });
}

HOSTWARP_API(cuParamSeti, CUfunction function, int offset, unsigned value) {
  body::cuParamSetv(function, offset, &value, sizeof value);
}

HOSTWARP_API(cuParamSetf, CUfunction function, int offset, float value) {
  body::cuParamSetv(function, offset, &value, sizeof value);
}

HOSTWARP_API(cuLaunchGridAsync, CUfunction function, int width, int height, CUstream stream) {
  Prepared prepared = withPrepared(function, [](const Prepared& kept) { return kept; });
  prepared.arguments.resize(prepared.argumentBytes);
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, prepared.arguments.data(),
                   CU_LAUNCH_PARAM_BUFFER_SIZE, &prepared.argumentBytes, CU_LAUNCH_PARAM_END};
  const core::LaunchShape shape{
      {abi::u32(width), abi::u32(height)}, prepared.block, {}, prepared.dynamicSharedBytes};
  launch(function, {shape, stream}, nullptr, extra);
}

HOSTWARP_API(cuLaunchGrid, CUfunction function, int width, int height) {
  body::cuLaunchGridAsync(function, width, height, nullptr);
}

HOSTWARP_API(cuLaunch, CUfunction function) { body::cuLaunchGrid(function, 1, 1); }

}  // namespace hostwarp::api
