// Between the APIs' descriptions of a graph's nodes and edges, and the core's.
#pragma once

#include <optional>
#include <vector>

#include "core/graphs/graph.h"

namespace hostwarp::api {

// The table of handles owns these. An unknown handle fails with CUDA_ERROR_INVALID_VALUE.
core::Graph& graph(CUgraph handle);
core::Node& node(CUgraphNode handle);

// With no data, the edges are plain ones.
std::vector<core::Edge> readEdges(const CUgraphNode* nodes, const CUgraphEdgeData* data,
                                  size_t count);

core::NodeContents contentsOf(const CUDA_KERNEL_NODE_PARAMS& kernel);
core::NodeContents contentsOf(const CUDA_KERNEL_NODE_PARAMS_v1& kernel);
core::NodeContents contentsOf(const CUDA_MEMCPY3D& copy);
core::NodeContents contentsOf(const cudaMemcpy3DParms& copy);
core::NodeContents contentsOf(std::optional<core::Copy> linearCopy, cudaMemcpyKind kind);
core::NodeContents contentsOf(const CUDA_MEMSET_NODE_PARAMS& fill);
core::NodeContents contentsOf(const CUDA_HOST_NODE_PARAMS& call);
core::NodeContents contentsOf(const CUDA_BATCH_MEM_OP_NODE_PARAMS& batch);
core::NodeContents contentsOf(const CUDA_CHILD_GRAPH_NODE_PARAMS& child);
core::NodeContents contentsOf(const CUDA_EVENT_RECORD_NODE_PARAMS& record);
core::NodeContents contentsOf(const CUDA_EVENT_WAIT_NODE_PARAMS& wait);
// Of any node whose parameters can be changed.
core::NodeContents contentsOf(const CUgraphNodeParams& any);

// Each fails if the node is of another type. Arrays in the result belong to the node.
void readBack(core::Node& node, CUDA_KERNEL_NODE_PARAMS& kernel);
void readBack(core::Node& node, CUDA_KERNEL_NODE_PARAMS_v1& kernel);
void readBack(core::Node& node, CUDA_MEMCPY3D& copy);
void readBack(core::Node& node, cudaMemcpy3DParms& copy);
void readBack(core::Node& node, CUDA_MEMSET_NODE_PARAMS& fill);
void readBack(core::Node& node, CUDA_HOST_NODE_PARAMS& call);
void readBack(core::Node& node, CUDA_BATCH_MEM_OP_NODE_PARAMS& batch);

}  // namespace hostwarp::api
