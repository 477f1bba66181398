// Stream capture: a capturing stream's work becomes the nodes of a graph instead of running. Calls
// that cannot be recorded fail, and invalidate ("spoil") the capture.
#pragma once

#include <atomic>
#include <list>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <unordered_set>

#include "core/graphs/graph.h"
#include "core/work/event.h"

namespace hostwarp::core {

class Stream;

// What an event stands for when it was last recorded in a capture.
struct CapturedPoint {
  uint64_t capture;
  std::vector<Edge> frontier;
};

class Captures {
 public:
  struct Info {
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    uint64_t id = 0;
    CUgraph graph = nullptr;
    // What the next node would depend on. Valid until the next call on the stream.
    std::span<const CUgraphNode> nodes;
    std::span<const CUgraphEdgeData> edges;
  };

  // Whether any capture is in progress. If not, the checks below cost only this load.
  static bool any() { return count_.load(std::memory_order_acquire) > 0; }
  // The calling thread's mode says which captures forbid its unsafe calls.
  static CUstreamCaptureMode exchangeMode(CUstreamCaptureMode mode);

  // Into a new graph, if none is given.
  void begin(const Stream& stream, CUstreamCaptureMode mode, std::shared_ptr<Graph> graph = nullptr,
             std::vector<Edge> dependencies = {});
  CUgraph end(const Stream& stream);
  void forget(const Stream& stream);

  bool includes(const Stream& stream);
  Info info(const Stream& stream);
  void updateFrontier(const Stream& stream, const std::vector<Edge>& dependencies, bool replaces);

  // These need a stream that is in a capture.
  void submit(const Stream& stream, Operation operation);
  // `overlaps` marks a kernel that may start before the preceding kernels have ended.
  void add(const Stream& stream, Action action, bool overlaps = false);
  Address allocate(const Stream& stream, Pool& pool, uint64_t bytes);
  void free(const Stream& stream, Address address);
  void record(const Stream& stream, Event& event);
  void spoil(const Stream& stream);

  // For a capturing stream, or for an event recorded in a capture, which the stream then joins.
  void waitFor(const Stream& stream, const Event::Record& record);

  // For a call that no capture can record, and for work that has to run or be waited for now.
  void requireOutside(const Stream& stream);
  void requireRunsWork(const Stream& stream);
  void requireNoneIn(const Context& context);
  // For a call that would not be replayed with the graph, such as cudaMalloc.
  void requireUnsafeCallAllowed();
  // For a wait or a query by the host, or by a whole context.
  [[noreturn]] void refuse(const CapturedPoint& point, bool spoils,
                           Status status = CUDA_ERROR_CAPTURED_EVENT);

 private:
  struct Capture {
    uint64_t id;
    const Stream* origin;
    CUstreamCaptureMode mode;
    std::thread::id thread;
    std::shared_ptr<Graph> graph;
    bool ownsGraph;
    bool isSpoiled = false;
    std::vector<Edge> orphans;                  // The frontiers of streams that were destroyed.
    std::unordered_set<const Node*> abandoned;  // Nodes that the program removed from a frontier.
  };

  struct Member {
    Capture* capture;
    std::vector<Edge> frontier;
    std::vector<CUgraphNode> lentNodes;
    std::vector<CUgraphEdgeData> lentEdges;
  };

  template <class AddNode>
  Node& extend(const Stream& stream, AddNode addNode);
  Member& activeMember(const Stream& stream);
  Capture* find(uint64_t id);
  bool isJoined(const Capture& capture) const;
  void close(Capture& capture, bool keepsGraph);
  template <class Predicate>
  void spoilWhere(Status status, Predicate concerns);

  static inline constinit std::atomic<size_t> count_ = 0;

  std::mutex mutex_;
  std::list<Capture> captures_;
  std::unordered_map<const Stream*, Member> members_;
};

Captures& captures();

}  // namespace hostwarp::core
