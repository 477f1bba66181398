// Instantiating graphs, and launching and updating the results.
#include "api/current.h"
#include "api/entry.h"
#include "api/graph_parameters.h"
#include "api/launch.h"
#include "core/contexts/context.h"
#include "core/executables/executable.h"
#include "core/streams/capture.h"
#include "core/streams/stream.h"

namespace hostwarp::api {
namespace {

using core::Executable;

constexpr uint64_t kReportedFlags =
    CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH | CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH;
constexpr uint64_t kKnownFlags = kReportedFlags | CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD |
                                 CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY;

std::shared_ptr<Executable> executable(CUgraphExec handle) {
  return Executable::get(handle, CUDA_ERROR_INVALID_VALUE);
}

}  // namespace

HOSTWARP_API(cuGraphInstantiateWithParams, CUgraphExec* result, CUgraph handle,
             CUDA_GRAPH_INSTANTIATE_PARAMS* parameters) {
  auto& [flags, uploadStream, failedNode, outcome] = out(parameters);
  failedNode = nullptr;
  outcome = CUDA_GRAPH_INSTANTIATE_ERROR;
  require(result && (flags & ~kKnownFlags) == 0);
  core::captures().requireUnsafeCallAllowed();
  try {
    const auto made = std::make_shared<Executable>(graph(handle), flags);
    if (flags & CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD) made->upload(*stream(uploadStream));
    *result = Executable::publish(made);
    outcome = CUDA_GRAPH_INSTANTIATE_SUCCESS;
  } catch (const core::InstantiationError& error) {
    failedNode = error.node;
    outcome = error.result;
    throw;
  }
}
HOSTWARP_ALIAS(cudaGraphInstantiateWithParams, cuGraphInstantiateWithParams);

HOSTWARP_API(cuGraphInstantiateWithFlags, CUgraphExec* result, CUgraph handle,
             unsigned long long flags) {
  require(!(flags & CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD));
  CUDA_GRAPH_INSTANTIATE_PARAMS parameters{flags};
  body::cuGraphInstantiateWithParams(result, handle, &parameters);
}
HOSTWARP_ALIAS(cudaGraphInstantiate, cuGraphInstantiateWithFlags);
HOSTWARP_ALIAS(cudaGraphInstantiateWithFlags, cuGraphInstantiateWithFlags);

HOSTWARP_API(cuGraphInstantiate_v2, CUgraphExec* result, CUgraph handle, CUgraphNode* failedNode,
             char* log, size_t logBytes) {
  if (log && logBytes > 0) *log = '\0';
  try {
    body::cuGraphInstantiateWithFlags(result, handle, 0);
  } catch (const core::InstantiationError& error) {
    setIfGiven(failedNode, error.node);
    throw;
  }
}
HOSTWARP_OLD_NAME(cuGraphInstantiate, cuGraphInstantiate_v2);

HOSTWARP_API(cuGraphExecDestroy, CUgraphExec handle) {
  require(Executable::withdraw(handle) != nullptr);
}
HOSTWARP_ALIAS(cudaGraphExecDestroy, cuGraphExecDestroy);

HOSTWARP_API(cuGraphExecGetFlags, CUgraphExec handle, cuuint64_t* flags) {
  out(flags) = executable(handle)->flags() & kReportedFlags;
}
HOSTWARP_ALIAS(cudaGraphExecGetFlags, cuGraphExecGetFlags);

HOSTWARP_API(cuGraphUpload, CUgraphExec handle, CUstream into) {
  executable(handle)->upload(*stream(into));
}
HOSTWARP_ALIAS(cudaGraphUpload, cuGraphUpload);

HOSTWARP_API(cuGraphLaunch, CUgraphExec handle, CUstream into) {
  const std::shared_ptr<core::Stream> ordered = stream(into);
  waitIfLaunchesBlock(executable(handle)->launch(*ordered), ordered->context());
}
HOSTWARP_ALIAS(cudaGraphLaunch, cuGraphLaunch);

HOSTWARP_API(cuGraphNodeGetEnabled, CUgraphExec handle, CUgraphNode original, unsigned* enabled) {
  out(enabled) = executable(handle)->isEnabled(node(original));
}
HOSTWARP_ALIAS(cudaGraphNodeGetEnabled, cuGraphNodeGetEnabled);

HOSTWARP_API(cuGraphNodeSetEnabled, CUgraphExec handle, CUgraphNode original, unsigned enabled) {
  executable(handle)->setEnabled(node(original), enabled != 0);
}
HOSTWARP_ALIAS(cudaGraphNodeSetEnabled, cuGraphNodeSetEnabled);

HOSTWARP_API_RETURNING(Status, Initialized, cuGraphExecUpdate, CUgraphExec handle, CUgraph next,
                       CUgraphExecUpdateResultInfo* info) {
  require(info != nullptr);
  *info = executable(handle)->update(graph(next));
  return info->result ? CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE : CUDA_SUCCESS;
}
HOSTWARP_ALIAS(cudaGraphExecUpdate, cuGraphExecUpdate);

#undef cuGraphExecUpdate
HOSTWARP_API_RETURNING(Status, Initialized, cuGraphExecUpdate, CUgraphExec handle, CUgraph next,
                       CUgraphNode* failedNode, CUgraphExecUpdateResult* result) {
  CUgraphExecUpdateResultInfo info;
  const Status status = body::cuGraphExecUpdate_v2(handle, next, &info);
  setIfGiven(failedNode, info.errorNode);
  setIfGiven(result, info.result);
  return status;
}

}  // namespace hostwarp::api
