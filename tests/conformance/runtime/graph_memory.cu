// Memory that graphs allocate: who may free it, when a graph can be launched again, and the accounts.
#include "graph_check.h"

__global__ void store(int* cell, int value) { *cell = value; }
__global__ void load(int* number, int* cell) { *number = *cell; }

constexpr size_t kBytes = 64 << 20;

static unsigned long long account(cudaGraphMemAttributeType which) {
  unsigned long long bytes;
  MUST(cudaDeviceGetGraphMemAttribute(0, which, &bytes));
  return bytes >> 20;
}

static void show_accounts(const char* label) {
  show(label, account(cudaGraphMemAttrUsedMemCurrent), account(cudaGraphMemAttrUsedMemHigh),
       account(cudaGraphMemAttrReservedMemCurrent), account(cudaGraphMemAttrReservedMemHigh));
}

static int *number, *address;

static cudaGraph_t allocating(size_t bytes, bool frees) {
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t node;
  MUST(try_allocation(&node, graph, {}, bytes, &address));
  node = add_kernel(graph, {add_kernel(graph, {node}, store, address, 7)}, load, number, address);
  if (frees) MUST(cudaGraphAddMemFreeNode(&node, graph, &node, 1, address));
  return graph;
}

static void accounts() {
  show_accounts("at first");
  cudaGraph_t graph = allocating(kBytes, true);
  cudaGraphExec_t executable = instantiate(graph), second = instantiate(allocating(kBytes, true));
  show_accounts("instantiated");
  MUST(cudaGraphUpload(executable, cudaStreamPerThread));
  show_accounts("uploaded");
  show("value", run(executable, number));
  show_accounts("launched");
  run(second, number);
  show_accounts("a second graph in the same stream");
  MUST(cudaDeviceGraphMemTrim(0));
  show_accounts("trimmed");
  unsigned long long value = 0;
  MUST(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &value));
  MUST(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrReservedMemHigh, &value));
  show_accounts("reset");
  show("set a current figure", cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &value));
  show("no such device", cudaDeviceGraphMemTrim(99));
  show("after the trim", run(executable, number));
  MUST(cudaGraphExecDestroy(executable));
  MUST(cudaGraphDestroy(graph));
  show_accounts("destroyed");
  run(instantiate(allocating(kBytes, false)), number);
  MUST(cudaDeviceGraphMemTrim(0));
  show_accounts("trimmed with memory live");
  MUST(cudaFree(address));
  show_accounts("freed");
}

static void structure() {
  cudaGraph_t graph = allocating(4, true), clone;
  const Nodes nodes = nodes_of(graph);
  cudaGraphNode_t node;
  cudaMemAllocNodeParams read;
  void* freed;
  MUST(cudaGraphMemAllocNodeGetParams(nodes[0], &read));
  MUST(cudaGraphMemFreeNodeGetParams(nodes[3], &freed));
  show("read back", read.bytesize, read.dptr == address, freed == address, read.accessDescCount);
  show("free twice", cudaGraphAddMemFreeNode(&node, graph, &nodes[3], 1, address));
  show("free in another graph too", cudaGraphAddMemFreeNode(&node, new_graph(), nullptr, 0, address));
  show("free cudaMalloc's memory", cudaGraphAddMemFreeNode(&node, graph, nullptr, 0, device_zeros<int>(1)));
  show("clone", cudaGraphClone(&clone, graph));
  show("nest", cudaGraphAddChildGraphNode(&node, new_graph(), nullptr, 0, graph));
  show("destroy a node", cudaGraphDestroyNode(nodes[1]));
  show("remove an edge", cudaGraphRemoveDependencies(graph, &nodes[0], &nodes[1], nullptr, 1));
  cudaGraphExec_t executable = instantiate(graph);
  show("a second executable", try_instantiate(graph));
  show("update from itself", try_update(executable, graph));
  show("update from another", try_update(executable, allocating(8, true)));
  show("runs", run(executable, number));
  MUST(cudaGraphExecDestroy(executable));
  show("one executable after another", try_instantiate(graph));

  int *first, *second, *beside;
  graph = new_graph();
  show("no bytes", try_allocation(&node, graph, {}, 0, &first));
  MUST(try_allocation(&node, graph, {}, kBytes, &first));
  show("free without waiting for the allocation", cudaGraphAddMemFreeNode(&node, graph, nullptr, 0, first));
  graph = new_graph();
  MUST(try_allocation(&node, graph, {}, kBytes, &first));
  MUST(cudaGraphAddMemFreeNode(&node, graph, &node, 1, first));
  cudaGraphNode_t unordered;
  MUST(try_allocation(&unordered, graph, {}, kBytes, &beside));
  MUST(try_allocation(&node, graph, {node}, kBytes, &second));
  show("an address is used again only after its free", beside == first, second == first);

  cudaGraphNodeParams moved = {cudaGraphNodeTypeGraph};
  moved.graph = {allocating(4, true), cudaGraphChildGraphOwnershipMove};
  graph = new_graph();
  MUST(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &moved));
  show("in a moved child", run(instantiate(graph), number));
}

static void lifetimes() {
  cudaStream_t stream = cudaStreamPerThread;
  cudaGraph_t graph = allocating(4, false);
  cudaGraphExec_t executable = instantiate(graph);
  show("free before the launch", cudaFree(address));
  run(executable, number);
  show("it outlives the launch", download(address, 1));
  cudaPointerAttributes attributes;
  MUST(cudaPointerGetAttributes(&attributes, address));
  show("as device memory", attributes.type == cudaMemoryTypeDevice);
  show("launch again", cudaGraphLaunch(executable, stream));
  show("free in a stream", cudaFreeAsync(address, stream));
  show("and launch", cudaGraphLaunch(executable, stream));
  MUST(cudaStreamSynchronize(stream));

  cudaGraph_t freeing = new_graph();
  cudaGraphNode_t node = add_kernel(freeing, {}, load, number, address);
  MUST(cudaGraphAddMemFreeNode(&node, freeing, &node, 1, address));
  cudaGraphExec_t frees = instantiate(freeing);
  show("another graph reads and frees it", run(frees, number));
  show("that one again", cudaGraphLaunch(frees, stream));
  show("free in its own graph too", cudaGraphAddMemFreeNode(&node, graph, nodes_of(graph).data(), 3, address));
  run(executable, number);
  MUST(cudaGraphExecDestroy(executable));
  MUST(cudaGraphDestroy(graph));
  show("it outlives the graph", download(address, 1));
  show("free", cudaFree(address));
  show("free twice", cudaFree(address));

  executable = instantiate(allocating(4, false), cudaGraphInstantiateFlagAutoFreeOnLaunch);
  run(executable, number);
  show("freed by the next launch", run(executable, number));
  show("and at last by the program", cudaFree(address));

  int* pooled;
  MUST(cudaMallocAsync(&pooled, 4, stream));
  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  show("capture the free of a pool's memory", cudaFreeAsync(pooled, stream));
  show("end", cudaStreamEndCapture(stream, &graph));
}

int main() {
  number = pinned_zeros<int>(1);
  accounts();
  structure();
  lifetimes();
}
