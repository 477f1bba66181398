#include "device.h"

#include <stdexcept>

#include "code/module.h"

namespace hostwarp::differential {
namespace {

constexpr u32 kShapesCompiledExactly = 4;
constexpr size_t kStackBytes = 8192;

void require(CUresult status) {
  if (status == CUDA_SUCCESS) return;
  const char* name = "an unknown error";
  cuGetErrorName(status, &name);
  throw std::runtime_error(name);
}

CUdeviceptr upload(const std::vector<u32>& words) {
  CUdeviceptr address = 0;
  require(cuMemAlloc(&address, words.size() * sizeof(u32)));
  require(cuMemcpyHtoD(address, words.data(), words.size() * sizeof(u32)));
  return address;
}

}  // namespace

Device::Device(const std::string& moduleFile) {
  require(cuInit(0));
  CUcontext context = nullptr;
  require(cuDevicePrimaryCtxRetain(&context, 0));
  require(cuCtxSetCurrent(context));
  require(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, kStackBytes));
  if (!moduleFile.empty()) require(cuModuleLoad(&compiled_, moduleFile.c_str()));
}

std::vector<u32> Device::run(const RandomKernel& kernel, bool afterOtherShapes) {
  CUmodule module = compiled_;
  if (!compiled_) require(cuModuleLoadData(&module, (kFileHead.ptx + kernel.text).c_str()));
  CUfunction function = nullptr;
  require(cuModuleGetFunction(&function, module, kernel.name.c_str()));

  CUdeviceptr input = upload(kernel.memory.input), output = upload(kernel.memory.output);
  u32 argument = kernel.argument;
  void* arguments[] = {&input, &output, &argument};
  const auto launch = [&](u32 x, u32 y, u32 z) {
    require(cuLaunchKernel(function, kernel.blocks, 1, 1, x, y, z, 0, nullptr, arguments, nullptr));
  };
  for (u32 shape = 1; afterOtherShapes && shape <= kShapesCompiledExactly; ++shape)
    launch(1, 1, kDeepestBlock + shape);
  launch(kernel.block[0], kernel.block[1], kernel.block[2]);

  std::vector<u32> result(kernel.memory.output.size());
  require(cuMemcpyDtoH(result.data(), output, result.size() * sizeof(u32)));
  require(cuMemFree(input));
  require(cuMemFree(output));
  if (!compiled_) require(cuModuleUnload(module));
  return result;
}

bool Device::hasFaulted() const { return cuCtxSynchronize() != CUDA_SUCCESS; }

}  // namespace hostwarp::differential
