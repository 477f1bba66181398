// Building and running small graphs, for the graph_* cases.
#pragma once

#include "api_check.h"

using Nodes = std::vector<cudaGraphNode_t>;

// The digits of the number tell which kernels ran, and in what order.
__global__ void append(int* number, int digit) { *number = *number * 10 + digit; }

inline cudaGraph_t new_graph() {
  cudaGraph_t graph;
  MUST(cudaGraphCreate(&graph, 0));
  return graph;
}

template <class... Parameters, class... Arguments>
cudaGraphNode_t add_kernel(cudaGraph_t graph, Nodes after, void (*kernel)(Parameters...), Arguments... arguments) {
  void* pointers[] = {&arguments..., nullptr};
  const cudaKernelNodeParams parameters = {(void*)kernel, dim3(1), dim3(1), 0, pointers, nullptr};
  cudaGraphNode_t node;
  MUST(cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), &parameters));
  return node;
}

inline cudaGraphNode_t add_empty(cudaGraph_t graph, Nodes after = {}) {
  cudaGraphNode_t node;
  MUST(cudaGraphAddEmptyNode(&node, graph, after.data(), after.size()));
  return node;
}

inline cudaError_t try_allocation(cudaGraphNode_t* node, cudaGraph_t graph, Nodes after, size_t bytes, int** address) {
  cudaMemAllocNodeParams parameters = {};
  parameters.poolProps.allocType = cudaMemAllocationTypePinned;
  parameters.poolProps.location = {cudaMemLocationTypeDevice, 0};
  parameters.bytesize = bytes;
  const cudaError_t status = cudaGraphAddMemAllocNode(node, graph, after.data(), after.size(), &parameters);
  *address = static_cast<int*>(parameters.dptr);
  return status;
}

inline Nodes nodes_of(cudaGraph_t graph) {
  size_t count;
  MUST(cudaGraphGetNodes(graph, nullptr, &count));
  Nodes nodes(count);
  if (count > 0) MUST(cudaGraphGetNodes(graph, nodes.data(), &count));
  return nodes;
}

inline std::vector<int> types_of(cudaGraph_t graph) {
  std::vector<int> types;
  for (cudaGraphNode_t node : nodes_of(graph)) {
    cudaGraphNodeType type;
    MUST(cudaGraphNodeGetType(node, &type));
    types.push_back(type);
  }
  return types;
}

inline size_t edge_count(cudaGraph_t graph) {
  size_t count;
  MUST(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &count));
  return count;
}

inline cudaGraphExec_t instantiate(cudaGraph_t graph, unsigned long long flags = 0) {
  cudaGraphExec_t executable;
  MUST(cudaGraphInstantiate(&executable, graph, flags));
  return executable;
}

// The status, and the more exact result that comes with it.
inline std::string try_instantiate(cudaGraph_t graph, unsigned long long flags = 0) {
  cudaGraphExec_t executable;
  cudaGraphInstantiateParams parameters = {flags};
  const cudaError_t status = cudaGraphInstantiateWithParams(&executable, graph, &parameters);
  if (status == cudaSuccess) MUST(cudaGraphExecDestroy(executable));
  return as_text(status) + " " + as_text(int(parameters.result_out));
}

inline std::string try_update(cudaGraphExec_t executable, cudaGraph_t graph) {
  cudaGraphExecUpdateResultInfo info = {};
  const cudaError_t status = cudaGraphExecUpdate(executable, graph, &info);
  return as_text(status) + " " + as_text(int(info.result)) + (info.errorNode ? " at a node" : "") +
         (info.errorFromNode ? " from a node" : "");
}

// The number that a launch leaves in pinned memory.
inline int run(cudaGraphExec_t executable, int* number) {
  *number = 0;
  MUST(cudaGraphLaunch(executable, cudaStreamPerThread));
  MUST(cudaStreamSynchronize(cudaStreamPerThread));
  return *number;
}
