#include "api/graph_parameters.h"

#include <algorithm>
#include <cstring>

#include "api/current.h"
#include "api/entry.h"
#include "api/launch.h"
#include "api/registration.h"
#include "api/transfers.h"
#include "api/word_operations.h"
#include "core/contexts/context.h"
#include "core/work/event.h"

namespace hostwarp::api {
namespace {

using core::NodeContents;
namespace actions = core::actions;

// Later versions of these structs, and the runtime's, start with the same fields.
template <class Prefix, class Struct>
Prefix prefixOf(const Struct& whole) {
  static_assert(sizeof(Prefix) <= sizeof(Struct));
  Prefix prefix;
  std::memcpy(&prefix, &whole, sizeof prefix);
  return prefix;
}

CUDA_MEMCPY3D describe(const core::Copy& copy, CUmemorytype to, CUmemorytype from) {
  const auto rows = [](const core::BoxLayout& box) {
    return box.rowPitch ? box.slicePitch / box.rowPitch : 0;
  };
  return {.srcMemoryType = from,
          .srcHost = pointerTo(copy.from.address),
          .srcDevice = copy.from.address,
          .srcPitch = copy.from.rowPitch,
          .srcHeight = rows(copy.from),
          .dstMemoryType = to,
          .dstHost = pointerTo(copy.to.address),
          .dstDevice = copy.to.address,
          .dstPitch = copy.to.rowPitch,
          .dstHeight = rows(copy.to),
          .WidthInBytes = copy.extent.rowBytes,
          .Height = copy.extent.rows,
          .Depth = copy.extent.slices};
}

CUmemorytype typeIf(bool isDevice) { return isDevice ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST; }

template <class Transfer>
Transfer nonEmpty(std::optional<Transfer> transfer) {
  if (!transfer) fail(CUDA_ERROR_INVALID_VALUE);
  return *std::move(transfer);
}

}  // namespace

core::Graph& graph(CUgraph handle) { return *core::Graph::get(handle, CUDA_ERROR_INVALID_VALUE); }
core::Node& node(CUgraphNode handle) { return *core::Node::get(handle, CUDA_ERROR_INVALID_VALUE); }

std::vector<core::Edge> readEdges(const CUgraphNode* nodes, const CUgraphEdgeData* data,
                                  size_t count) {
  require(nodes || count == 0);
  std::vector<core::Edge> edges;
  edges.reserve(count);
  for (size_t i = 0; i < count; ++i)
    edges.push_back({&node(nodes[i]), data ? data[i] : CUgraphEdgeData{}});
  return edges;
}

// Kernels.

NodeContents contentsOf(const CUDA_KERNEL_NODE_PARAMS& k) {
  const void* name = k.func ? static_cast<const void*>(k.func) : k.kern;
  core::Context& owner = k.ctx ? *contextOrCurrent(k.ctx) : function(name)->module().context();
  const core::LaunchShape shape{.grid = {k.gridDimX, k.gridDimY, k.gridDimZ},
                                .block = {k.blockDimX, k.blockDimY, k.blockDimZ},
                                .dynamicSharedBytes = k.sharedMemBytes};
  return {actions::RunKernel{makeLaunch(name, shape, k.kernelParams, k.extra, owner)}};
}

NodeContents contentsOf(const CUDA_KERNEL_NODE_PARAMS_v1& kernel) {
  CUDA_KERNEL_NODE_PARAMS newer = {};
  std::memcpy(&newer, &kernel, sizeof kernel);
  return contentsOf(newer);
}

void readBack(core::Node& node, CUDA_KERNEL_NODE_PARAMS& kernel) {
  if (const auto* library = std::get_if<actions::CallLibrary>(&node.action())) {
    // NVIDIA's runtime does not know a library's kernels either.
    require(!isRuntimeCall(), cudaErrorInvalidDeviceFunction);
    fail(CUDA_ERROR_NOT_SUPPORTED, std::string("the node of ") + library->call.name +
                                       " has no kernel whose parameters could be read");
  }
  auto& [function, shape, arguments, mayStartEarly] = node.as<actions::RunKernel>().launch;
  std::vector<void*>& pointers = node.lent.arguments;
  pointers.clear();
  for (const image::Parameter& parameter : function->description().parameters)
    pointers.push_back(const_cast<std::byte*>(arguments.data()) + parameter.offset);
  const auto [grid, block] = std::pair(shape.grid, shape.block);
  kernel = {function->handle(), grid.x, grid.y, grid.z, block.x, block.y, block.z};
  kernel.sharedMemBytes = shape.dynamicSharedBytes;
  kernel.kernelParams = pointers.data();
  kernel.kern = function->kernel;
  kernel.ctx = function->module().context().handle();
}

void readBack(core::Node& node, CUDA_KERNEL_NODE_PARAMS_v1& kernel) {
  CUDA_KERNEL_NODE_PARAMS newer;
  readBack(node, newer);
  kernel = prefixOf<CUDA_KERNEL_NODE_PARAMS_v1>(newer);
  // The runtime names a kernel by its host stub.
  const std::shared_ptr<core::LibraryKernel> known = core::LibraryKernel::find(newer.kern);
  if (isRuntimeCall() && known && known->hostStub)
    kernel.func = static_cast<CUfunction>(const_cast<void*>(known->hostStub.load()));
}

// Copies.

NodeContents contentsOf(const CUDA_MEMCPY3D& copy) {
  return {actions::CopyAction{nonEmpty(makeCopy(copy)), copy}};
}

NodeContents contentsOf(const cudaMemcpy3DParms& copy) { return contentsOf(toDriver(copy)); }

NodeContents contentsOf(std::optional<core::Copy> linearCopy, cudaMemcpyKind kind) {
  const core::Copy copy = nonEmpty(std::move(linearCopy));
  if (kind == cudaMemcpyDefault)
    return {
        actions::CopyAction{copy, describe(copy, CU_MEMORYTYPE_UNIFIED, CU_MEMORYTYPE_UNIFIED)}};
  return {actions::CopyAction{
      copy, describe(copy, typeIf(writesDevice(kind)), typeIf(readsDevice(kind)))}};
}

void readBack(core::Node& node, CUDA_MEMCPY3D& description) {
  const auto& [copy, given] = node.as<actions::CopyAction>();
  description =
      given.value_or(describe(copy, typeIf(!copy.to.isOnHost()), typeIf(!copy.from.isOnHost())));
}

void readBack(core::Node& node, cudaMemcpy3DParms& copy) {
  CUDA_MEMCPY3D description;
  readBack(node, description);
  copy = toRuntime(description);
}

// The rest.

NodeContents contentsOf(const CUDA_MEMSET_NODE_PARAMS& fill) {
  const unsigned bytes = fill.elementSize;
  require((bytes == 1 || bytes == 2 || bytes == 4) && fill.width <= SIZE_MAX / bytes);
  return {nonEmpty(
      makeFill({fill.dst, fill.pitch}, {fill.width * bytes, fill.height}, fill.value, bytes))};
}

void readBack(core::Node& node, CUDA_MEMSET_NODE_PARAMS& fill) {
  const auto& [to, extent, value, bytes] = node.as<core::Fill>();
  fill = {to.address, to.rowPitch, value, bytes, extent.rowBytes / bytes, extent.rows};
}

NodeContents contentsOf(const CUDA_HOST_NODE_PARAMS& call) {
  require(call.fn != nullptr);
  return {core::HostCall{.function = call.fn, .data = call.userData}};
}

void readBack(core::Node& node, CUDA_HOST_NODE_PARAMS& call) {
  const auto& kept = node.as<core::HostCall>();
  call = {kept.function, kept.data};
}

NodeContents contentsOf(const CUDA_BATCH_MEM_OP_NODE_PARAMS& batch) {
  return {readBatch(batch.paramArray, batch.count, batch.flags)};
}

void readBack(core::Node& node, CUDA_BATCH_MEM_OP_NODE_PARAMS& batch) {
  auto& items = node.lent.wordOperations = describeBatch(node.as<core::WordOperations>());
  batch = {context().handle(), static_cast<unsigned>(items.size()), items.data()};
}

NodeContents contentsOf(const CUDA_CHILD_GRAPH_NODE_PARAMS& child) {
  if (child.ownership == CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE)
    return {actions::RunChild{}, {core::Graph::get(child.graph, CUDA_ERROR_INVALID_VALUE)}};
  require(child.ownership == CU_GRAPH_CHILD_GRAPH_OWNERSHIP_CLONE);
  return {actions::RunChild{}, {graph(child.graph).clone()}};
}

NodeContents contentsOf(const CUDA_EVENT_RECORD_NODE_PARAMS& record) {
  return {actions::RecordEvent{core::Event::get(record.event, CUDA_ERROR_INVALID_VALUE)}};
}

NodeContents contentsOf(const CUDA_EVENT_WAIT_NODE_PARAMS& wait) {
  return {actions::WaitForEvent{core::Event::get(wait.event, CUDA_ERROR_INVALID_VALUE)}};
}

NodeContents contentsOf(const CUgraphNodeParams& any) {
  require(std::ranges::count(any.reserved0, 0) == std::ssize(any.reserved0) && any.reserved2 == 0);
  switch (any.type) {
    case CU_GRAPH_NODE_TYPE_KERNEL:
      return isRuntimeCall() ? contentsOf(prefixOf<CUDA_KERNEL_NODE_PARAMS_v1>(any.kernel))
                             : contentsOf(prefixOf<CUDA_KERNEL_NODE_PARAMS>(any.kernel));
    case CU_GRAPH_NODE_TYPE_MEMCPY:
      return isRuntimeCall()
                 ? contentsOf(reinterpret_cast<const cudaGraphNodeParams&>(any).memcpy.copyParams)
                 : contentsOf(any.memcpy.copyParams);
    case CU_GRAPH_NODE_TYPE_MEMSET:
      return contentsOf(prefixOf<CUDA_MEMSET_NODE_PARAMS>(any.memset));
    case CU_GRAPH_NODE_TYPE_HOST:
      return contentsOf(prefixOf<CUDA_HOST_NODE_PARAMS>(any.host));
    case CU_GRAPH_NODE_TYPE_GRAPH:
      return contentsOf(any.graph);
    case CU_GRAPH_NODE_TYPE_EMPTY:
      return {actions::Nothing{}};
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT:
      return contentsOf(any.eventWait);
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
      return contentsOf(any.eventRecord);
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP:
      return contentsOf(prefixOf<CUDA_BATCH_MEM_OP_NODE_PARAMS>(any.memOp));
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL:
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT:
      fail(CUDA_ERROR_NOT_SUPPORTED, "external semaphores are not supported");
    default:
      fail(CUDA_ERROR_INVALID_VALUE);
  }
}

}  // namespace hostwarp::api
