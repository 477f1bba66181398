// Adding each type of node, and reading and changing its parameters.
#include <bit>

#include "api/current.h"
#include "api/entry.h"
#include "api/graph_parameters.h"
#include "api/symbols.h"
#include "core/contexts/context.h"
#include "core/executables/executable.h"
#include "core/work/device_node.h"

namespace hostwarp::api {
namespace {

using core::NodeContents;
namespace actions = core::actions;

// The arguments that all functions which add a node start with.
struct NodePlacement {
  NodePlacement(CUgraphNode* result, CUgraph handle, const CUgraphNode* after, size_t count,
                const CUgraphEdgeData* data = nullptr)
      : result(out(result)), owner(graph(handle)), dependencies(readEdges(after, data, count)) {}

  void add(NodeContents contents) {
    result = owner.add(std::move(contents), dependencies).handle();
  }
  void addFree(CUdeviceptr address) { result = owner.addFree(address, dependencies).handle(); }

  template <class Parameters>
  void addAllocation(Parameters& allocation) {
    const CUmemPoolProps& pool = allocation.poolProps;
    require(pool.allocType == CU_MEM_ALLOCATION_TYPE_PINNED &&
            pool.handleTypes == CU_MEM_HANDLE_TYPE_NONE);
    require(allocation.accessDescs || allocation.accessDescCount == 0);
    core::GraphStorage::Placement placement{deviceAt(pool.location)};
    const std::span grants(allocation.accessDescs, allocation.accessDescCount);
    for (const CUmemAccessDesc& grant : grants)
      placement.access[deviceAt(grant.location)] = core::accessOf(grant.flags);
    placement.access[placement.device] = core::AccessRights::ReadWrite;

    core::Node& added = owner.addAllocation(placement, allocation.bytesize, dependencies);
    added.lent.grants.assign(grants.begin(), grants.end());
    allocation.dptr = added.as<actions::Allocate>().storage->range().begin;
    result = added.handle();
  }

  void addBranch(CUDA_CONDITIONAL_NODE_PARAMS& branch) {
    core::Node& added = owner.addBranch(branch.handle, branch.type, branch.size, dependencies);
    for (const auto& body : added.bodies()) added.lent.bodies.push_back(body->handle());
    branch.phGraph_out = added.lent.bodies.data();
    result = added.handle();
  }

  static int deviceAt(const CUmemLocation& location) {
    require(location.type == CU_MEM_LOCATION_TYPE_DEVICE);
    return core::Device::get(location.id, CUDA_ERROR_INVALID_VALUE).ordinal();
  }

