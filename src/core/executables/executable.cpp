#include "core/executables/executable.h"

#include "core/contexts/context.h"
#include "core/executables/update.h"
#include "core/modules/module.h"
#include "core/streams/guarded_work.h"
#include "core/streams/stream.h"
#include "core/work/device_node.h"

namespace hostwarp::core {
namespace {

constexpr uint64_t kAutoFree = CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH;

// Compiles now, so that a kernel which cannot run fails this call, and launches need not wait.
void compile(const Action& action) {
  const auto* kernel = std::get_if<actions::RunKernel>(&action);
  if (!kernel) return;
  const scheduler::Scheduler::Preparation compiling(sharedScheduler());
  const KernelLaunch& launch = kernel->launch;
  launch.function->prepare(launch.shape, allocations().registeredPages() != nullptr);
  if (kernel->deviceNode) kernel->deviceNode->assign(launch);
}

void compile(GraphPlan& plan) {
  plan.forEachStep([](const GraphPlan::Step& step) { compile(step.action); });
}

void requireNoDeviceNodes(GraphPlan& plan) {
  plan.forEachStep([](const GraphPlan::Step& step) {
    const auto* kernel = std::get_if<actions::RunKernel>(&step.action);
    require(!kernel || !kernel->deviceNode, CUDA_ERROR_NOT_SUPPORTED);
  });
}

void requireCanBeDisabled(const Node& node) { require(node.type() <= CU_GRAPH_NODE_TYPE_MEMSET); }

}  // namespace

Executable::Executable(Graph& graph, uint64_t flags) : flags_(flags) {
  require(!graph.isBeingCaptured, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  require(!graph.parent() && !(find(graph.latestExecutable) && graph.isUnique()),
          CUDA_ERROR_NOT_SUPPORTED);
  require(!isForDevice() || !((flags & kAutoFree) || graph.nodes().empty()));
  install(GraphPlan(graph, isForDevice()));
  graph.latestExecutable = handle();
}

void Executable::install(GraphPlan plan) {
  compile(plan);
  plan_ = std::make_shared<GraphPlan>(std::move(plan));
  index();
}

void Executable::index() {
  steps_.clear();
  eventSteps_.clear();
  memorySteps_.clear();
  plan_->forEachStep([&](GraphPlan::Step& step) {
    steps_.emplace(step.node, &step);
    std::visit(Overloaded{[&](const actions::RunKernel& kernel) {
                            contexts_.insert(&kernel.launch.function->module().context());
                          },
                          [&](const actions::WaitForEvent&) { eventSteps_.push_back(&step); },
                          [&](const actions::RecordEvent&) { eventSteps_.push_back(&step); },
                          [&](const actions::Allocate&) { memorySteps_.push_back(&step); },
                          [&](const actions::Free&) { memorySteps_.push_back(&step); },
                          [&](const actions::CopyAction&) { hasTransfers_ = true; },
                          [&](const Fill&) { hasTransfers_ = true; }, [](const auto&) {}},
               std::as_const(step.action));
  });
}

// Launching.

std::vector<GraphMemory::Change> Executable::memoryChanges() const {
  std::vector<GraphMemory::Change> changes;
  for (const GraphPlan::Step* step : memorySteps_) {
    if (const auto* allocation = std::get_if<actions::Allocate>(&step->action)) {
      changes.push_back({allocation->storage.get(), /*allocates=*/true});
    } else {
      changes.push_back({std::get<actions::Free>(step->action).storage.get(), false});
    }
  }
  return changes;
}

void Executable::upload(Stream& stream) {
  stream.requireRunsWork();
  const std::lock_guard lock(mutex_);
  graphMemory().reserve(memoryChanges());
  isUploaded_ = true;
}

GraphLaunch Executable::prepareLaunch() {
  const std::lock_guard lock(mutex_);
  for (const Context* context : contexts_) context->requireUsable();
  GraphLaunch launch{plan_, isForDevice() ? shared_from_this() : nullptr};
  if (!memorySteps_.empty())
    launch.memory = graphMemory().apply(memoryChanges(), flags_ & kAutoFree);
  for (const GraphPlan::Step* step : eventSteps_) {
    if (const auto* wait = std::get_if<actions::WaitForEvent>(&step->action)) {
      launch.waits.emplace(step, wait->event->latest());
      continue;
    }
    Event& event = *std::get<actions::RecordEvent>(step->action).event;
    scheduler::Latch latch(sharedScheduler());
    Event::Record record{.point = latch.point(), .milestone = newMilestone()};
    launch.recordings.emplace(
        step, GraphLaunch::Recording{std::move(latch), event.prepare(record), record.milestone});
    event.set(std::move(record));
  }
  isUploaded_ = true;
  return launch;
}

scheduler::Point Executable::launch(Stream& stream) {
  stream.requireRunsWork();
  const std::lock_guard lock(launchMutex_);
  lastLaunch_ = stream.enqueue(taskFor(prepareLaunch(), stream.context()), lastLaunch_,
                               {launches_, launches_},
                               hasTransfers_ ? Stream::Timing::Brief : Stream::Timing::Prompt);
  if (checkerGuardsAnyMemory()) letCheckerSee(lastLaunch_);
  return lastLaunch_;
}

GraphLaunch Executable::launchFromDevice() {
  const std::lock_guard lock(mutex_);
  if (!isForDevice() || !isUploaded_) {
    fail(CUDA_ERROR_INVALID_VALUE,
         "a kernel launched a graph that was not instantiated for device launch and uploaded");
  }
  return {plan_, shared_from_this()};
}

// Changing.

GraphPlan::Step& Executable::stepOf(const Node& node) {
  const auto found = steps_.find(node.handle());
  require(found != steps_.end());
  return *found->second;
}

GraphPlan::Step& Executable::stepToChange(const Node& node) {
  if (plan_.use_count() > 1) {
    plan_ = std::make_shared<GraphPlan>(*plan_);
    index();
  }
  // use_count() is a relaxed load, so order our writes after the reads of ended launches.
  std::atomic_thread_fence(std::memory_order_acquire);
  return stepOf(node);
}

void Executable::setParameters(const Node& node, NodeContents contents) {
  const std::lock_guard lock(mutex_);
  GraphPlan::Step& step = stepToChange(node);
  Action action = withParameters(step.action, std::move(contents.action));
  require(checkUpdate(step.action, action, flags_) == CU_GRAPH_EXEC_UPDATE_SUCCESS);
  compile(action);
  step.action = std::move(action);
  if (contents.bodies.empty()) return;

  GraphPlan body(*contents.bodies[0], isForDevice());
  require(prepareUpdate(step.bodies[0], body, flags_).result == CU_GRAPH_EXEC_UPDATE_SUCCESS);
  compile(body);
  step.bodies[0] = std::move(body);
  index();
}

bool Executable::isEnabled(const Node& node) {
  requireCanBeDisabled(node);
  const std::lock_guard lock(mutex_);
  return stepOf(node).isEnabled;
}

void Executable::setEnabled(const Node& node, bool enabled) {
  requireCanBeDisabled(node);
  const std::lock_guard lock(mutex_);
  stepToChange(node).isEnabled = enabled;
}

CUgraphExecUpdateResultInfo Executable::update(const Graph& graph) {
  const std::lock_guard lock(mutex_);
  requireNoDeviceNodes(*plan_);
  try {
    GraphPlan next(graph, isForDevice());
    requireNoDeviceNodes(next);
    const CUgraphExecUpdateResultInfo info = prepareUpdate(*plan_, next, flags_);
    if (info.result == CU_GRAPH_EXEC_UPDATE_SUCCESS) install(std::move(next));
    return info;
  } catch (const InstantiationError& error) {
    return {CU_GRAPH_EXEC_UPDATE_ERROR, error.node};
  }
}

}  // namespace hostwarp::core
