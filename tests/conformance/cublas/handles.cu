// libs: -lcublas
// A handle's settings, copies to and from the host, streams and graphs.
#include "blas_check.h"

const float one = 1;

// For each value: the status of setting it, and what the setting is afterwards.
template <class Setting>
void setting(const char* name, cublasStatus_t (*set)(cublasHandle_t, Setting),
             cublasStatus_t (*get)(cublasHandle_t, Setting*), std::vector<int> values) {
  const cublasHandle_t handle = new_handle();
  Setting current;
  MUST(get(handle, &current));
  SAY("%s: %d at first, no handle %d %d;", name, current, set(nullptr, current), get(nullptr, &current));
  for (const int value : values) {
    const int status = set(handle, Setting(value));
    MUST(get(handle, &current));
    SAY(" %d: %d %d;", value, status, current);
  }
  SAY("\n");
  MUST(cublasDestroy(handle));
}
#define SETTING(name, ...) setting(#name, cublasSet##name, cublasGet##name, {__VA_ARGS__})

void settings(cublasHandle_t handle) {
  SETTING(PointerMode, 1, 2, -1, 0);
  SETTING(AtomicsMode, 1, 2, 0);
  SETTING(MathMode, 1, 2, 3, 4, 5, 7, 8, 12, 16, 17, 18, 19, 20, 32, -1);
  SETTING(SmCountTarget, 1, -1, 100000, 0);
  setting<cublasEmulationStrategy_t>("EmulationStrategy", cublasSetEmulationStrategy, cublasGetEmulationStrategy, {1, 2, 3});
  const Array workspace(S, 1 << 16, 1);
  SHOW(cublasSetWorkspace(handle, workspace, 1 << 18));
  SHOW(cublasSetWorkspace(handle, workspace.at(1), 1 << 17));
  SHOW(cublasSetWorkspace(handle, workspace.at(4), 1 << 17));
  SHOW(cublasSetWorkspace(handle, nullptr, 16));
  SHOW(cublasSetWorkspace(handle, nullptr, 0));
  int version;
  SHOW(cublasGetVersion(nullptr, &version) + version / 10000);
  SHOW(cublasGetProperty(MAJOR_VERSION, &version) + version);
  SHOW(cublasGetProperty(libraryPropertyType(3), &version));
  SHOW(cublasGetCudartVersion() / 1000);
  SHOW(cublasDestroy(nullptr));
  SHOW(cublasSgemm(handle, N, N, 2, 2, 2, nullptr, workspace, 2, workspace, 2, &one, workspace.at(4), 2));
  SHOW(cublasSgemm(handle, N, N, 2, 2, 2, &one, nullptr, 2, workspace, 2, &one, workspace.at(4), 2));
  SHOW(cublasSgemm(handle, N, N, 2, 2, 2, &one, workspace, 2, workspace, 2, &one, nullptr, 2));
  SHOW(cublasSnrm2(handle, 2, workspace, 1, nullptr));
  SHOW(cublasSetStream(nullptr, nullptr));
  SHOW(cublasLoggerConfigure(0, 0, 0, nullptr));
  for (const int status : {0, 1, 2, 3, 7, 8, 11, 13, 14, 15, 16})
    SAY("%s: %s\n", cublasGetStatusName(cublasStatus_t(status)), cublasGetStatusString(cublasStatus_t(status)));
}

void copies() {
  const HostArray host(S, {1, 2, 3, 4, 5, 6, 7, 8}), back(S, Values(8));
  const Array device(S, Values(8));
  SHOW(cublasSetVector(3, 4, host, 2, device, 3));
  SHOW(cublasGetVector_64(4, 4, device, 1, back, 2));
  say_values("vector", back.values());
  SHOW(cublasSetMatrixAsync(2, 2, 4, host, 3, device, 4, nullptr));
  SHOW(cublasGetMatrix(3, 2, 4, device, 4, back, 3));
  say_values("matrix", back.values());
  for (const int odd : {-1, 0, 1}) {
    SAY("with %d: vector %d %d %d %d, matrix %d %d %d %d %d\n", odd, cublasSetVector(odd, 4, host, 1, device, 1),
        cublasSetVector(2, odd, host, 1, device, 1), cublasSetVector(2, 4, host, odd, device, 1),
        cublasGetVector(2, 4, device, 1, back, odd), cublasSetMatrix(odd, 2, 4, host, 2, device, 2),
        cublasSetMatrix(2, odd, 4, host, 2, device, 2), cublasSetMatrix(2, 2, odd, host, 2, device, 2),
        cublasSetMatrix(2, 2, 4, host, odd, device, 2), cublasGetMatrix(2, 2, 4, device, 2, back, odd));
    SHOW(cudaGetLastError());
  }
  SHOW(cublasSetVector(0, 0, host, 0, device, 0));
  SHOW(cublasSetMatrix(0, 2, 4, host, 0, device, 0));
  SHOW(cublasSetVector(2, 4, host, 1, nullptr, 1));
  SHOW(cublasSetVector(2, 4, device, 1, device.at(4), 1));
  SHOW(cublasGetVector(2, 4, host, 1, back, 1));
  SHOW(cublasSetVector(2, 4, host, 1, back, 1));
  SHOW(cudaGetLastError());
}

void graphs(cublasHandle_t handle) {
  cudaStream_t stream, current;
  MUST(cudaStreamCreate(&stream));
  MUST(cublasSetStream(handle, stream) || cublasGetStream(handle, &current));
  SHOW(current == stream);
  const Array a(S, {1, 2, 3, 4}), c(S, Values(4, 1)), sum(S, Values{0});
  float alpha = 2;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  SHOW(cublasSgemm(handle, N, N, 2, 2, 2, &alpha, a, 2, a, 2, &one, c, 2));
  alpha = 100;  // A host scalar was read during the call.
  MUST(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  SHOW(cublasSasum(handle, 4, c, 1, sum));
  SHOW(cublasSscal(handle, 2, sum, a, 1));
  MUST(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
  MUST(cudaStreamEndCapture(stream, &graph) || cudaGraphInstantiate(&executable, graph, 0));
  say_values("captured", c.values());
  MUST(cudaGraphLaunch(executable, stream) || cudaGraphLaunch(executable, stream));
  say_values("launched twice", c.values(), 9);

  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  SHOW(cublasSasum(handle, 4, c, 1, &alpha));
  SHOW(cudaStreamEndCapture(stream, &graph));
  cudaGetLastError();
  MUST(cublasSetStream(handle, nullptr));
}

int main() {
  const cublasHandle_t handle = new_handle();
  copies();
  settings(handle);
  graphs(handle);
  SHOW(cublasDestroy(handle));
}