  CUgraphNode& result;
  core::Graph& owner;
  const std::vector<core::Edge> dependencies;
};

void change(CUgraphExec executable, CUgraphNode handle, NodeContents contents) {
  core::Executable::get(executable, CUDA_ERROR_INVALID_VALUE)
      ->setParameters(node(handle), std::move(contents));
}

core::KernelAttributes& attributesOf(core::Node& node) {
  return std::holds_alternative<actions::CallLibrary>(node.action())
             ? node.as<actions::CallLibrary>().attributes
             : node.as<actions::RunKernel>().attributes;
}

std::shared_ptr<core::DeviceNode> deviceNodeOf(const core::Node& node) {
  const auto* kernel = std::get_if<actions::RunKernel>(&node.action());
  return kernel ? kernel->deviceNode : nullptr;
}

void setAttributes(core::Node& node, core::KernelAttributes attributes) {
  if (std::holds_alternative<actions::RunKernel>(node.action()))
    attributes.applyTo(node.as<actions::RunKernel>().launch);
  attributesOf(node) = std::move(attributes);
}

}  // namespace

// The functions that add such a node, change it in its graph, and change it in an executable. They
// all end in the same parameters, from which `contents` is made.
#define HOSTWARP_ADDER(name, contents, ...)                                                       \
  HOSTWARP_API(name, CUgraphNode* result, CUgraph handle, const CUgraphNode* after, size_t count, \
               __VA_ARGS__) {                                                                     \
    NodePlacement(result, handle, after, count).add(contents);                                    \
  }
#define HOSTWARP_SETTER(name, contents, ...) \
  HOSTWARP_API(name, CUgraphNode handle, __VA_ARGS__) { node(handle).setParameters(contents); }
#define HOSTWARP_EXECUTABLE_SETTER(name, contents, ...)                         \
  HOSTWARP_API(name, CUgraphExec executable, CUgraphNode handle, __VA_ARGS__) { \
    change(executable, handle, contents);                                       \
  }
#define HOSTWARP_NODE(add, set, setInExecutable, contents, ...) \
  HOSTWARP_ADDER(add, contents, __VA_ARGS__)                    \
  HOSTWARP_SETTER(set, contents, __VA_ARGS__)                   \
  HOSTWARP_EXECUTABLE_SETTER(setInExecutable, contents, __VA_ARGS__)
#define HOSTWARP_GETTER(name, Parameters)                                             \
  HOSTWARP_API(name, CUgraphNode handle, std::add_pointer_t<Parameters> parameters) { \
    readBack(node(handle), out(parameters));                                          \
  }

// Any type.

HOSTWARP_API(cuGraphAddNode, CUgraphNode* result, CUgraph handle, const CUgraphNode* after,
             const CUgraphEdgeData* data, size_t count, CUgraphNodeParams* parameters) {
  NodePlacement place(result, handle, after, count, data);
  switch (in(parameters).type) {
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC:
      return place.addAllocation(parameters->alloc);
    case CU_GRAPH_NODE_TYPE_MEM_FREE:
      return place.addFree(parameters->free.dptr);
    case CU_GRAPH_NODE_TYPE_CONDITIONAL:
      return place.addBranch(parameters->conditional);
    default:
      return place.add(contentsOf(*parameters));
  }
}
HOSTWARP_ALIAS(cudaGraphAddNode, cuGraphAddNode);
HOSTWARP_OLD_NAME(cudaGraphAddNode_v2, cuGraphAddNode);

HOSTWARP_API(cudaGraphAddNode_cuda12, CUgraphNode* result, CUgraph handle, const CUgraphNode* after,
             size_t count, CUgraphNodeParams* parameters) {
  body::cuGraphAddNode(result, handle, after, nullptr, count, parameters);
}
HOSTWARP_OLD_NAME(cuGraphAddNode, cudaGraphAddNode_cuda12);

HOSTWARP_SETTER(cuGraphNodeSetParams, contentsOf(in(any)), CUgraphNodeParams* any)
HOSTWARP_ALIAS(cudaGraphNodeSetParams, cuGraphNodeSetParams);
HOSTWARP_EXECUTABLE_SETTER(cuGraphExecNodeSetParams, contentsOf(in(any)), CUgraphNodeParams* any)
HOSTWARP_ALIAS(cudaGraphExecNodeSetParams, cuGraphExecNodeSetParams);

HOSTWARP_API(cuGraphAddEmptyNode, CUgraphNode* result, CUgraph handle, const CUgraphNode* after,
             size_t count) {
  NodePlacement(result, handle, after, count).add({actions::Nothing{}});
}
HOSTWARP_ALIAS(cudaGraphAddEmptyNode, cuGraphAddEmptyNode);

// Kernels. The runtime's parameters are laid out as the driver's first version is.

HOSTWARP_NODE(cuGraphAddKernelNode, cuGraphKernelNodeSetParams, cuGraphExecKernelNodeSetParams,
              contentsOf(in(kernel)), const CUDA_KERNEL_NODE_PARAMS* kernel)
HOSTWARP_GETTER(cuGraphKernelNodeGetParams, CUDA_KERNEL_NODE_PARAMS)

#undef cuGraphAddKernelNode
#undef cuGraphKernelNodeSetParams
#undef cuGraphExecKernelNodeSetParams
#undef cuGraphKernelNodeGetParams
HOSTWARP_NODE(cuGraphAddKernelNode, cuGraphKernelNodeSetParams, cuGraphExecKernelNodeSetParams,
              contentsOf(in(kernel)), const CUDA_KERNEL_NODE_PARAMS_v1* kernel)
HOSTWARP_GETTER(cuGraphKernelNodeGetParams, CUDA_KERNEL_NODE_PARAMS_v1)
HOSTWARP_ALIAS(cudaGraphAddKernelNode, cuGraphAddKernelNode);
HOSTWARP_ALIAS(cudaGraphKernelNodeSetParams, cuGraphKernelNodeSetParams);
HOSTWARP_ALIAS(cudaGraphExecKernelNodeSetParams, cuGraphExecKernelNodeSetParams);
HOSTWARP_ALIAS(cudaGraphKernelNodeGetParams, cuGraphKernelNodeGetParams);

HOSTWARP_API(cuGraphKernelNodeGetAttribute, CUgraphNode handle, CUkernelNodeAttrID which,
             CUkernelNodeAttrValue* value) {
  const core::KernelAttributes& attributes = attributesOf(node(handle));
  if (which != CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE) {
    out(value) = attributes.get(which);
  } else if (const auto deviceNode = deviceNodeOf(node(handle))) {
    out(value).deviceUpdatableKernelNode = {1, deviceNode->handle()};
  } else {
    out(value).deviceUpdatableKernelNode = {};
  }
}
HOSTWARP_ALIAS(cudaGraphKernelNodeGetAttribute, cuGraphKernelNodeGetAttribute);

HOSTWARP_API(cuGraphKernelNodeSetAttribute, CUgraphNode handle, CUkernelNodeAttrID which,
             const CUkernelNodeAttrValue* value) {
  if (which != CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE) {
    core::KernelAttributes attributes = attributesOf(node(handle));
    attributes.set(which, in(value));
    return setAttributes(node(handle), std::move(attributes));
  }
  auto& kernel = node(handle).as<actions::RunKernel>();
  // A node cannot stop being device-updatable.
  const bool isUpdatable = in(value).deviceUpdatableKernelNode.deviceUpdatable;
  require(isUpdatable || !kernel.deviceNode);
  if (isUpdatable && !kernel.deviceNode) kernel.deviceNode = core::DeviceNode::create();
}
HOSTWARP_ALIAS(cudaGraphKernelNodeSetAttribute, cuGraphKernelNodeSetAttribute);

HOSTWARP_API(cuGraphKernelNodeCopyAttributes, CUgraphNode to, CUgraphNode from) {
  attributesOf(node(to));  // Fails unless it is a kernel node.
  const core::KernelAttributes& attributes = attributesOf(node(from));
  require(!deviceNodeOf(node(to)) && !deviceNodeOf(node(from)), CUDA_ERROR_NOT_SUPPORTED);
  setAttributes(node(to), attributes);
}
HOSTWARP_ALIAS(cudaGraphKernelNodeCopyAttributes, cuGraphKernelNodeCopyAttributes);

// Copies and fills. They run in the context that the graph is launched in.

HOSTWARP_ADDER(cuGraphAddMemcpyNode, contentsOf(in(copy)), const CUDA_MEMCPY3D* copy, CUcontext)
HOSTWARP_SETTER(cuGraphMemcpyNodeSetParams, contentsOf(in(copy)), const CUDA_MEMCPY3D* copy)
HOSTWARP_EXECUTABLE_SETTER(cuGraphExecMemcpyNodeSetParams, contentsOf(in(copy)),
                           const CUDA_MEMCPY3D* copy, CUcontext)
HOSTWARP_GETTER(cuGraphMemcpyNodeGetParams, CUDA_MEMCPY3D)

HOSTWARP_NODE(cudaGraphAddMemcpyNode, cudaGraphMemcpyNodeSetParams,
              cudaGraphExecMemcpyNodeSetParams, contentsOf(in(copy)), const cudaMemcpy3DParms* copy)
HOSTWARP_GETTER(cudaGraphMemcpyNodeGetParams, cudaMemcpy3DParms)

HOSTWARP_NODE(cudaGraphAddMemcpyNode1D, cudaGraphMemcpyNodeSetParams1D,
              cudaGraphExecMemcpyNodeSetParams1D,
              contentsOf(makeCopy({addressOf(to)}, {addressOf(from)}, {size}, kind), kind),
              void* to, const void* from, size_t size, cudaMemcpyKind kind)

HOSTWARP_NODE(cudaGraphAddMemcpyNodeToSymbol, cudaGraphMemcpyNodeSetParamsToSymbol,
              cudaGraphExecMemcpyNodeSetParamsToSymbol,
              contentsOf(copyToSymbol(symbol, from, size, offset, kind), kind), const void* symbol,
              const void* from, size_t size, size_t offset, cudaMemcpyKind kind)

HOSTWARP_NODE(cudaGraphAddMemcpyNodeFromSymbol, cudaGraphMemcpyNodeSetParamsFromSymbol,
              cudaGraphExecMemcpyNodeSetParamsFromSymbol,
              contentsOf(copyFromSymbol(to, symbol, size, offset, kind), kind), void* to,
              const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind)

HOSTWARP_ADDER(cuGraphAddMemsetNode, contentsOf(in(fill)), const CUDA_MEMSET_NODE_PARAMS* fill,
               CUcontext)
HOSTWARP_SETTER(cuGraphMemsetNodeSetParams, contentsOf(in(fill)),
                const CUDA_MEMSET_NODE_PARAMS* fill)
HOSTWARP_EXECUTABLE_SETTER(cuGraphExecMemsetNodeSetParams, contentsOf(in(fill)),
                           const CUDA_MEMSET_NODE_PARAMS* fill, CUcontext)
HOSTWARP_GETTER(cuGraphMemsetNodeGetParams, CUDA_MEMSET_NODE_PARAMS)

HOSTWARP_NODE(cudaGraphAddMemsetNode, cudaGraphMemsetNodeSetParams,
              cudaGraphExecMemsetNodeSetParams,
              contentsOf(std::bit_cast<CUDA_MEMSET_NODE_PARAMS>(in(fill))),
              const cudaMemsetParams* fill)
HOSTWARP_ALIAS(cudaGraphMemsetNodeGetParams, cuGraphMemsetNodeGetParams);

// Host calls and word operations.

HOSTWARP_NODE(cuGraphAddHostNode, cuGraphHostNodeSetParams, cuGraphExecHostNodeSetParams,
              contentsOf(in(call)), const CUDA_HOST_NODE_PARAMS* call)
HOSTWARP_GETTER(cuGraphHostNodeGetParams, CUDA_HOST_NODE_PARAMS)
HOSTWARP_ALIAS(cudaGraphAddHostNode, cuGraphAddHostNode);
HOSTWARP_ALIAS(cudaGraphHostNodeSetParams, cuGraphHostNodeSetParams);
HOSTWARP_ALIAS(cudaGraphExecHostNodeSetParams, cuGraphExecHostNodeSetParams);
HOSTWARP_ALIAS(cudaGraphHostNodeGetParams, cuGraphHostNodeGetParams);

HOSTWARP_NODE(cuGraphAddBatchMemOpNode, cuGraphBatchMemOpNodeSetParams,
              cuGraphExecBatchMemOpNodeSetParams, contentsOf(in(batch)),
              const CUDA_BATCH_MEM_OP_NODE_PARAMS* batch)
HOSTWARP_GETTER(cuGraphBatchMemOpNodeGetParams, CUDA_BATCH_MEM_OP_NODE_PARAMS)

// Events.

HOSTWARP_NODE(cuGraphAddEventRecordNode, cuGraphEventRecordNodeSetEvent,
              cuGraphExecEventRecordNodeSetEvent, contentsOf(CUDA_EVENT_RECORD_NODE_PARAMS{event}),
              CUevent event)
HOSTWARP_API(cuGraphEventRecordNodeGetEvent, CUgraphNode handle, CUevent* event) {
  out(event) = node(handle).as<actions::RecordEvent>().event->handle();
}
HOSTWARP_ALIAS(cudaGraphAddEventRecordNode, cuGraphAddEventRecordNode);
HOSTWARP_ALIAS(cudaGraphEventRecordNodeSetEvent, cuGraphEventRecordNodeSetEvent);
HOSTWARP_ALIAS(cudaGraphExecEventRecordNodeSetEvent, cuGraphExecEventRecordNodeSetEvent);
HOSTWARP_ALIAS(cudaGraphEventRecordNodeGetEvent, cuGraphEventRecordNodeGetEvent);

HOSTWARP_NODE(cuGraphAddEventWaitNode, cuGraphEventWaitNodeSetEvent,
              cuGraphExecEventWaitNodeSetEvent, contentsOf(CUDA_EVENT_WAIT_NODE_PARAMS{event}),
              CUevent event)
HOSTWARP_API(cuGraphEventWaitNodeGetEvent, CUgraphNode handle, CUevent* event) {
  out(event) = node(handle).as<actions::WaitForEvent>().event->handle();
}
HOSTWARP_ALIAS(cudaGraphAddEventWaitNode, cuGraphAddEventWaitNode);
HOSTWARP_ALIAS(cudaGraphEventWaitNodeSetEvent, cuGraphEventWaitNodeSetEvent);
HOSTWARP_ALIAS(cudaGraphExecEventWaitNodeSetEvent, cuGraphExecEventWaitNodeSetEvent);
HOSTWARP_ALIAS(cudaGraphEventWaitNodeGetEvent, cuGraphEventWaitNodeGetEvent);

// Child graphs.

HOSTWARP_ADDER(cuGraphAddChildGraphNode, contentsOf(CUDA_CHILD_GRAPH_NODE_PARAMS{child}),
               CUgraph child)
HOSTWARP_EXECUTABLE_SETTER(cuGraphExecChildGraphNodeSetParams,
                           contentsOf(CUDA_CHILD_GRAPH_NODE_PARAMS{child}), CUgraph child)
HOSTWARP_API(cuGraphChildGraphNodeGetGraph, CUgraphNode handle, CUgraph* child) {
  require(node(handle).type() == CU_GRAPH_NODE_TYPE_GRAPH);
  out(child) = node(handle).bodies()[0]->handle();
}
HOSTWARP_ALIAS(cudaGraphAddChildGraphNode, cuGraphAddChildGraphNode);
HOSTWARP_ALIAS(cudaGraphExecChildGraphNodeSetParams, cuGraphExecChildGraphNodeSetParams);
HOSTWARP_ALIAS(cudaGraphChildGraphNodeGetGraph, cuGraphChildGraphNodeGetGraph);

// Memory.

HOSTWARP_API(cuGraphAddMemAllocNode, CUgraphNode* result, CUgraph handle, const CUgraphNode* after,
             size_t count, CUDA_MEM_ALLOC_NODE_PARAMS* allocation) {
  NodePlacement(result, handle, after, count).addAllocation(out(allocation));
}
HOSTWARP_ALIAS(cudaGraphAddMemAllocNode, cuGraphAddMemAllocNode);

HOSTWARP_API(cuGraphMemAllocNodeGetParams, CUgraphNode handle,
             CUDA_MEM_ALLOC_NODE_PARAMS* allocation) {
  const auto& [storage, bytes] = node(handle).as<actions::Allocate>();
  const std::vector<CUmemAccessDesc>& grants = node(handle).lent.grants;
  const CUmemPoolProps pool{.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                            .location = {CU_MEM_LOCATION_TYPE_DEVICE, storage->placement().device}};
  out(allocation) = {pool, grants.data(), grants.size(), bytes, storage->range().begin};
}
HOSTWARP_ALIAS(cudaGraphMemAllocNodeGetParams, cuGraphMemAllocNodeGetParams);

HOSTWARP_API(cuGraphAddMemFreeNode, CUgraphNode* result, CUgraph handle, const CUgraphNode* after,
             size_t count, CUdeviceptr address) {
  NodePlacement(result, handle, after, count).addFree(address);
}
HOSTWARP_ALIAS(cudaGraphAddMemFreeNode, cuGraphAddMemFreeNode);

HOSTWARP_API(cuGraphMemFreeNodeGetParams, CUgraphNode handle, CUdeviceptr* address) {
  out(address) = node(handle).as<actions::Free>().storage->range().begin;
}
HOSTWARP_ALIAS(cudaGraphMemFreeNodeGetParams, cuGraphMemFreeNodeGetParams);

}  // namespace hostwarp::api
