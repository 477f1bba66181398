// Reading back and changing each kind of node, the edges between nodes, and what is refused.
// skip: check
// The bad copy and the racing blocks are deliberate, and the checker would report them.
#include <fstream>
#include <sstream>

#include "graph_check.h"

__device__ int table[4];
__global__ void cluster_size(int* number) { asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(*number)); }

static int* number;

static void lists() {
  cudaGraph_t graph = new_graph(), other = new_graph();
  cudaGraphNode_t a = add_empty(graph), b = add_empty(graph), c = add_empty(graph, {b, a}), foreign = add_empty(other);
  cudaGraphNode_t node, list[5] = {a, a, a, a, a}, ends[5] = {a, a, a, a, a};
  size_t count = 5;
  MUST(cudaGraphGetNodes(graph, list, &count));
  show("nodes in a long list", count, list[0] == a, list[2] == c, list[3] == nullptr);
  count = 1;
  cudaError_t status = cudaGraphGetNodes(graph, list, &count);
  show("in a short one", status, count);
  count = 0;
  status = cudaGraphGetNodes(graph, list, &count);
  show("in an empty one", status, count);
  count = 5;
  MUST(cudaGraphNodeGetDependencies(c, list, nullptr, &count));
  show("dependencies keep their order", count, list[0] == b, list[1] == a);
  count = 5;
  MUST(cudaGraphGetEdges(graph, list, ends, nullptr, &count));
  show("edges are in the order of their starts", count, list[0] == a, list[1] == b, ends[0] == c, ends[2] == nullptr);
  show("edges with one end", cudaGraphGetEdges(graph, list, nullptr, nullptr, &count));

  const cudaGraphNode_t twice[] = {a, a}, from[] = {a, foreign}, to[] = {b, b};
  show("the same dependency twice", cudaGraphAddEmptyNode(&node, graph, twice, 2));
  show("a dependency in another graph", cudaGraphAddEmptyNode(&node, graph, &foreign, 1));
  show("a null list", cudaGraphAddEmptyNode(&node, graph, nullptr, 1));
  show("a null graph", cudaGraphAddEmptyNode(&node, nullptr, nullptr, 0));
  show("an edge to itself", cudaGraphAddDependencies(graph, &a, &a, nullptr, 1));
  status = cudaGraphAddDependencies(graph, from, to, nullptr, 2);
  show("a good edge and a bad one", status, edge_count(graph));
  show("no edges", cudaGraphAddDependencies(graph, nullptr, nullptr, nullptr, 0));
  MUST(cudaGraphDestroyNode(a));
  show("edges after destroying a node", edge_count(graph));
  show("launch null", cudaGraphLaunch(nullptr, 0));
  show("destroy null", cudaGraphDestroy(nullptr), cudaGraphExecDestroy(nullptr), cudaGraphDestroyNode(nullptr));
}

static void edge_data() {
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t a = add_kernel(graph, {}, append, number, 1), b = add_kernel(graph, {}, append, number, 2);
  cudaGraphNode_t empty = add_empty(graph), from, to;
  cudaGraphEdgeData early = {cudaGraphKernelNodePortProgrammatic, 0, cudaGraphDependencyTypeProgrammatic}, read = {};
  cudaGraphEdgeData port_only = {cudaGraphKernelNodePortProgrammatic}, started = {cudaGraphKernelNodePortLaunchCompletion};
  cudaGraphEdgeData bad_port = {0, 1};
  show("programmatic edge to an empty node", cudaGraphAddDependencies(graph, &a, &empty, &early, 1));
  show("from an empty node", cudaGraphAddDependencies(graph, &empty, &b, &early, 1));
  show("to another port", cudaGraphAddDependencies(graph, &a, &b, &bad_port, 1));
  show("between kernels", cudaGraphAddDependencies(graph, &a, &b, &early, 1));
  show("and a plain one too", cudaGraphAddDependencies(graph, &a, &b, nullptr, 1));
  size_t count = 1;
  show("edges without their data", cudaGraphGetEdges(graph, &from, &to, nullptr, &count));
  show("dependencies without", cudaGraphNodeGetDependencies(b, &from, nullptr, &count));
  MUST(cudaGraphNodeGetDependentNodes(a, &to, &read, &count));
  show("data", int(read.from_port), int(read.to_port), int(read.type));
  show("remove with other data", cudaGraphRemoveDependencies(graph, &a, &b, &started, 1));
  show("remove again", cudaGraphRemoveDependencies(graph, &a, &b, &early, 1));
  show("the port alone", cudaGraphAddDependencies(graph, &b, &a, &port_only, 1));
  show("launch completion to an empty node", cudaGraphAddDependencies(graph, &b, &empty, &started, 1));
}

