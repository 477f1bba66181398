// An instantiated graph. Changes take effect from the next launch.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <set>
#include <unordered_map>

#include "core/executables/run.h"

namespace hostwarp::core {

class Stream;

class Executable : public Published<Executable, CUgraphExec>,
                   public std::enable_shared_from_this<Executable> {
 public:
  // Compiles the kernels. Throws InstantiationError if the graph is invalid.
  Executable(Graph& graph, uint64_t flags);

  uint64_t flags() const { return flags_; }

  void upload(Stream& stream);
  // Each launch starts after the previous launch has ended, whatever their streams.
  scheduler::Point launch(Stream& stream);
  GraphLaunch launchFromDevice();

  // Nodes are named as in the graph that it was instantiated from.
  void setParameters(const Node& node, NodeContents contents);
  bool isEnabled(const Node& node);
  void setEnabled(const Node& node, bool enabled);
  CUgraphExecUpdateResultInfo update(const Graph& graph);

 private:
  bool isForDevice() const { return flags_ & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH; }
  void install(GraphPlan plan);
  void index();
  GraphPlan::Step& stepOf(const Node& node);
  GraphPlan::Step& stepToChange(const Node& node);
  std::vector<GraphMemory::Change> memoryChanges() const;
  GraphLaunch prepareLaunch();

  const uint64_t flags_;

  std::mutex launchMutex_;  // Held while waiting for a full stream, so kernels must never take it.
  scheduler::Point lastLaunch_;
  const Milestone launches_ = newMilestone();

  std::mutex mutex_;
  std::shared_ptr<GraphPlan> plan_;  // Copy-on-write, since running launches share it.
  std::unordered_map<CUgraphNode, GraphPlan::Step*> steps_;
  std::vector<const GraphPlan::Step*> eventSteps_, memorySteps_;
  std::set<const Context*> contexts_;  // Of its kernels.
  bool isUploaded_ = false;
  std::atomic<bool> hasTransfers_ = false;
};

}  // namespace hostwarp::core
