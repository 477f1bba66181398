#include "core/streams/capture.h"

#include <algorithm>
#include <utility>

#include "core/contexts/context.h"
#include "core/memory/pool.h"
#include "core/streams/stream.h"

namespace hostwarp::core {
namespace {

[[gnu::tls_model("initial-exec")]] constinit thread_local CUstreamCaptureMode threadMode =
    CU_STREAM_CAPTURE_MODE_GLOBAL;

void requireKnown(CUstreamCaptureMode mode) {
  require(isAtMost(mode, CU_STREAM_CAPTURE_MODE_RELAXED));
}

bool contains(const std::vector<Edge>& edges, const Node* node) {
  return std::ranges::find(edges, node, &Edge::node) != edges.end();
}

void merge(std::vector<Edge>& frontier, const std::vector<Edge>& more) {
  for (const Edge& edge : more)
    if (!contains(frontier, edge.node)) frontier.push_back(edge);
}

// Work in the legacy stream is ordered with that of its context's blocking streams.
bool isOrderedWith(const Stream& stream, const Stream& other) {
  return stream.kind() == StreamQueue::Kind::Legacy &&
         other.kind() == StreamQueue::Kind::Blocking && &stream.context() == &other.context();
}

// A node can fill rows, but not slices.
std::vector<Fill> rectanglesOf(Fill fill) {
  const uint64_t slices = std::exchange(fill.extent.slices, 1);
  if (fill.to.slicePitch == fill.to.rowPitch * fill.extent.rows) {
    fill.extent.rows *= slices;
    return {fill};
  }
  std::vector<Fill> rectangles(slices, fill);
  for (uint64_t slice = 0; slice < slices; ++slice)
    rectangles[slice].to.address += slice * fill.to.slicePitch;
  return rectangles;
}

}  // namespace

CUstreamCaptureMode Captures::exchangeMode(CUstreamCaptureMode mode) {
  requireKnown(mode);
  return std::exchange(threadMode, mode);
}

// Beginning and ending.

void Captures::begin(const Stream& stream, CUstreamCaptureMode mode, std::shared_ptr<Graph> graph,
                     std::vector<Edge> dependencies) {
  requireKnown(mode);
  require(stream.kind() != StreamQueue::Kind::Legacy, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  for (const Edge& edge : dependencies) require(&edge.node->graph() == graph.get());
  const std::lock_guard lock(mutex_);
  require(!members_.contains(&stream) && !(graph && graph->isBeingCaptured),
          CUDA_ERROR_ILLEGAL_STATE);
  const bool ownsGraph = graph == nullptr;
  if (ownsGraph) graph = Graph::create();
  graph->isBeingCaptured = true;
  captures_.push_back(
      {newId(), &stream, mode, std::this_thread::get_id(), std::move(graph), ownsGraph});
  members_[&stream] = {&captures_.back(), std::move(dependencies)};
  ++count_;
}

CUgraph Captures::end(const Stream& stream) {
  const std::lock_guard lock(mutex_);
  require(members_.contains(&stream), CUDA_ERROR_ILLEGAL_STATE);
  Capture& capture = *members_.at(&stream).capture;
  if (capture.origin != &stream) {
    capture.isSpoiled = true;
    fail(CUDA_ERROR_STREAM_CAPTURE_UNMATCHED);
  }
  const bool isWrongThread = capture.mode != CU_STREAM_CAPTURE_MODE_RELAXED &&
                             capture.thread != std::this_thread::get_id();
  const Status status = isWrongThread        ? CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD
                        : capture.isSpoiled  ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED
                        : !isJoined(capture) ? CUDA_ERROR_STREAM_CAPTURE_UNJOINED
                                             : CUDA_SUCCESS;
  const CUgraph graph = capture.graph->handle();
  close(capture, status.ok());
  require(status.ok(), status);
  return graph;
}

bool Captures::isJoined(const Capture& capture) const {
  const std::vector<Edge>& origin = members_.at(capture.origin).frontier;
  const auto isAwaited = [&](const Edge& edge) {
    return !edge.node->dependents().empty() || contains(origin, edge.node) ||
           capture.abandoned.contains(edge.node);
  };
  return std::ranges::all_of(capture.orphans, isAwaited) &&
         std::ranges::all_of(members_, [&](const auto& entry) {
           const Member& member = entry.second;
           return member.capture != &capture || std::ranges::all_of(member.frontier, isAwaited);
         });
}

void Captures::close(Capture& capture, bool keepsGraph) {
  capture.graph->isBeingCaptured = false;
  if (capture.ownsGraph && !keepsGraph) Graph::withdraw(capture.graph->handle());
  std::erase_if(members_, [&](const auto& entry) { return entry.second.capture == &capture; });
  captures_.remove_if([&](const Capture& other) { return &other == &capture; });
  --count_;
}

void Captures::forget(const Stream& stream) {
  if (!any()) return;
  const std::lock_guard lock(mutex_);
  const auto entry = members_.extract(&stream);
  if (!entry) return;
  Capture& capture = *entry.mapped().capture;
  if (capture.origin == &stream) return close(capture, /*keepsGraph=*/false);
  merge(capture.orphans, entry.mapped().frontier);
}

// Asking.

bool Captures::includes(const Stream& stream) {
  if (!any()) return false;
  const std::lock_guard lock(mutex_);
  return members_.contains(&stream);
}

Captures::Info Captures::info(const Stream& stream) {
  if (!any()) return {};
  const std::lock_guard lock(mutex_);
  for (const auto& entry : members_)
    require(!isOrderedWith(stream, *entry.first), CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
  const auto found = members_.find(&stream);
  if (found == members_.end()) return {};
  Member& member = found->second;
  if (member.capture->isSpoiled) return {CU_STREAM_CAPTURE_STATUS_INVALIDATED, member.capture->id};

  member.lentNodes.clear();
  member.lentEdges.clear();
  for (const Edge& edge : member.frontier) {
    member.lentNodes.push_back(edge.node->handle());
    member.lentEdges.push_back(edge.data);
  }
  return {CU_STREAM_CAPTURE_STATUS_ACTIVE, member.capture->id, member.capture->graph->handle(),
          member.lentNodes, member.lentEdges};
}

Captures::Member& Captures::activeMember(const Stream& stream) {
  const auto found = members_.find(&stream);
  require(found != members_.end(), CUDA_ERROR_ILLEGAL_STATE);
  require(!found->second.capture->isSpoiled, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
  return found->second;
}

Captures::Capture* Captures::find(uint64_t id) {
  const auto found = std::ranges::find(captures_, id, &Capture::id);
  return found == captures_.end() ? nullptr : &*found;
}

// Recording.

void Captures::updateFrontier(const Stream& stream, const std::vector<Edge>& dependencies,
                              bool replaces) {
  const std::lock_guard lock(mutex_);
  Member& member = activeMember(stream);
  for (const Edge& edge : dependencies) require(&edge.node->graph() == member.capture->graph.get());
  if (replaces) {
    for (const Edge& edge : member.frontier) member.capture->abandoned.insert(edge.node);
    member.frontier.clear();
  }
  merge(member.frontier, dependencies);
}

template <class AddNode>
Node& Captures::extend(const Stream& stream, AddNode addNode) {
  const std::lock_guard lock(mutex_);
  Member& member = activeMember(stream);
  Node& node = addNode(*member.capture->graph, member.frontier);
  member.frontier = {{&node}};
  return node;
}

void Captures::add(const Stream& stream, Action action, bool overlaps) {
  extend(stream, [&](Graph& graph, std::vector<Edge> after) -> Node& {
    for (Edge& edge : after) {
      if (!overlaps || edge.node->type() != CU_GRAPH_NODE_TYPE_KERNEL) continue;
      edge.data = {.from_port = CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC,
                   .type = CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC};
    }
    return graph.add({std::move(action)}, after);
  });
}

void Captures::submit(const Stream& stream, Operation operation) {
  std::visit(
      Overloaded{[&](KernelLaunch& launch) { add(stream, actions::RunKernel{std::move(launch)}); },
                 [&](Copy& copy) { add(stream, actions::CopyAction{std::move(copy)}); },
                 [&](Fill& fill) {
                   for (const Fill& rectangle : rectanglesOf(fill)) add(stream, rectangle);
                 },
                 [&](HostCall& call) {
                   if (call.callback) requireOutside(stream);
                   add(stream, call);
                 },
                 [&](LibraryCall& call) { add(stream, actions::CallLibrary{std::move(call)}); },
                 [&](WordOperations& words) { add(stream, std::move(words)); }},
      operation);
}

Address Captures::allocate(const Stream& stream, Pool& pool, uint64_t bytes) {
  if (pool.kind() != MemoryKind::Pooled)
    fail(CUDA_ERROR_NOT_SUPPORTED, "a graph can only allocate device memory");
  GraphStorage::Placement placement{pool.device()};
  for (int device = 0; device < settings().devices; ++device)
    placement.access[device] = pool.heap().access(device);
  Node& node = extend(stream, [&](Graph& graph, std::span<const Edge> after) -> Node& {
    return graph.addAllocation(placement, bytes, after);
  });
  return node.as<actions::Allocate>().storage->range().begin;
}

void Captures::free(const Stream& stream, Address address) {
  extend(stream, [&](Graph& graph, std::span<const Edge> after) -> Node& {
    return graph.addFree(address, after);
  });
}

void Captures::record(const Stream& stream, Event& event) {
  const std::lock_guard lock(mutex_);
  const Member& member = activeMember(stream);
  event.set({.captured = std::make_shared<CapturedPoint>(
                 CapturedPoint{member.capture->id, member.frontier})});
}

void Captures::waitFor(const Stream& stream, const Event::Record& record) {
  const std::lock_guard lock(mutex_);
  Capture* own = members_.contains(&stream) ? activeMember(stream).capture : nullptr;
  Capture* other = record.captured ? find(record.captured->capture) : nullptr;
  const auto check = [&](bool condition, Status status) {
    for (Capture* capture : {own, other})
      if (capture && !condition) capture->isSpoiled = true;
    require(condition, status);
  };
  if (!record.captured)
    return check(record.point == scheduler::Point{}, CUDA_ERROR_STREAM_CAPTURE_ISOLATION);
  check(other != nullptr, CUDA_ERROR_INVALID_VALUE);
  check(stream.kind() != StreamQueue::Kind::Legacy, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
  check(!own || own == other, CUDA_ERROR_STREAM_CAPTURE_MERGE);
  merge(members_.try_emplace(&stream, Member{other}).first->second.frontier,
        record.captured->frontier);
}

// Refusing.

void Captures::spoil(const Stream& stream) {
  const std::lock_guard lock(mutex_);
  if (const auto found = members_.find(&stream); found != members_.end())
    found->second.capture->isSpoiled = true;
}

// Spoils the capture of every stream for which the predicate holds, and fails if there is any.
template <class Predicate>
void Captures::spoilWhere(Status status, Predicate concerns) {
  if (!any()) return;
  const std::lock_guard lock(mutex_);
  bool isRefused = false;
  for (const auto& [stream, member] : members_)
    if (concerns(*stream, *member.capture)) isRefused = member.capture->isSpoiled = true;
  require(!isRefused, status);
}

void Captures::requireOutside(const Stream& stream) {
  spoilWhere(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
             [&](const Stream& member, const Capture&) { return &member == &stream; });
}

void Captures::requireRunsWork(const Stream& stream) {
  requireOutside(stream);
  spoilWhere(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT,
             [&](const Stream& member, const Capture&) { return isOrderedWith(stream, member); });
}

void Captures::requireNoneIn(const Context& context) {
  spoilWhere(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
             [&](const Stream& member, const Capture&) { return &member.context() == &context; });
}

void Captures::requireUnsafeCallAllowed() {
  spoilWhere(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, [](const Stream&, const Capture& capture) {
    // The laxer of the two modes decides.
    const CUstreamCaptureMode mode = std::max(threadMode, capture.mode);
    return mode == CU_STREAM_CAPTURE_MODE_GLOBAL || (mode == CU_STREAM_CAPTURE_MODE_THREAD_LOCAL &&
                                                     capture.thread == std::this_thread::get_id());
  });
}

void Captures::refuse(const CapturedPoint& point, bool spoils, Status status) {
  const std::lock_guard lock(mutex_);
  Capture* capture = find(point.capture);
  if (!capture) fail(CUDA_ERROR_INVALID_VALUE);
  capture->isSpoiled |= spoils;
  fail(status);
}

Captures& captures() { return immortal<Captures>(); }

}  // namespace hostwarp::core
