// Settings that are out of range, or that do not go together.
// libs: -lcuda
#include "kernels.h"

template <class Enum>
Enum minus_one() {
  Enum value;
  std::memset(&value, 0xff, sizeof value);
  return value;
}

CUgraphNode only_node_of(CUgraph graph) {
  CUgraphNode node;
  size_t count = 1;
  MUST(cuGraphGetNodes(graph, &node, &count));
  return node;
}

int main() {
  enter_new_context();
  CUfunction affine = load_function("affine");
  CUdeviceptr data = upload({1, 2, 3});
  show("context's cache", cuCtxSetCacheConfig(minus_one<CUfunc_cache>()));
  show("function's cache", cuFuncSetCacheConfig(affine, minus_one<CUfunc_cache>()));
  CUlinkState link;
  CUjit_option option = minus_one<CUjit_option>();
  void* option_value = nullptr;
  show("link option", cuLinkCreate(1, &option, &option_value, &link));
  MUST(cuLinkCreate(0, nullptr, nullptr, &link));
  char text[] = ".version 8.0\n.target sm_80\n.address_size 64\n";
  show("link input",
       cuLinkAddData(link, minus_one<CUjitInputType>(), text, sizeof text, "", 0, nullptr, nullptr));
  const CUmemLocation device{CU_MEM_LOCATION_TYPE_DEVICE, 0};
  CUmemAllocationProp properties{CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, device};
  size_t granularity;
  show("granularity", cuMemGetAllocationGranularity(&granularity, &properties,
                                                    minus_one<CUmemAllocationGranularity_flags>()));

  CUgraph graph;
  CUgraphNode node;
  MUST(cuGraphCreate(&graph, 0));
  const CUmemAccessDesc grant{device, static_cast<CUmemAccess_flags>(2)};
  CUDA_MEM_ALLOC_NODE_PARAMS allocation{};
  allocation.poolProps.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
  allocation.poolProps.location = device;
  allocation.accessDescs = &grant;
  allocation.accessDescCount = 1;
  allocation.bytesize = 4;
  show("access to a node's memory", cuGraphAddMemAllocNode(&node, graph, nullptr, 0, &allocation));

  unsigned count = 3;
  short factor = 2;
  double offset = 0;
  void* arguments[] = {&count, &data, &factor, &offset};
  CUstream stream;
  MUST(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  CUlaunchAttribute attribute{};
  const CUlaunchConfig config{1, 1, 1, 32, 1, 1, 0, stream, &attribute, 1};
  const auto try_launch = [&](const char* label) {
    const std::vector<int> before = download<int>(data, 3);
    const CUresult status = cuLaunchKernelEx(&config, affine, arguments, nullptr);
    MUST(cuStreamSynchronize(stream));
    show(label, status, "ran", download<int>(data, 3) != before);
  };
  attribute.id = minus_one<CUlaunchAttributeID>();
  try_launch("launch attribute");
  attribute.id = CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT;
  try_launch("no completion event");
  MUST(cuEventCreate(&attribute.value.launchCompletionEvent.event, CU_EVENT_DEFAULT));
  try_launch("timed completion event");
  attribute = {CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT};
  try_launch("no programmatic event");
  MUST(cuEventCreate(&attribute.value.programmaticEvent.event, CU_EVENT_DEFAULT));
  try_launch("timed programmatic event");
  attribute = {CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE};
  attribute.value.deviceUpdatableKernelNode.deviceUpdatable = 1;
  try_launch("device-updatable outside a capture");

  const auto capture = [&](bool is_updatable) {
    attribute.value.deviceUpdatableKernelNode = {is_updatable};
    MUST(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    MUST(cuLaunchKernelEx(&config, affine, arguments, nullptr));
    MUST(cuStreamEndCapture(stream, &graph));
    return graph;
  };
  for (const bool into_updatable : {false, true}) {
    CUgraph to = capture(into_updatable), from = capture(!into_updatable);
    CUgraphExec executable;
    CUgraphExecUpdateResultInfo info{};
    MUST(cuGraphInstantiate(&executable, to, 0));
    show(into_updatable ? "into a device-updatable node" : "from a device-updatable node");
    const CUresult status = cuGraphExecUpdate(executable, from, &info);
    show("  update", status, int(info.result));
    show("  copy attributes", cuGraphKernelNodeCopyAttributes(only_node_of(to), only_node_of(from)));
  }
}
