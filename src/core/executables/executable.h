// An instantiated graph. A change to it holds from the next launch on.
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
  // Compiles the kernels. A fault in the graph is an InstantiationError.
  Executable(Graph& graph, uint64_t flags);

  uint64_t flags() const { return flags_; }

  void upload(Stream& stream);
  // It starts after the executable's last launch, whatever the stream.
  scheduler::Point launch(Stream& stream);
  GraphLaunch launchFromDevice();

  // Nodes are named as in the graph that it was instantiated from.
  void setParameters(const Node& node, NodeContents contents);
  bool isEnabled(const Node& node);
  void setEnabled(const Node& node, bool enabled);
  CUgraphExecUpdateResultInfo update(const Graph& graph);

 private:
  bool isForDevice() const { return flags_ & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH; }
  void install(Plan plan);
  void index();
  Plan::Step& stepOf(const Node& node);
  Plan::Step& stepToChange(const Node& node);
  std::vector<GraphMemory::Change> memoryChanges() const;
  GraphLaunch prepareLaunch();

  const uint64_t flags_;

  std::mutex launchMutex_;  // Held while a full stream blocks, so kernels must not need it.
  scheduler::Point lastLaunch_;
  const Milestone launches_ = newMilestone();

  std::mutex mutex_;
  std::shared_ptr<Plan> plan_;  // Launches share it, so it is copied before it is changed.
  std::unordered_map<CUgraphNode, Plan::Step*> steps_;
  std::vector<const Plan::Step*> eventSteps_, memorySteps_;
  std::set<const Context*> contexts_;  // Of its kernels.
  bool isUploaded_ = false;
  std::atomic<bool> hasTransfers_ = false;
};

}  // namespace hostwarp::core
