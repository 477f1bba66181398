// Graphs as a whole: their lifetime, their topology, and the objects and memory that they own.
#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <fstream>

#include "api/current.h"
#include "api/entry.h"
#include "api/graph_parameters.h"
#include "core/contexts/context.h"
#include "core/graphs/drawing.h"

namespace hostwarp::api {
namespace {

using core::Edge;
using core::Node;
using core::UserObject;

// With no array, the caller asks for the count. Otherwise the count is the array's length, and
// becomes the number of entries that were set. The rest are cleared.
void list(const std::vector<Edge>& edges, CUgraphNode* nodes, CUgraphEdgeData* data,
          size_t* count) {
  require(count && (nodes ? *count > 0 : !data));
  for (size_t i = 0; nodes && i < *count; ++i) {
    constexpr CUgraphEdgeData kPlain = {};
    const Edge edge = i < edges.size() ? edges[i] : Edge{};
    nodes[i] = edge.node ? edge.node->handle() : nullptr;
    if (data) data[i] = edge.data;
    require(data || std::memcmp(&edge.data, &kPlain, sizeof kPlain) == 0, CUDA_ERROR_LOSSY_QUERY);
  }
  *count = nodes ? std::min(*count, edges.size()) : edges.size();
}

void listNodes(CUgraph handle, bool rootsOnly, CUgraphNode* nodes, size_t* count) {
  std::vector<Edge> chosen;
  for (Node* node : graph(handle).nodes())
    if (!rootsOnly || node->dependencies().empty()) chosen.push_back({node});
  list(chosen, nodes, nullptr, count);
}

std::vector<core::NodeLink> readLinks(const CUgraphNode* from, const CUgraphNode* to,
                                      const CUgraphEdgeData* data, size_t count) {
  require(to || count == 0);
  std::vector<core::NodeLink> links;
  for (const Edge& edge : readEdges(from, data, count))
    links.push_back({edge.node, &node(*to++), edge.data});
  return links;
}

void requireReferenceCount(unsigned count) { require(count > 0 && count <= INT_MAX); }

std::shared_ptr<UserObject> userObject(CUuserObject handle, unsigned count) {
  requireReferenceCount(count);
  return UserObject::get(handle, CUDA_ERROR_INVALID_VALUE);
}

}  // namespace

HOSTWARP_API(cuGraphCreate, CUgraph* result, unsigned flags) {
  require(result && flags == 0);
  *result = core::Graph::create()->handle();
}
HOSTWARP_ALIAS(cudaGraphCreate, cuGraphCreate);

HOSTWARP_API(cuGraphDestroy, CUgraph handle) {
  require(!graph(handle).parent());
  require(!graph(handle).isBeingCaptured, CUDA_ERROR_ILLEGAL_STATE);
  core::Graph::withdraw(handle);
}
HOSTWARP_ALIAS(cudaGraphDestroy, cuGraphDestroy);

HOSTWARP_API(cuGraphClone, CUgraph* result, CUgraph original) {
  CUgraph& clone = out(result);
  clone = core::Graph::publish(graph(original).clone());
}
HOSTWARP_ALIAS(cudaGraphClone, cuGraphClone);

HOSTWARP_API(cuGraphNodeFindInClone, CUgraphNode* result, CUgraphNode original, CUgraph clone) {
  out(result) = in(graph(clone).copyOf(node(original))).handle();
}
HOSTWARP_ALIAS(cudaGraphNodeFindInClone, cuGraphNodeFindInClone);

HOSTWARP_API(cuGraphDebugDotPrint, CUgraph handle, const char* path, unsigned flags) {
  require(path != nullptr);
  const std::string text = core::draw(graph(handle), flags);
  if (!(std::ofstream(path) << text << std::flush))
    fail(CUDA_ERROR_OPERATING_SYSTEM, fmt::format("cannot write {}: {}", path, strerror(errno)));
}
HOSTWARP_ALIAS(cudaGraphDebugDotPrint, cuGraphDebugDotPrint);

HOSTWARP_API(cuGraphConditionalHandleCreate, CUgraphConditionalHandle* result, CUgraph handle,
             CUcontext owner, unsigned atLaunch, unsigned flags) {
  require(result && flags <= CU_GRAPH_COND_ASSIGN_DEFAULT);
  *result = graph(handle).addCondition(*contextOrCurrent(owner),
                                       flags ? std::optional(atLaunch) : std::nullopt);
}

HOSTWARP_API(cudaGraphConditionalHandleCreate, cudaGraphConditionalHandle* result,
             cudaGraph_t handle, unsigned atLaunch, unsigned flags) {
  body::cuGraphConditionalHandleCreate(reinterpret_cast<CUgraphConditionalHandle*>(result), handle,
                                       nullptr, atLaunch, flags);
}

// Nodes.

HOSTWARP_API(cuGraphGetNodes, CUgraph handle, CUgraphNode* nodes, size_t* count) {
  listNodes(handle, /*rootsOnly=*/false, nodes, count);
}
HOSTWARP_ALIAS(cudaGraphGetNodes, cuGraphGetNodes);

HOSTWARP_API(cuGraphGetRootNodes, CUgraph handle, CUgraphNode* nodes, size_t* count) {
  listNodes(handle, /*rootsOnly=*/true, nodes, count);
}
HOSTWARP_ALIAS(cudaGraphGetRootNodes, cuGraphGetRootNodes);

HOSTWARP_API(cuGraphNodeGetType, CUgraphNode handle, CUgraphNodeType* type) {
  out(type) = node(handle).type();
}
HOSTWARP_ALIAS(cudaGraphNodeGetType, cuGraphNodeGetType);

HOSTWARP_API(cuGraphDestroyNode, CUgraphNode handle) { node(handle).graph().remove(node(handle)); }
HOSTWARP_ALIAS(cudaGraphDestroyNode, cuGraphDestroyNode);

// Edges. Each function has an older form, in both APIs, that knows only plain ones.

#define HOSTWARP_EDGE_NAMES(name)                    \
  HOSTWARP_ALIAS(cuda##name, cu##name##_v2);         \
  HOSTWARP_OLD_NAME(cuda##name##_v2, cu##name##_v2); \
  HOSTWARP_REGISTER(entry_cu##name, "cu" #name, cuda##name##_cuda12)

HOSTWARP_API(cuGraphAddDependencies, CUgraph handle, const CUgraphNode* from, const CUgraphNode* to,
             const CUgraphEdgeData* data, size_t count) {
  graph(handle).connect(readLinks(from, to, data, count));
}
HOSTWARP_API(cudaGraphAddDependencies_cuda12, CUgraph handle, const CUgraphNode* from,
             const CUgraphNode* to, size_t count) {
  body::cuGraphAddDependencies(handle, from, to, nullptr, count);
}
HOSTWARP_EDGE_NAMES(GraphAddDependencies);

HOSTWARP_API(cuGraphRemoveDependencies, CUgraph handle, const CUgraphNode* from,
             const CUgraphNode* to, const CUgraphEdgeData* data, size_t count) {
  graph(handle).disconnect(readLinks(from, to, data, count));
}
HOSTWARP_API(cudaGraphRemoveDependencies_cuda12, CUgraph handle, const CUgraphNode* from,
             const CUgraphNode* to, size_t count) {
  body::cuGraphRemoveDependencies(handle, from, to, nullptr, count);
}
HOSTWARP_EDGE_NAMES(GraphRemoveDependencies);

HOSTWARP_API(cuGraphGetEdges, CUgraph handle, CUgraphNode* from, CUgraphNode* to,
             CUgraphEdgeData* data, size_t* count) {
  require(!from == !to);
  std::vector<Edge> starts, ends;
  for (Node* node : graph(handle).nodes()) {
    starts.insert(starts.end(), node->dependents().size(), {node});
    ends.insert(ends.end(), node->dependents().begin(), node->dependents().end());
  }
  size_t length = in(count);
  list(starts, from, nullptr, &length);
  list(ends, to, data, count);
}
HOSTWARP_API(cudaGraphGetEdges_cuda12, CUgraph handle, CUgraphNode* from, CUgraphNode* to,
             size_t* count) {
  body::cuGraphGetEdges(handle, from, to, nullptr, count);
}
HOSTWARP_EDGE_NAMES(GraphGetEdges);

HOSTWARP_API(cuGraphNodeGetDependencies, CUgraphNode handle, CUgraphNode* nodes,
             CUgraphEdgeData* data, size_t* count) {
  list(node(handle).dependencies(), nodes, data, count);
}
HOSTWARP_API(cudaGraphNodeGetDependencies_cuda12, CUgraphNode handle, CUgraphNode* nodes,
             size_t* count) {
  body::cuGraphNodeGetDependencies(handle, nodes, nullptr, count);
}
HOSTWARP_EDGE_NAMES(GraphNodeGetDependencies);

HOSTWARP_API(cuGraphNodeGetDependentNodes, CUgraphNode handle, CUgraphNode* nodes,
             CUgraphEdgeData* data, size_t* count) {
  list(node(handle).dependents(), nodes, data, count);
}
HOSTWARP_API(cudaGraphNodeGetDependentNodes_cuda12, CUgraphNode handle, CUgraphNode* nodes,
             size_t* count) {
  body::cuGraphNodeGetDependentNodes(handle, nodes, nullptr, count);
}
HOSTWARP_EDGE_NAMES(GraphNodeGetDependentNodes);

// User objects.

HOSTWARP_API(cuUserObjectCreate, CUuserObject* result, void* data, CUhostFn destructor,
             unsigned count, unsigned flags) {
  require(result && destructor && flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
  requireReferenceCount(count);
  *result = UserObject::create(destructor, data, count);
}
HOSTWARP_ALIAS(cudaUserObjectCreate, cuUserObjectCreate);

HOSTWARP_API(cuUserObjectRetain, CUuserObject handle, unsigned count) {
  userObject(handle, count)->retain(count);
}
HOSTWARP_ALIAS(cudaUserObjectRetain, cuUserObjectRetain);

HOSTWARP_API(cuUserObjectRelease, CUuserObject handle, unsigned count) {
  userObject(handle, count)->release(count);
}
HOSTWARP_ALIAS(cudaUserObjectRelease, cuUserObjectRelease);

HOSTWARP_API(cuGraphRetainUserObject, CUgraph owner, CUuserObject handle, unsigned count,
             unsigned flags) {
  require(flags <= CU_GRAPH_USER_OBJECT_MOVE);
  core::UserReferences& references = graph(owner).userObjects;
  const std::shared_ptr<UserObject> object = userObject(handle, count);
  const UserObject::Hold meanwhile = object->hold();
  if (flags == CU_GRAPH_USER_OBJECT_MOVE) object->release(count);
  references.retain(*object, count);
}
HOSTWARP_ALIAS(cudaGraphRetainUserObject, cuGraphRetainUserObject);

HOSTWARP_API(cuGraphReleaseUserObject, CUgraph owner, CUuserObject handle, unsigned count) {
  graph(owner).userObjects.release(*userObject(handle, count), count);
}
HOSTWARP_ALIAS(cudaGraphReleaseUserObject, cuGraphReleaseUserObject);

// The memory of all graphs on a device.

HOSTWARP_API(cuDeviceGetGraphMemAttribute, CUdevice device, CUgraphMem_attribute which,
             void* value) {
  out(static_cast<uint64_t*>(value)) =
      core::graphMemory().attribute(core::Device::get(device).ordinal(), which);
}
HOSTWARP_ALIAS(cudaDeviceGetGraphMemAttribute, cuDeviceGetGraphMemAttribute);

HOSTWARP_API(cuDeviceSetGraphMemAttribute, CUdevice device, CUgraphMem_attribute which,
             void* value) {
  require(in(static_cast<uint64_t*>(value)) == 0);
  core::graphMemory().resetAttribute(core::Device::get(device).ordinal(), which);
}
HOSTWARP_ALIAS(cudaDeviceSetGraphMemAttribute, cuDeviceSetGraphMemAttribute);

HOSTWARP_API(cuDeviceGraphMemTrim, CUdevice device) {
  core::graphMemory().trim(core::Device::get(device).ordinal());
}
HOSTWARP_ALIAS(cudaDeviceGraphMemTrim, cuDeviceGraphMemTrim);

}  // namespace hostwarp::api
