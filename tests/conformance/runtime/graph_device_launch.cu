// Kernels that launch graphs, and that change the kernel nodes of their own graph.
#include "graph_check.h"

__global__ void launch(cudaGraphExec_t executable, cudaStream_t stream, int* status) { *status = cudaGraphLaunch(executable, stream); }
__global__ void repeat(int* number) {
  if (++*number < 100) cudaGraphLaunch(cudaGetCurrentGraphExec(), cudaStreamGraphTailLaunch);
}
__global__ void is_in_graph(int* number) { *number = cudaGetCurrentGraphExec() != nullptr; }
__global__ void count_blocks(int* number, int step) { atomicAdd(number, step); }
__global__ void edit(const cudaGraphDeviceNode_t* node, const int* round) {
  const int step = 10;
  if (*round == 1) cudaGraphKernelNodeSetParam(*node, sizeof(int*), &step, sizeof step);
  if (*round == 2) cudaGraphKernelNodeSetGridDim(*node, dim3(3));
  if (*round == 3) cudaGraphKernelNodeSetEnabled(*node, false);
}

static int *number, *status;

static cudaGraphExec_t for_device(cudaGraph_t graph) {
  cudaGraphExec_t executable = instantiate(graph, cudaGraphInstantiateFlagDeviceLaunch);
  MUST(cudaGraphUpload(executable, cudaStreamPerThread));
  return executable;
}

template <class... Arguments>
static cudaGraph_t one_kernel(Arguments... arguments) {
  cudaGraph_t graph = new_graph();
  add_kernel(graph, {}, arguments...);
  return graph;
}

int main() {
  number = pinned_zeros<int>(1);
  status = pinned_zeros<int>(3);
  cudaGraphExec_t one = for_device(one_kernel(append, number, 1)), two = for_device(one_kernel(append, number, 2));
  cudaGraphExec_t three = for_device(one_kernel(append, number, 3));
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t node = add_kernel(graph, {}, launch, two, cudaStreamGraphTailLaunch, status);
  node = add_kernel(graph, {node}, launch, three, cudaStreamGraphTailLaunch, status + 1);
  add_kernel(graph, {node}, launch, one, cudaStreamGraphFireAndForget, status + 2);
  cudaGraphExec_t parent = instantiate(graph);
  for (int i = 0; i < 2; ++i) show("fire and forget, then the tails", run(parent, number));
  show("statuses", status[0], status[1], status[2]);
  show("a graph that launches itself", run(for_device(one_kernel(repeat, number)), number));
  show("current graph, in one for the host", run(instantiate(one_kernel(is_in_graph, number)), number));
  show("in one for the device", run(for_device(one_kernel(is_in_graph, number)), number));
  run(instantiate(one_kernel(launch, one, cudaStream_t(nullptr), status)), number);
  show("launch into an ordinary stream", cudaError_t(*status));
  launch<<<1, 1>>>(one, cudaStreamGraphFireAndForget, status);
  show("launch from outside a graph", cudaGetLastError());
  MUST(cudaDeviceSynchronize());

  const auto device_launch = cudaGraphInstantiateFlagDeviceLaunch;
  show("an empty graph", try_instantiate(new_graph(), device_launch));
  graph = one_kernel(append, number, 1);
  show("with automatic frees", try_instantiate(graph, device_launch | cudaGraphInstantiateFlagAutoFreeOnLaunch));
  const cudaHostNodeParams host = {[](void*) {}};
  MUST(cudaGraphAddHostNode(&node, graph, nullptr, 0, &host));
  show("with a host node", try_instantiate(graph, device_launch));

  cudaGraphDeviceNode_t* handle = pinned_zeros<cudaGraphDeviceNode_t>(1);
  graph = new_graph();
  node = add_kernel(graph, {add_kernel(graph, {}, edit, handle, status)}, count_blocks, number, 1);
  cudaLaunchAttributeValue value = {};
  value.deviceUpdatableKernelNode.deviceUpdatable = 1;
  MUST(cudaGraphKernelNodeSetAttribute(node, cudaLaunchAttributeDeviceUpdatableKernelNode, &value));
  MUST(cudaGraphKernelNodeGetAttribute(node, cudaLaunchAttributeDeviceUpdatableKernelNode, &value));
  *handle = value.deviceUpdatableKernelNode.devNode;
  cudaGraphExec_t executable = instantiate(graph);
  MUST(cudaGraphUpload(executable, cudaStreamPerThread));
  for (*status = 0; *status < 4; ++*status) show("edited by a kernel", run(executable, number));
  show("destroy such a node", cudaGraphDestroyNode(node));
  show("a second executable", try_instantiate(graph));
  show("update", try_update(executable, graph));
}
