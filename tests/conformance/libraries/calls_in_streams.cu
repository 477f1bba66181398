// libs: -lcublas -lpthread
// A library's call is work in a stream like a kernel: ordered, captured, and able to use each kind
// of memory that a kernel can.
#include <cublas_v2.h>
#include <pthread.h>
#include <xmmintrin.h>

#include "api_check.h"

// Large enough to be shared among workers.
constexpr int kCount = 1 << 18;
constexpr size_t kBytes = kCount * sizeof(float);

cublasHandle_t blas;
cudaStream_t stream;

__global__ void fill(float* values, float value) {
  values[blockIdx.x * blockDim.x + threadIdx.x] = value;
}
__global__ void addOne(float* values) { values[blockIdx.x * blockDim.x + threadIdx.x] += 1; }

void set(float* values, float value) { fill<<<kCount / 256, 256, 0, stream>>>(values, value); }
int scale(float* values, float factor) { return cublasSscal(blas, kCount, &factor, values, 1); }

std::vector<float> endsOf(const float* values) {
  std::vector<float> ends(2);
  MUST(cudaMemcpyAsync(&ends[0], values, sizeof(float), cudaMemcpyDefault, stream));
  MUST(cudaMemcpyAsync(&ends[1], values + kCount - 1, sizeof(float), cudaMemcpyDefault, stream));
  MUST(cudaStreamSynchronize(stream));
  return ends;
}

void inOrder(float* x) {
  Gate gate;
  gate.hold(stream);
  set(x, 1);
  for (float factor : {2.0f, 3.0f}) {
    MUST(scale(x, factor));
    addOne<<<kCount / 256, 256, 0, stream>>>(x);
  }
  show("behind a gate", cudaStreamQuery(stream));
  gate.open();
  show("in order", endsOf(x));
}

void inEachKindOfMemory() {
  float *managed, *pooled, *pinned = pinned_zeros<float>(kCount);
  auto* registered = static_cast<float*>(std::aligned_alloc(4096, kBytes));
  MUST(cudaMallocManaged(&managed, kBytes));
  MUST(cudaHostRegister(registered, kBytes, cudaHostRegisterMapped));
  for (float* x : {managed, pinned, registered}) {
    set(x, 2);
    MUST(scale(x, 4));
    show("memory that the host sees", endsOf(x));
  }
  MUST(cudaHostUnregister(registered));

  // Its free is queued before the call has run.
  Gate gate;
  MUST(cudaMallocAsync(&pooled, kBytes, stream));
  gate.hold(stream);
  set(pooled, 5);
  MUST(cublasScopy(blas, kCount, pooled, 1, managed, 1));
  MUST(cudaFreeAsync(pooled, stream));
  gate.open();
  show("freed in the stream", endsOf(managed));
}

cudaGraph_t captureScaling(float* x, float factor) {
  cudaGraph_t graph;
  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  MUST(scale(x, factor));
  MUST(cudaStreamEndCapture(stream, &graph));
  return graph;
}

void inGraphs(float* x) {
  set(x, 1);
  const cudaGraph_t graph = captureScaling(x, 2);
  show("captured", endsOf(x));

  cudaGraphNode_t node;
  size_t count = 1;
  cudaGraphNodeType type;
  cudaKernelNodeParams parameters;
  cudaLaunchAttributeValue priority = {};
  MUST(cudaGraphGetNodes(graph, &node, &count));
  MUST(cudaGraphNodeGetType(node, &type));
  show("a kernel node", type == cudaGraphNodeTypeKernel);
  show("its parameters", cudaGraphKernelNodeGetParams(node, &parameters));
  show("its priority", cudaGraphKernelNodeSetAttribute(node, cudaLaunchAttributePriority, &priority));
  cudaGetLastError();

  cudaGraphExec_t executable;
  MUST(cudaGraphInstantiate(&executable, graph));
  for (int i = 0; i < 3; ++i) MUST(cudaGraphLaunch(executable, stream));
  show("three launches", endsOf(x));
  MUST(cudaGraphNodeSetEnabled(executable, node, 0));
  MUST(cudaGraphLaunch(executable, stream));
  show("disabled", endsOf(x));
  MUST(cudaGraphNodeSetEnabled(executable, node, 1));
  cudaGraphExecUpdateResultInfo info;
  show("update", cudaGraphExecUpdate(executable, captureScaling(x, 10), &info));
  MUST(cudaGraphLaunch(executable, stream));
  show("updated", endsOf(x));

  float sum;
  cudaGraph_t spoiled;
  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  show("a result for the host fails in a capture", cublasSasum(blas, 8, x, 1, &sum) != 0);
  show("last error", cudaGetLastError());
  show("the capture", cudaStreamEndCapture(stream, &spoiled));
  cudaGetLastError();
}

// The thread that waits may be the one that does the work.
void* fromAnOddThread(void* x) {
  set(static_cast<float*>(x), 0x1p-100f);
  const unsigned usual = _mm_getcsr(), flushingUpwards = usual | 0xc040;
  _mm_setcsr(flushingUpwards);
  MUST(scale(static_cast<float*>(x), 0x1.000002p-40f));
  MUST(cudaStreamSynchronize(stream));
  const bool isKept = (_mm_getcsr() | 0x3f) == (flushingUpwards | 0x3f);
  _mm_setcsr(usual);
  show("a subnormal, rounded to nearest", isKept, endsOf(static_cast<float*>(x)));
  return nullptr;
}

int main() {
  stream = new_stream();
  MUST(cublasCreate(&blas));
  MUST(cublasSetStream(blas, stream));
  float* x = device_zeros<float>(kCount);
  // A first use may load a kernel, which waits.
  load_kernels(fill, addOne);
  MUST(scale(x, 2));
  MUST(cublasScopy(blas, kCount, x, 1, device_zeros<float>(kCount), 1));

  inOrder(x);
  inEachKindOfMemory();
  inGraphs(x);

  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 256 << 10);
  pthread_create(&thread, &attributes, fromAnOddThread, x);
  pthread_join(thread, nullptr);
}
