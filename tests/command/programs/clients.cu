// Links NVIDIA's libraries, and says whether each one that it is given does as it should. See
// main.c.
#include <cuda.h>
#include <cudnn.h>
#include <nvJitLink.h>
#include <nvrtc.h>

#include <cstdio>
#include <string>

namespace {

constexpr const char* kSource = "extern \"C\" __global__ void k() {}";
constexpr const char* kTarget = "-arch=sm_90";

bool loads(const std::string& cubin) {
  CUmodule module;
  CUfunction kernel;
  return cudaFree(nullptr) == cudaSuccess &&
         cuModuleLoadData(&module, cubin.data()) == CUDA_SUCCESS &&
         cuModuleGetFunction(&kernel, module, "k") == CUDA_SUCCESS;
}

std::string compile(decltype(nvrtcGetPTXSize) getSize, decltype(nvrtcGetPTX) get) {
  nvrtcProgram program;
  size_t size = 0;
  nvrtcCreateProgram(&program, kSource, nullptr, 0, nullptr, nullptr);
  nvrtcCompileProgram(program, 1, &kTarget);
  getSize(program, &size);
  std::string code(size, '\0');
  get(program, code.data());
  return code;
}

std::string link(const std::string& ptx) {
  nvJitLinkHandle linker;
  size_t size = 0;
  nvJitLinkCreate(&linker, 1, const_cast<const char**>(&kTarget));
  nvJitLinkAddData(linker, NVJITLINK_INPUT_PTX, ptx.data(), ptx.size(), "k");
  nvJitLinkComplete(linker);
  nvJitLinkGetLinkedCubinSize(linker, &size);
  std::string cubin(size, '\0');
  nvJitLinkGetLinkedCubin(linker, cubin.data());
  return cubin;
}

bool isAsExpected(const std::string& name) {
  cudnnHandle_t dnn;
  if (name == "NVRTC") return loads(compile(nvrtcGetCUBINSize, nvrtcGetCUBIN));
  if (name == "nvJitLink") return loads(link(compile(nvrtcGetPTXSize, nvrtcGetPTX)));
  if (name == "cuDNN") return cudnnCreate(&dnn) == CUDNN_STATUS_NOT_SUPPORTED;
  return name == "versions" && cudnnGetVersion() == CUDNN_VERSION;
}

}  // namespace

extern "C" void perform(const char* name) { puts(isAsExpected(name) ? "yes" : "no"); }
