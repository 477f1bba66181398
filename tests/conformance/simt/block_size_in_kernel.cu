// A kernel with __block_size__ knows its own block, and its grid is given in clusters.
#include "api_check.h"

__device__ void describe(unsigned* out) {
  atomicAdd(&out[0], 1);
  out[1] = gridDim.x, out[2] = gridDim.y, out[3] = blockDim.x, out[4] = blockDim.y;
}

__global__ void __block_size__((16, 3, 1), (1, 2, 1)) paired(unsigned* out) { describe(out); }
__global__ void __block_size__((16, 3, 1)) single(unsigned* out) { describe(out); }

template <class Launch>
void attempt(const char* label, Launch launch) {
  unsigned* out = device_zeros<unsigned>(5);
  launch(out);
  const cudaError_t status = cudaGetLastError();
  show(label, status, download(out, 5));
}

int main() {
  for (auto kernel : {paired, single}) {
    attempt("no block", [&](unsigned* out) { kernel<<<dim3(5, 3)>>>(out); });
    attempt("its block", [&](unsigned* out) { kernel<<<dim3(5, 3), dim3(16, 3)>>>(out); });
    attempt("another block", [&](unsigned* out) { kernel<<<dim3(5, 3), 48>>>(out); });
    attempt("tall grid", [&](unsigned* out) { kernel<<<dim3(1, 40000), 1>>>(out); });
    attempt("in a graph", [&](unsigned* out) {
      void* arguments[] = {&out};
      cudaKernelNodeParams parameters{reinterpret_cast<void*>(kernel), dim3(5, 3), 1, 0, arguments};
      cudaGraph_t graph;
      cudaGraphNode_t node;
      cudaGraphExec_t executable;
      MUST(cudaGraphCreate(&graph, 0));
      MUST(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
      MUST(cudaGraphKernelNodeGetParams(node, &parameters));
      show("the node's grid and block", parameters.gridDim.y, parameters.blockDim.x);
      MUST(cudaGraphInstantiate(&executable, graph));
      MUST(cudaGraphLaunch(executable, nullptr));
    });
  }
}
