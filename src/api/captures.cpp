// Capturing streams into graphs.
#include "api/current.h"
#include "api/entry.h"
#include "api/graph_parameters.h"
#include "core/streams/capture.h"

namespace hostwarp::api {

using core::captures;

HOSTWARP_API(cuStreamBeginCapture, CUstream handle, CUstreamCaptureMode mode) {
  captures().begin(*stream(handle), mode);
}
HOSTWARP_ALIAS(cudaStreamBeginCapture, cuStreamBeginCapture);

HOSTWARP_API(cuStreamBeginCaptureToGraph, CUstream handle, CUgraph into, const CUgraphNode* after,
             const CUgraphEdgeData* data, size_t count, CUstreamCaptureMode mode) {
  captures().begin(*stream(handle), mode, core::Graph::get(into, CUDA_ERROR_INVALID_VALUE),
                   readEdges(after, data, count));
}
HOSTWARP_ALIAS(cudaStreamBeginCaptureToGraph, cuStreamBeginCaptureToGraph);

HOSTWARP_API(cuStreamEndCapture, CUstream handle, CUgraph* result) {
  setIfGiven(result, nullptr);
  setIfGiven(result, captures().end(*stream(handle)));
}
HOSTWARP_ALIAS(cudaStreamEndCapture, cuStreamEndCapture);

HOSTWARP_API(cuThreadExchangeStreamCaptureMode, CUstreamCaptureMode* mode) {
  out(mode) = core::Captures::exchangeMode(in(mode));
}
HOSTWARP_ALIAS(cudaThreadExchangeStreamCaptureMode, cuThreadExchangeStreamCaptureMode);

HOSTWARP_API(cuStreamIsCapturing, CUstream handle, CUstreamCaptureStatus* status) {
  out(status) = captures().info(*stream(handle)).status;
}
HOSTWARP_ALIAS(cudaStreamIsCapturing, cuStreamIsCapturing);

HOSTWARP_API(cuStreamGetCaptureInfo, CUstream handle, CUstreamCaptureStatus* status, cuuint64_t* id,
             CUgraph* inProgress, const CUgraphNode** nodes, const CUgraphEdgeData** data,
             size_t* count) {
  require(status && (nodes || !data));
  const core::Captures::Info info = captures().info(*stream(handle));
  *status = info.status;
  setIfGiven(id, info.id);
  setIfGiven(inProgress, info.graph);
  setIfGiven(nodes, info.nodes.data());
  setIfGiven(data, info.edges.data());
  setIfGiven(count, info.nodes.size());
}
HOSTWARP_ALIAS(cudaStreamGetCaptureInfo, cuStreamGetCaptureInfo);
HOSTWARP_OLD_NAME(cudaStreamGetCaptureInfo_v3, cuStreamGetCaptureInfo);

HOSTWARP_API(cuStreamUpdateCaptureDependencies, CUstream handle, CUgraphNode* nodes,
             const CUgraphEdgeData* data, size_t count, unsigned flags) {
  require(flags <= CU_STREAM_SET_CAPTURE_DEPENDENCIES);
  captures().updateFrontier(*stream(handle), readEdges(nodes, data, count),
                            flags == CU_STREAM_SET_CAPTURE_DEPENDENCIES);
}
HOSTWARP_ALIAS(cudaStreamUpdateCaptureDependencies, cuStreamUpdateCaptureDependencies);
HOSTWARP_OLD_NAME(cudaStreamUpdateCaptureDependencies_v2, cuStreamUpdateCaptureDependencies);

// Older forms, with fewer parameters.

HOSTWARP_API(cuStreamGetCaptureInfo_v2, CUstream handle, CUstreamCaptureStatus* status,
             cuuint64_t* id, CUgraph* inProgress, const CUgraphNode** nodes, size_t* count) {
  body::cuStreamGetCaptureInfo(handle, status, id, inProgress, nodes, nullptr, count);
}
HOSTWARP_OLD_NAME(cudaStreamGetCaptureInfo_v2, cuStreamGetCaptureInfo_v2);

HOSTWARP_API(cudaStreamGetCaptureInfo_cuda12, CUstream handle, CUstreamCaptureStatus* status,
             cuuint64_t* id) {
  body::cuStreamGetCaptureInfo_v2(handle, status, id, nullptr, nullptr, nullptr);
}
HOSTWARP_OLD_NAME(cuStreamGetCaptureInfo, cudaStreamGetCaptureInfo_cuda12);

HOSTWARP_API(cudaStreamUpdateCaptureDependencies_cuda12, CUstream handle, CUgraphNode* nodes,
             size_t count, unsigned flags) {
  body::cuStreamUpdateCaptureDependencies(handle, nodes, nullptr, count, flags);
}
HOSTWARP_OLD_NAME(cuStreamUpdateCaptureDependencies, cudaStreamUpdateCaptureDependencies_cuda12);

#undef cuStreamBeginCapture
HOSTWARP_API(cuStreamBeginCapture, CUstream handle) {
  body::cuStreamBeginCapture_v2(handle, CU_STREAM_CAPTURE_MODE_GLOBAL);
}

}  // namespace hostwarp::api
