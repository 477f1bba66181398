// Which changes an executable graph accepts, and when they take effect.
#include "graph_check.h"

__global__ void append_twice(int* number, int digit) { *number = *number * 100 + digit * 11; }
__global__ void await_flag(volatile int* flag) {
  for (long long start = clock64(); *flag == 0 && clock64() - start < 10'000'000'000;) {}
  flag[1] = *flag;
}
__global__ void raise_flag(volatile int* flag) { *flag = 1; }

static int *number, *device;

static cudaGraph_t copy_graph(void* to, void* from, size_t width, size_t height = 1) {
  cudaGraph_t graph = new_graph();
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(from, 32, 32, height);
  copy.dstPtr = make_cudaPitchedPtr(to, 32, 32, height);
  copy.extent = make_cudaExtent(width, height, 1);
  copy.kind = cudaMemcpyDefault;
  cudaGraphNode_t node;
  MUST(cudaGraphAddMemcpyNode(&node, graph, nullptr, 0, &copy));
  return graph;
}

static cudaGraph_t fill_graph(cudaMemsetParams fill) {
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t node;
  MUST(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
  return graph;
}

static void whole_graphs() {
  const auto join = [](bool swapped, void (*kernel)(int*, int) = append) {
    cudaGraph_t graph = new_graph();
    cudaGraphNode_t a = add_kernel(graph, {}, kernel, number, 1), b = add_empty(graph);
    add_kernel(graph, swapped ? Nodes{b, a} : Nodes{a, b}, append, number, 2);
    return graph;
  };
  cudaGraph_t original = join(false), graph = join(false, append_twice);
  cudaGraphExec_t executable = instantiate(original);
  show("another function", try_update(executable, graph));
  show("runs", run(executable, number));
  show("disable by the new graph's node", cudaGraphNodeSetEnabled(executable, nodes_of(graph)[0], 0));
  show("by the first graph's", cudaGraphNodeSetEnabled(executable, nodes_of(original)[0], 0));
  show("an empty node", cudaGraphNodeSetEnabled(executable, nodes_of(original)[1], 0));
  MUST(cudaGraphNodeSetEnabled(executable, nodes_of(original)[0], 0));
  show("update again", try_update(executable, original));
  unsigned enabled;
  MUST(cudaGraphNodeGetEnabled(executable, nodes_of(original)[0], &enabled));
  show("still disabled", enabled, run(executable, number));
  show("dependencies in another order", try_update(executable, join(true)));
  show("fewer nodes", try_update(executable, new_graph()));

  graph = new_graph();
  add_kernel(graph, {add_empty(graph, {add_kernel(graph, {}, append, number, 1)})}, append, number, 2);
  show("other edges", try_update(executable, graph));
  original = graph;
  executable = instantiate(original);
  graph = new_graph();
  cudaGraphNode_t to[] = {add_kernel(graph, {}, append, number, 4), add_empty(graph)};
  cudaGraphNode_t from[] = {to[1], add_kernel(graph, {}, append, number, 3)};
  MUST(cudaGraphAddDependencies(graph, from, to, nullptr, 2));
  show("a chain that was built backwards", try_update(executable, graph));
  show("runs", run(executable, number));
  cudaLaunchAttributeValue value = {};
  value.priority = -1;
  MUST(cudaGraphKernelNodeSetAttribute(to[0], cudaLaunchAttributePriority, &value));
  show("another priority", try_update(executable, graph));
  show("where it is used", try_update(instantiate(original, cudaGraphInstantiateFlagUseNodePriority), graph));
  value.cooperative = 1;
  MUST(cudaGraphKernelNodeSetAttribute(to[0], cudaLaunchAttributeCooperative, &value));
  show("cooperative", try_update(executable, graph));
  show("a node added later", cudaGraphNodeSetEnabled(executable, add_kernel(original, {}, append, number, 1), 0));
}

static void transfers() {
  int* pinned = pinned_zeros<int>(64);
  int pageable[8];
  cudaGraph_t graph = copy_graph(device, device + 32, 8);
  cudaGraphExec_t executable = instantiate(graph);
  show("a fill for a copy", try_update(executable, fill_graph({device, 0, 1, 4, 2, 1})));
  show("another size", try_update(executable, copy_graph(device + 4, device + 32, 16)));
  show("rows", try_update(executable, copy_graph(device, device + 32, 8, 2)));
  show("pinned memory", try_update(executable, copy_graph(device, pinned, 8)));
  show("pageable memory", try_update(executable, copy_graph(device, pageable, 8)));
  executable = instantiate(graph);
  cudaGraphNode_t node = nodes_of(graph)[0];
  show("set a size", cudaGraphExecMemcpyNodeSetParams1D(executable, node, device, device + 32, 4, cudaMemcpyDefault));
  show("set no size", cudaGraphExecMemcpyNodeSetParams1D(executable, node, device, device + 32, 0, cudaMemcpyDefault));
  show("set pinned memory", cudaGraphExecMemcpyNodeSetParams1D(executable, node, device, pinned, 4, cudaMemcpyDefault));
  executable = instantiate(copy_graph(device, device + 32, 8, 2));
  show("the same rows", try_update(executable, copy_graph(device, device + 32, 8, 2)));
  show("rows elsewhere", try_update(executable, copy_graph(device + 2, device + 32, 8, 2)));
  show("wider rows", try_update(executable, copy_graph(device, device + 32, 12, 2)));

  executable = instantiate(fill_graph({device, 0, 1, 4, 2, 1}));
  show("fill of another size and value", try_update(executable, fill_graph({device, 0, 2, 4, 8, 1})));
  show("other elements", try_update(executable, fill_graph({device, 0, 2, 1, 8, 1})));
  show("rows", try_update(executable, fill_graph({device, 32, 2, 4, 2, 2})));
  graph = fill_graph({device, 32, 1, 4, 2, 2});
  executable = instantiate(graph);
  show("rows with another value", try_update(executable, fill_graph({device + 2, 32, 2, 4, 2, 2})));
  show("more rows", try_update(executable, fill_graph({device, 32, 2, 4, 2, 3})));
  const cudaMemsetParams wider = {device, 32, 2, 4, 3, 2};
  show("set wider rows", cudaGraphExecMemsetNodeSetParams(executable, nodes_of(graph)[0], &wider));
}

static void launches_under_way() {
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t node = add_kernel(graph, {}, append, number, 1);
  cudaGraphExec_t executable = instantiate(graph);
  cudaStream_t held = new_stream(), idle = new_stream();
  run(executable, number);
  *number = 0;
  Gate gate;
  gate.hold(held);
  MUST(cudaGraphLaunch(executable, held));
  int digit = 2;
  void* arguments[] = {&number, &digit};
  cudaGraphNodeParams generic = {cudaGraphNodeTypeKernel};
  generic.kernel.func = (void*)append;
  generic.kernel.gridDim = generic.kernel.blockDim = dim3(1);
  generic.kernel.kernelParams = arguments;
  MUST(cudaGraphExecNodeSetParams(executable, node, &generic));
  MUST(cudaGraphLaunch(executable, idle));
  MUST(cudaGraphExecDestroy(executable));
  linger();
  show("a launch waits for the one before", cudaStreamQuery(idle));
  gate.open();
  MUST(cudaDeviceSynchronize());
  show("each has its own parameters", *number);
}

static void branches_and_events() {
  int* flag = pinned_zeros<int>(2);
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t root = add_empty(graph), record, wait;
  add_kernel(graph, {root}, await_flag, (volatile int*)flag);
  add_kernel(graph, {root}, raise_flag, (volatile int*)flag);
  run(instantiate(graph), number);
  show("branches run at the same time", flag[1]);

  cudaEvent_t awaited = new_event(), start = new_event(), end = new_event(), read;
  cudaStream_t held = new_stream(), stream = new_stream(), follower = new_stream();
  graph = new_graph();
  MUST(cudaGraphAddEventRecordNode(&record, graph, nullptr, 0, start));
  MUST(cudaGraphAddEventWaitNode(&wait, graph, &record, 1, awaited));
  cudaGraphNode_t kernel = add_kernel(graph, {wait}, append, number, 2);
  MUST(cudaGraphAddEventRecordNode(&record, graph, &kernel, 1, new_event()));
  MUST(cudaGraphEventWaitNodeGetEvent(wait, &read));
  show("read back", read == awaited, cudaGraphEventRecordNodeGetEvent(wait, &read));
  cudaGraphExec_t executable = instantiate(graph);
  MUST(cudaGraphExecEventRecordNodeSetEvent(executable, record, end));
  show("with an event never recorded", run(executable, number));
  *number = 0;
  Gate gate;
  gate.hold(held);
  append<<<1, 1, 0, held>>>(number, 1);
  MUST(cudaEventRecord(awaited, held));
  MUST(cudaGraphLaunch(executable, stream));
  MUST(cudaStreamWaitEvent(follower, end));
  append<<<1, 1, 0, follower>>>(number, 3);
  MUST(cudaEventSynchronize(start));
  show("the last event is pending", cudaEventQuery(end));
  gate.open();
  MUST(cudaStreamSynchronize(follower));
  float milliseconds = -1;
  MUST(cudaEventElapsedTime(&milliseconds, start, end));
  show("order and time", *number, milliseconds > 0);
}

int main() {
  number = pinned_zeros<int>(1);
  device = device_zeros<int>(64);
  load_kernels(append, append_twice, await_flag, raise_flag);
  whole_graphs();
  transfers();
  launches_under_way();
  branches_and_events();
}
