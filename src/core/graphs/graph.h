// A graph as the program builds it. As in CUDA, one thread at a time may use a graph.
#pragma once

#include <list>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/graphs/action.h"
#include "core/graphs/storage.h"
#include "core/graphs/user_object.h"
#include "core/handles.h"

namespace hostwarp::core {

class Graph;
class Node;

struct Edge {
  Node* node;  // At the other end.
  CUgraphEdgeData data{};
};

struct NodeLink {
  Node* from;
  Node* to;
  CUgraphEdgeData data{};
};

// All of a node but its place in a graph.
struct NodeContents {
  Action action;
  std::vector<std::shared_ptr<Graph>> bodies;
};

class Node : public Published<Node, CUgraphNode> {
 public:
  Node(Graph& graph, NodeContents contents) : graph_(graph), contents_(std::move(contents)) {}

  Graph& graph() const { return graph_; }
  const Action& action() const { return contents_.action; }
  CUgraphNodeType type() const { return typeOf(action()); }
  const std::vector<std::shared_ptr<Graph>>& bodies() const { return contents_.bodies; }
  const std::vector<Edge>& dependencies() const { return dependencies_; }
  const std::vector<Edge>& dependents() const { return dependents_; }

  // Fails if the node is of another type.
  template <class T>
  T& as() {
    require(std::holds_alternative<T>(action()));
    return std::get<T>(contents_.action);
  }

  void setParameters(NodeContents contents);

  // Storage for the arrays that the program is pointed to when it reads the parameters back.
  struct Lent {
    std::vector<void*> arguments;
    std::vector<CUgraph> bodies;
    std::vector<CUmemAccessDesc> grants;
    std::vector<CUstreamBatchMemOpParams> wordOperations;
  } lent;

 private:
  friend class Graph;

  Graph& graph_;
  NodeContents contents_;
  std::vector<Edge> dependencies_, dependents_;
  std::list<Node*>::iterator place_;
};

class Graph : public Published<Graph, CUgraph> {
 public:
  static std::shared_ptr<Graph> create();
  ~Graph();

  // In the order in which they were added.
  const std::list<Node*>& nodes() const { return nodes_; }
  // Null unless it is a node's body.
  const Graph* parent() const { return parent_; }

  Node& add(NodeContents contents, std::span<const Edge> dependencies);
  Node& addAllocation(const GraphStorage::Placement& placement, uint64_t bytes,
                      std::span<const Edge> dependencies);
  Node& addFree(Address address, std::span<const Edge> dependencies);
  Node& addBranch(CUgraphConditionalHandle handle, CUgraphConditionalNodeType type, unsigned bodies,
                  std::span<const Edge> dependencies);
  void remove(Node& node);

  // These change all of the edges or none.
  void connect(std::span<const NodeLink> links);
  void disconnect(std::span<const NodeLink> links);

  CUgraphConditionalHandle addCondition(Context& context, std::optional<uint32_t> atLaunch);
  const std::vector<std::shared_ptr<Condition>>& conditions() const { return conditions_; }

  // Whether the graph has memory nodes, conditions or device-updatable nodes. Those cannot be
  // copied, so such a graph cannot be cloned, and has only one executable at a time.
  bool isUnique() const;
  std::shared_ptr<Graph> clone() const;
  // Null unless this is a clone of the node's graph, and still has the node's copy.
  Node* copyOf(const Node& original) const;

  UserReferences userObjects;
  bool isBeingCaptured = false;
  CUgraphExec latestExecutable = nullptr;

 private:
  friend class Node;

  void checkDependencies(std::span<const Edge> dependencies, const Action& action) const;
  void adopt(const NodeContents& contents);
  static void forget(Node& node);
  std::shared_ptr<GraphStorage> takeFreedStorage(const GraphStorage::Placement& placement,
                                                 uint64_t bytes, std::span<const Edge> after);
  std::shared_ptr<Condition> findCondition(CUgraphConditionalHandle handle) const;

  const Graph* parent_ = nullptr;
  std::list<Node*> nodes_;  // Owned by the table of handles.
  std::vector<std::shared_ptr<Condition>> conditions_;
  std::unordered_map<CUgraphNode, CUgraphNode> copies_;
  bool hasMemoryNodes_ = false;
  // Storage that later allocation nodes may reuse, by the node that frees it.
  std::unordered_map<const Node*, std::shared_ptr<GraphStorage>> freed_;
};

}  // namespace hostwarp::core
