#include "core/executables/run.h"

#include <algorithm>
#include <span>

#include "core/contexts/context.h"
#include "core/executables/executable.h"
#include "core/modules/module.h"
#include "core/work/child_work.h"
#include "core/work/device_node.h"

namespace hostwarp::core {
namespace {

using scheduler::Done;
using scheduler::Point;
using scheduler::Step;
using scheduler::Task;
using TaskPointer = std::unique_ptr<Task>;

// The streams that kernels launch graphs into.
constexpr uint64_t kGraphTailStream = 1ULL << 56;
constexpr uint64_t kGraphFireAndForgetStream = 2ULL << 56;
constexpr uint64_t kGraphSiblingStream = 3ULL << 56;

// Runs tasks one after another, and makes each only when its turn has come.
class TaskSequence : public Task {
 public:
  Step next() noexcept final {
    while (current_ || (current_ = following())) {
      Step step = current_->next();
      if (!std::holds_alternative<Done>(step)) return step;
      current_ = nullptr;
    }
    return Done{};
  }

 private:
  // Null at the end.
  virtual TaskPointer following() = 0;

  TaskPointer current_;
};

class GraphRun final : public Task, GraphEnvironment {
 public:
  GraphRun(GraphLaunch launch, Context& context, const Ancestry& ancestry)
      : launch_(std::move(launch)), context_(context), children_(context, ancestry) {}

  Step next() noexcept override;

  bool hasFaulted() const { return !context_.fault().ok(); }
  TaskPointer start(const GraphPlan& plan);
  // Null if the step has ended already.
  TaskPointer start(const GraphPlan::Step& step, TaskChain& chain) noexcept;

 private:
  CUgraphExec currentGraph() const override {
    return launch_.forDevice ? launch_.forDevice->handle() : nullptr;
  }
  void launch(CUgraphExec graph, uint64_t stream) override;

  TaskPointer startKernel(const GraphPlan::Step& step, TaskChain& chain);
  void record(const GraphPlan::Step& step);

  GraphLaunch launch_;
  Context& context_;
  ChildWork children_;
  TaskPointer nodes_;
  bool hasStarted_ = false;
};

bool mayStartEarly(const GraphPlan::Step& step) {
  return std::ranges::any_of(step.dependencies, [](const GraphPlan::Dependency& dependency) {
    return dependency.data.type == CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC;
  });
}

class ChainRun final : public TaskSequence, TaskChain {
 public:
  ChainRun(GraphRun& run, const GraphPlan& plan, const GraphPlan::Chain& chain)
      : run_(run), plan_(plan), left_(chain.steps) {}

 private:
  TaskPointer following() override {
    TaskPointer task = std::move(early_);
    while (!task && !left_.empty()) task = startNextStep();
    return task;
  }

  Task* earlySuccessor() override {
    if (!left_.empty() && mayStartEarly(plan_.steps[left_.front()])) early_ = startNextStep();
    return early_.get();
  }

  TaskPointer startNextStep() {
    const GraphPlan::Step& step = plan_.steps[left_.front()];
    left_ = left_.subspan(1);
    return run_.start(step, *this);
  }

  GraphRun& run_;
  const GraphPlan& plan_;
  std::span<const size_t> left_;
  TaskPointer early_;
};

// Each chain has a queue of its own, so that branches can wait for each other.
class ForkRun final : public Task {
 public:
  ForkRun(GraphRun& run, const GraphPlan& plan) {
    std::vector<Point> ends;
    ends.reserve(plan.chains.size());
    for (const GraphPlan::Chain& chain : plan.chains) {
      const scheduler::Queue queue(sharedScheduler());
      std::vector<Milestone> before;
      for (const size_t earlier : chain.after) {
        queue.submitWait(ends[earlier]);
        if (milestones_[earlier]) before.push_back(milestones_[earlier]);
      }
      ends.push_back(
          queue.submit(asBranch(std::make_unique<ChainRun>(run, plan, chain), std::move(before),
                                milestones_.emplace_back(newMilestone()))));
      if (chain.isLast) awaited_.push_back(ends.back());
    }
  }

  Step next() noexcept override {
    for (; !awaited_.empty(); awaited_.pop_back())
      if (!awaited_.back().reached()) return awaited_.back();
    for (const Milestone& milestone : milestones_) noteTaskHasAwaited(milestone);
    return Done{};
  }

 private:
  std::vector<Point> awaited_;
  std::vector<Milestone> milestones_;  // The end of each chain.
};

class EventWait final : public Task {
 public:
  explicit EventWait(const Event::Record& record) : record_(record) {}

  Step next() noexcept override {
    if (!record_.point.reached()) return record_.point;
    noteTaskHasAwaited(record_.milestone);
    return Done{};
  }

 private:
  const Event::Record& record_;
};

class BranchRun final : public TaskSequence {
 public:
  BranchRun(GraphRun& run, const actions::Branch& branch, const std::vector<GraphPlan>& bodies)
      : run_(run), branch_(branch), bodies_(bodies) {}

