// libs: -lcuda
// Graphs through the driver API, which names contexts and has nodes for word operations.
#include "api_check.h"

static const char kPtx[] = R"(
.version 8.0
.target sm_90
.address_size 64
.entry add(.param .u64 cell, .param .u32 amount) {
  .reg .u64 address;
  .reg .u32 value;
  ld.param.u64 address, [cell];
  ld.param.u32 value, [amount];
  red.add.u32 [address], value;
  ret;
})";

int main() {
  CUcontext context = enter_new_context();
  CUmodule module;
  CUfunction add;
  CUstream stream;
  CUdeviceptr cells;
  MUST(cuModuleLoadData(&module, kPtx));
  MUST(cuModuleGetFunction(&add, module, "add"));
  MUST(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  MUST(cuMemAlloc(&cells, 12));

  CUgraph graph;
  CUgraphNode fill, kernel, words, copy;
  MUST(cuGraphCreate(&graph, 0));
  CUDA_MEMSET_NODE_PARAMS set = {cells, 0, 100, 4, 3, 1};
  MUST(cuGraphAddMemsetNode(&fill, graph, nullptr, 0, &set, context));
  struct {
    CUdeviceptr cell;
    int amount;
  } packed = {cells, 5};
  size_t size = 12;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
  CUDA_KERNEL_NODE_PARAMS launch = {add, 2, 1, 1, 1, 1, 1, 0, nullptr, extra}, read;
  MUST(cuGraphAddKernelNode(&kernel, graph, &fill, 1, &launch));
  MUST(cuGraphKernelNodeGetParams(kernel, &read));
  show("kernel", read.func == add, read.gridDimX, read.ctx == context, read.kern == nullptr);

  CUstreamBatchMemOpParams operations[2] = {};
  operations[0].waitValue = {CU_STREAM_MEM_OP_WAIT_VALUE_32, cells, {110}, CU_STREAM_WAIT_VALUE_GEQ};
  operations[1].writeValue = {CU_STREAM_MEM_OP_WRITE_VALUE_32, cells + 4, {7}};
  CUDA_BATCH_MEM_OP_NODE_PARAMS batch = {context, 2, operations, 0}, kept;
  MUST(cuGraphAddBatchMemOpNode(&words, graph, &kernel, 1, &batch));
  MUST(cuGraphBatchMemOpNodeGetParams(words, &kept));
  show("batch", kept.count, kept.ctx == context, kept.paramArray != operations, kept.paramArray[1].writeValue.value);

  std::vector<int> result(3);
  CUDA_MEMCPY3D down = {};
  down.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  down.srcDevice = cells;
  down.dstMemoryType = CU_MEMORYTYPE_HOST;
  down.dstHost = result.data();
  down.WidthInBytes = 12;
  down.Height = down.Depth = 1;
  MUST(cuGraphAddMemcpyNode(&copy, graph, &words, 1, &down, context));
  MUST(cuGraphMemcpyNodeGetParams(copy, &down));
  show("copy", int(down.srcMemoryType), int(down.dstMemoryType), down.dstHost == result.data(), down.WidthInBytes);

  CUgraphExec executable;
  const auto run = [&] {
    MUST(cuGraphLaunch(executable, stream));
    MUST(cuStreamSynchronize(stream));
    return result;
  };
  MUST(cuGraphInstantiate(&executable, graph, 0));
  show("result", run());
  packed.amount = 50;
  operations[1].writeValue.value = 8;
  set.value = 200;
  MUST(cuGraphExecKernelNodeSetParams(executable, kernel, &launch));
  MUST(cuGraphExecBatchMemOpNodeSetParams(executable, words, &batch));
  MUST(cuGraphExecMemsetNodeSetParams(executable, fill, &set, context));
  show("changed", run());

  CUlibrary library;
  MUST(cuLibraryLoadData(&library, kPtx, nullptr, nullptr, 0, nullptr, nullptr, 0));
  launch.func = nullptr;
  MUST(cuLibraryGetKernel(&launch.kern, library, "add"));
  launch.ctx = context;
  MUST(cuGraphKernelNodeSetParams(kernel, &launch));
  CUgraphExecUpdateResultInfo info;
  MUST(cuGraphExecUpdate(executable, graph, &info));
  show("with a library's kernel", run());

  MUST(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  MUST(cuStreamWriteValue32(stream, cells, 1, 0));
  MUST(cuMemsetD16Async(cells + 4, 2, 4, stream));
  MUST(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, stream, nullptr, extra));
  MUST(cuMemcpyDtoHAsync(result.data(), cells, 12, stream));
  MUST(cuStreamEndCapture(stream, &graph));
  CUgraphNode nodes[4];
  size = 4;
  MUST(cuGraphGetNodes(graph, nodes, &size));
  MUST(cuGraphBatchMemOpNodeGetParams(nodes[0], &kept));
  MUST(cuGraphMemsetNodeGetParams(nodes[1], &set));
  MUST(cuGraphMemcpyNodeGetParams(nodes[3], &down));
  show("captured", kept.count, int(kept.paramArray[0].operation), set.elementSize, set.width, set.height, int(down.srcMemoryType),
       int(down.dstMemoryType));
  MUST(cuGraphInstantiate(&executable, graph, 0));
  show("result", run());

  MUST(cuCtxPopCurrent(nullptr));
  show("a graph needs no context", cuGraphCreate(&graph, 0), cuGraphAddEmptyNode(&fill, graph, nullptr, 0));
  const CUresult launched = cuGraphLaunch(executable, stream);
  show("nor does a launch", launched, cuStreamSynchronize(stream));
}