static void kernels() {
  cudaGraph_t graph = new_graph();
  void* arguments[] = {&number};
  cudaKernelNodeParams parameters = {(void*)cluster_size, dim3(4), dim3(2000), 0, arguments, nullptr}, read;
  cudaGraphNode_t node, other = add_kernel(graph, {}, append, device_zeros<int>(1), 1);
  show("too large a block", cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
  parameters.blockDim = 1;
  parameters.gridDim = 0;
  show("an empty grid", cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
  parameters.gridDim = 4;
  parameters.sharedMemBytes = 100000;
  show("too much shared memory", cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
  parameters.sharedMemBytes = 64;
  parameters.func = nullptr;
  show("no function", cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
  parameters.func = (void*)cluster_size;
  MUST(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
  MUST(cudaGraphKernelNodeGetParams(node, &read));
  show("read back", read.func == (void*)cluster_size, read.gridDim.x, read.sharedMemBytes, read.extra == nullptr);
  show("written again", cudaGraphKernelNodeSetParams(node, &read));

  std::vector<std::string> readable;
  cudaLaunchAttributeValue value = {};
  for (int id = 0; id <= 17; ++id)
    if (cudaGraphKernelNodeGetAttribute(node, cudaLaunchAttributeID(id), &value) == cudaSuccess) readable.push_back(as_text(id));
  show("attributes", readable);
  MUST(cudaGraphKernelNodeGetAttribute(node, cudaLaunchAttributeClusterDimension, &value));
  show("cluster at first", value.clusterDim.x, value.clusterDim.y, value.clusterDim.z);
  MUST(cudaGraphKernelNodeGetAttribute(node, cudaLaunchAttributeMemSyncDomainMap, &value));
  show("domains at first", int(value.memSyncDomainMap.default_), int(value.memSyncDomainMap.remote));
  value.priority = -100;
  MUST(cudaGraphKernelNodeSetAttribute(node, cudaLaunchAttributePriority, &value));
  MUST(cudaGraphKernelNodeCopyAttributes(other, node));
  MUST(cudaGraphKernelNodeGetAttribute(other, cudaLaunchAttributePriority, &value));
  show("copied priority", value.priority);
  value.clusterDim = {3, 1, 1};
  show("a cluster that does not divide the grid", cudaGraphKernelNodeSetAttribute(node, cudaLaunchAttributeClusterDimension, &value));
  value.clusterDim = {2, 1, 1};
  MUST(cudaGraphKernelNodeSetAttribute(node, cudaLaunchAttributeClusterDimension, &value));
  MUST(cudaGraphKernelNodeSetParams(node, &parameters));
  cudaGraphExec_t executable = instantiate(graph);
  show("cluster after new parameters", run(executable, number));
  MUST(cudaGraphExecKernelNodeSetParams(executable, node, &parameters));
  show("and in the executable", run(executable, number));
}

static void transfers() {
  cudaGraph_t graph = new_graph();
  int *device = device_zeros<int>(64), pageable[4] = {1, 2, 3, 4}, result[4] = {};
  cudaGraphNode_t up, down, fill, node;
  show("copy nothing", cudaGraphAddMemcpyNode1D(&node, new_graph(), nullptr, 0, device, pageable, 0, cudaMemcpyDefault));
  show("copy too much", cudaGraphAddMemcpyNode1D(&node, new_graph(), nullptr, 0, device, device + 1, 256, cudaMemcpyDefault));
  MUST(cudaGraphAddMemcpyNodeToSymbol(&up, graph, nullptr, 0, table, pageable, 8, 4, cudaMemcpyHostToDevice));
  MUST(cudaGraphAddMemcpyNodeFromSymbol(&down, graph, &up, 1, result, table, 16, 0, cudaMemcpyDefault));
  cudaMemcpy3DParms copy;
  for (cudaGraphNode_t each : {up, down}) {
    MUST(cudaGraphMemcpyNodeGetParams(each, &copy));
    show("copy", int(copy.kind), copy.extent.width, copy.extent.height, copy.extent.depth, copy.srcPtr.pitch, copy.srcPtr.xsize,
         copy.srcPtr.ysize, copy.dstPos.x, copy.srcPtr.ptr == pageable);
  }
  show("written again", cudaGraphMemcpyNodeSetParams(down, &copy));
  cudaGraphExec_t executable = instantiate(graph);
  pageable[0] = 9;
  run(executable, number);
  show("pageable memory is read at launch", std::vector<int>(result, result + 4));

  copy = {};
  copy.srcPtr = make_cudaPitchedPtr(device, 32, 20, 4);
  copy.dstPtr = make_cudaPitchedPtr(device + 32, 16, 12, 3);
  copy.srcPos = make_cudaPos(4, 1, 0);
  copy.extent = make_cudaExtent(8, 2, 2);
  copy.kind = cudaMemcpyDeviceToDevice;
  MUST(cudaGraphAddMemcpyNode(&node, graph, nullptr, 0, &copy));
  MUST(cudaGraphMemcpyNodeGetParams(node, &copy));
  show("box", int(copy.kind), copy.srcPos.x, copy.srcPos.y, copy.srcPtr.pitch, copy.srcPtr.xsize, copy.srcPtr.ysize, copy.srcPtr.ptr == device);

  cudaMemsetParams set = {device, 0, 0x1234, 3, 4, 1}, read;
  show("elements of three bytes", cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &set));
  set.elementSize = 1;
  show("a value wider than its element", cudaGraphAddMemsetNode(&fill, new_graph(), nullptr, 0, &set));
  set = {device, 0, 7, 2, 0, 1};
  show("fill nothing", cudaGraphAddMemsetNode(&fill, new_graph(), nullptr, 0, &set));
  set = {device, 16, 7, 2, 2, 2};
  graph = new_graph();
  MUST(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &set));
  MUST(cudaGraphMemsetNodeGetParams(fill, &read));
  show("fill", read.dst == device, read.pitch, read.value, read.elementSize, read.width, read.height);
  run(instantiate(graph), number);
  show("filled", download(device, 6));
  show("a copy's parameters for a fill", cudaGraphMemcpyNodeSetParams(fill, &copy));
}

static void children() {
  cudaGraph_t graph = new_graph(), inner = new_graph(), embedded, clone;
  cudaGraphNode_t original = add_kernel(inner, {}, append, number, 1), child, node;
  MUST(cudaGraphAddChildGraphNode(&child, graph, nullptr, 0, inner));
  MUST(cudaGraphChildGraphNodeGetGraph(child, &embedded));
  show("the child is a copy", embedded != inner);
  show("find in the child", cudaGraphNodeFindInClone(&node, original, embedded));
  cudaGraphNode_t added = add_kernel(embedded, nodes_of(embedded), append, number, 2);
  cudaGraphExec_t executable = instantiate(graph);
  show("editing the child changes the parent", run(executable, number));
  show("disable a node of the child", cudaGraphNodeSetEnabled(executable, added, 0));
  show("parent", run(executable, number));
  show("instantiate the child", try_instantiate(embedded));
  show("clone the child", cudaGraphClone(&clone, embedded));

  cudaGraphNodeParams generic = {cudaGraphNodeTypeGraph};
  generic.graph = {inner, cudaGraphChildGraphOwnershipMove};
  MUST(cudaGraphAddNode(&node, graph, &child, nullptr, 1, &generic));
  MUST(cudaGraphChildGraphNodeGetGraph(node, &embedded));
  show("a moved child is no copy", embedded == inner);
  show("instantiate it", try_instantiate(inner));
  show("clone its parent", cudaGraphClone(&clone, graph));
  generic = {cudaGraphNodeTypeEmpty};
  show("change a node's type", cudaGraphNodeSetParams(child, &generic));
  show("parameters of an empty node", cudaGraphNodeSetParams(add_empty(graph), &generic));
  generic.reserved2 = 1;
  show("reserved bytes", cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &generic));
  const cudaHostNodeParams no_function = {};
  show("a host node with no function", cudaGraphAddHostNode(&node, graph, nullptr, 0, &no_function));
}

static void flags_and_drawing() {
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t first = add_kernel(graph, {}, append, number, 1), last = add_empty(graph, {first});
  cudaGraphExec_t executable;
  show("unknown flag", try_instantiate(graph, 64));
  show("upload", try_instantiate(graph, cudaGraphInstantiateFlagUpload));
  show("upload with no stream to name", cudaGraphInstantiate(&executable, graph, cudaGraphInstantiateFlagUpload));
  cudaGraphInstantiateParams parameters = {cudaGraphInstantiateFlagUpload | cudaGraphInstantiateFlagUseNodePriority};
  MUST(cudaGraphInstantiateWithParams(&executable, graph, &parameters));
  unsigned long long flags;
  MUST(cudaGraphExecGetFlags(executable, &flags));
  show("flags", flags);

  const std::string path = "/tmp/graph_nodes." + as_text(std::chrono::steady_clock::now().time_since_epoch().count());
  show("draw", cudaGraphDebugDotPrint(graph, path.c_str(), cudaGraphDebugDotFlagsVerbose));
  const std::string text = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
  std::remove(path.c_str());
  const auto has = [&](const char* part) { return text.find(part) != std::string::npos; };
  show("the drawing has", has("digraph dot {"), has("append"), has("EMPTY"), has("->"));
  show("draw into no folder", cudaGraphDebugDotPrint(graph, "/no/such/folder", 0));
  MUST(cudaGraphAddDependencies(graph, &last, &first, nullptr, 1));
  show("a cycle", try_instantiate(graph));
}

int main() {
  number = pinned_zeros<int>(1);
  lists();
  edge_data();
  kernels();
  transfers();
  children();
  flags_and_drawing();
}