 private:
  TaskPointer following() override {
    const bool isFirst = !std::exchange(hasChosen_, true);
    if (run_.hasFaulted() || !(isFirst || branch_.type == CU_GRAPH_COND_TYPE_WHILE)) return nullptr;
    const uint32_t value = branch_.condition->value();
    const uint32_t body = branch_.type == CU_GRAPH_COND_TYPE_SWITCH ? value : value == 0;
    return body < bodies_.size() ? run_.start(bodies_[body]) : nullptr;
  }

  GraphRun& run_;
  const actions::Branch& branch_;
  const std::vector<GraphPlan>& bodies_;
  bool hasChosen_ = false;
};

void assignDefaults(const GraphPlan& plan) {
  for (const std::shared_ptr<Condition>& condition : plan.conditions)
    if (condition->atLaunch) condition->value() = *condition->atLaunch;
  for (const GraphPlan::Step& step : plan.steps)
    for (const GraphPlan& body : step.bodies) assignDefaults(body);
}

Step GraphRun::next() noexcept {
  if (!std::exchange(hasStarted_, true)) {
    assignDefaults(*launch_.plan);
    nodes_ = start(*launch_.plan);
  }
  if (nodes_) {
    Step step = nodes_->next();
    if (!std::holds_alternative<Done>(step)) return step;
    nodes_ = nullptr;
  }
  return children_.finish();
}

TaskPointer GraphRun::start(const GraphPlan& plan) {
  if (plan.chains.size() == 1) return std::make_unique<ChainRun>(*this, plan, plan.chains[0]);
  return std::make_unique<ForkRun>(*this, plan);
}

TaskPointer GraphRun::start(const GraphPlan::Step& step, TaskChain& chain) noexcept try {
  if (!step.isEnabled) return nullptr;
  return std::visit(
      Overloaded{
          [&](const actions::RunKernel&) { return startKernel(step, chain); },
          [&](const actions::CopyAction& transfer) { return taskFor(transfer.copy, context_); },
          [&](const actions::CallLibrary& library) { return taskFor(library.call, context_); },
          [&](const Fill& fill) { return taskFor(fill, context_); },
          [&](const HostCall& call) { return taskFor(call, context_); },
          [&](const WordOperations& operations) { return taskFor(operations, context_); },
          [&](const actions::RunChild&) { return start(step.bodies[0]); },
          [&](const actions::Branch& branch) -> TaskPointer {
            return std::make_unique<BranchRun>(*this, branch, step.bodies);
          },
          [&](const actions::WaitForEvent&) -> TaskPointer {
            return std::make_unique<EventWait>(launch_.waits.at(&step));
          },
          [&](const actions::RecordEvent&) { return record(step), TaskPointer(); },
          // Allocation and free nodes took effect at launch.
          [](const auto&) { return TaskPointer(); }},
      step.action);
} catch (const std::exception& exception) {
  // The launch call has already returned, so report the error as a device fault.
  const auto* error = dynamic_cast<const Error*>(&exception);
  if (context_.device().faults().raise(error ? error->status() : CUDA_ERROR_OUT_OF_MEMORY))
    report("a node of a graph could not be started");
  return nullptr;
}

TaskPointer GraphRun::startKernel(const GraphPlan::Step& step, TaskChain& chain) {
  const auto& kernel = std::get<actions::RunKernel>(step.action);
  std::optional<KernelLaunch> launch =
      kernel.deviceNode ? kernel.deviceNode->launch() : kernel.launch;
  if (!launch) return nullptr;
  launch->mayStartEarly = mayStartEarly(step);
  Context& owner = launch->function->module().context();
  return taskFor(*std::move(launch), &owner == &context_.home() ? context_ : owner,
                 {.graph = this, .chain = &chain});
}

void GraphRun::record(const GraphPlan::Step& step) {
  GraphLaunch::Recording& recording = launch_.recordings.at(&step);
  if (recording.readClock) recording.readClock->next();
  noteTaskHasReached(recording.milestone);
  recording.reached.open();
}

// A sibling launch is run as fire-and-forget. The only difference is that this graph's tail
// launches wait for it too.
void GraphRun::launch(CUgraphExec graph, uint64_t stream) {
  require(stream == kGraphTailStream || stream == kGraphFireAndForgetStream ||
          stream == kGraphSiblingStream);
  const DeviceStream queue{stream == kGraphTailStream ? DeviceStream::kTail
                                                      : DeviceStream::kFireAndForget};
  // The program may have destroyed the handle of a graph that keeps launching itself.
  const std::shared_ptr<Executable> executable =
      graph && graph == currentGraph() ? launch_.forDevice
                                       : Executable::get(graph, CUDA_ERROR_INVALID_VALUE);
  children_.submit(taskFor(executable->launchFromDevice(), context_, children_.ancestryIn(queue)),
                   queue);
}

}  // namespace

std::unique_ptr<Task> taskFor(GraphLaunch launch, Context& context, const Ancestry& ancestry) {
  return std::make_unique<GraphRun>(std::move(launch), context, ancestry);
}

}  // namespace hostwarp::core
