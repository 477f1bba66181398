#include "core/graphs/graph.h"

#include <algorithm>
#include <set>
#include <unordered_set>

namespace hostwarp::core {
namespace {

using FreedBy = GraphStorage::FreedBy;

// How many of an allocation node's nearest ancestors are searched for freed memory to reuse.
constexpr size_t kAncestorsSearched = 512;

bool isKernel(const Action& action) { return typeOf(action) == CU_GRAPH_NODE_TYPE_KERNEL; }

// Only kernels can let what depends on them start early.
void checkEdge(const Action& from, const Action& to, const CUgraphEdgeData& data) {
  require(data.to_port == 0 && data.from_port <= CU_GRAPH_KERNEL_NODE_PORT_LAUNCH_ORDER &&
          std::ranges::count(data.reserved, 0) == std::ssize(data.reserved));
  if (data.type == CU_GRAPH_DEPENDENCY_TYPE_DEFAULT) {
    require(data.from_port == CU_GRAPH_KERNEL_NODE_PORT_DEFAULT ||
            (data.from_port == CU_GRAPH_KERNEL_NODE_PORT_LAUNCH_ORDER && isKernel(from)));
  } else {
    require(data.type == CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC && isKernel(from) && isKernel(to));
  }
}

bool isLinked(const Node& from, const Node& to) {
  const auto names = [](const std::vector<Edge>& edges, const Node& node) {
    return std::ranges::find(edges, &node, &Edge::node) != edges.end();
  };
  return from.dependents().size() < to.dependencies().size() ? names(from.dependents(), to)
                                                             : names(to.dependencies(), from);
}

void erase(std::vector<Edge>& edges, const Node& node) {
  std::erase_if(edges, [&](const Edge& edge) { return edge.node == &node; });
}

bool isNamedByKernels(const Node& node) {
  const auto* kernel = std::get_if<actions::RunKernel>(&node.action());
  return kernel && kernel->deviceNode;
}

}  // namespace

void Node::setParameters(NodeContents contents) {
  const Action action = withParameters(contents_.action, std::move(contents.action));
  graph_.adopt(contents);
  for (const std::shared_ptr<Graph>& body : bodies()) Graph::withdraw(body->handle());
  // Copy, not move, so that the argument pointers given to the program stay valid.
  contents_.action = action;
  contents_.bodies = std::move(contents.bodies);
}

std::shared_ptr<Graph> Graph::create() {
  auto graph = std::make_shared<Graph>();
  publish(graph);
  return graph;
}

Graph::~Graph() {
  for (Node* node : nodes_) forget(*node);
}

void Graph::forget(Node& node) {
  for (const std::shared_ptr<Graph>& body : node.bodies()) withdraw(body->handle());
  Node::withdraw(node.handle());
}

// Nodes.

void Graph::checkDependencies(std::span<const Edge> dependencies, const Action& action) const {
  std::unordered_set<const Node*> seen;
  for (const Edge& edge : dependencies) {
    require(&edge.node->graph_ == this && seen.insert(edge.node).second);
    checkEdge(edge.node->action(), action, edge.data);
  }
}

void Graph::adopt(const NodeContents& contents) {
  for (const std::shared_ptr<Graph>& body : contents.bodies) {
    require(!body->parent_ && !body->isBeingCaptured);
    for (const Graph* outer = this; outer; outer = outer->parent_) require(outer != body.get());
    body->parent_ = this;
    publish(body);
  }
}

Node& Graph::add(NodeContents contents, std::span<const Edge> dependencies) {
  checkDependencies(dependencies, contents.action);
  adopt(contents);
  const auto node = std::make_shared<Node>(*this, std::move(contents));
  node->dependencies_.assign(dependencies.begin(), dependencies.end());
  for (const Edge& edge : dependencies) edge.node->dependents_.push_back({node.get(), edge.data});
  node->place_ = nodes_.insert(nodes_.end(), node.get());
  Node::publish(node);
  return *node;
}

void Graph::remove(Node& node) {
  require(!isBeingCaptured, CUDA_ERROR_ILLEGAL_STATE);
  require(!hasMemoryNodes_ && !isNamedByKernels(node), CUDA_ERROR_NOT_SUPPORTED);
  for (const Edge& edge : node.dependencies_) erase(edge.node->dependents_, node);
  for (const Edge& edge : node.dependents_) erase(edge.node->dependencies_, node);
  if (const auto* branch = std::get_if<actions::Branch>(&node.action()))
    branch->condition->hasNode = false;
  nodes_.erase(node.place_);
  forget(node);
}

// Edges.

void Graph::connect(std::span<const NodeLink> links) {
  std::set<std::pair<Node*, Node*>> seen;
  for (const auto& [from, to, data] : links) {
    require(&from->graph_ == this && &to->graph_ == this && from != to);
    require(!isLinked(*from, *to) && seen.emplace(from, to).second);
    checkEdge(from->action(), to->action(), data);
  }
  for (const auto& [from, to, data] : links) {
    from->dependents_.push_back({to, data});
    to->dependencies_.push_back({from, data});
  }
}

void Graph::disconnect(std::span<const NodeLink> links) {
  require(!isBeingCaptured, CUDA_ERROR_ILLEGAL_STATE);
  require(!hasMemoryNodes_, CUDA_ERROR_NOT_SUPPORTED);
  for (const NodeLink& link : links)
    require(&link.from->graph_ == this && isLinked(*link.from, *link.to));
  for (const NodeLink& link : links) {
    erase(link.from->dependents_, *link.to);
    erase(link.to->dependencies_, *link.from);
  }
}

// Memory.

Node& Graph::addAllocation(const GraphStorage::Placement& placement, uint64_t bytes,
                           std::span<const Edge> dependencies) {
  require(bytes > 0);
  checkDependencies(dependencies, actions::Nothing{});
  std::shared_ptr<GraphStorage> storage = takeFreedStorage(placement, bytes, dependencies);
  if (!storage) storage = GraphStorage::create(placement, bytes);
  storage->graph = handle();
  storage->freedBy = FreedBy::Nobody;
  hasMemoryNodes_ = true;
  return add({actions::Allocate{std::move(storage), bytes}}, dependencies);
}

std::shared_ptr<GraphStorage> Graph::takeFreedStorage(const GraphStorage::Placement& placement,
                                                      uint64_t bytes, std::span<const Edge> after) {
  if (freed_.empty()) return nullptr;
  std::vector<const Node*> ancestors;
  std::unordered_set<const Node*> seen;
  const auto visit = [&](std::span<const Edge> edges) {
    for (const Edge& edge : edges)
      if (seen.insert(edge.node).second) ancestors.push_back(edge.node);
  };
  visit(after);
  for (size_t next = 0; next < std::min(ancestors.size(), kAncestorsSearched); ++next) {
    const auto freed = freed_.find(ancestors[next]);
    if (freed != freed_.end() && freed->second->placement() == placement &&
        freed->second->range().size >= bytes)
      return std::move(freed_.extract(freed).mapped());
    visit(ancestors[next]->dependencies_);
  }
  return nullptr;
}

Node& Graph::addFree(Address address, std::span<const Edge> dependencies) {
  const std::shared_ptr<GraphStorage> storage = GraphStorage::at(address);
  const FreedBy by = storage->graph == handle() ? FreedBy::OwnGraph : FreedBy::OtherGraphs;
  require(storage->freedBy == FreedBy::Nobody ||
          (storage->freedBy == by && by == FreedBy::OtherGraphs));
  Node& node = add({actions::Free{storage}}, dependencies);
  storage->freedBy = by;
  if (by == FreedBy::OwnGraph) freed_.emplace(&node, storage);
  hasMemoryNodes_ = true;
  return node;
}

// Conditions.

CUgraphConditionalHandle Graph::addCondition(Context& context, std::optional<uint32_t> atLaunch) {
  return conditions_.emplace_back(std::make_shared<Condition>(context, atLaunch))->handle();
}

std::shared_ptr<Condition> Graph::findCondition(CUgraphConditionalHandle handle) const {
  for (const Graph* graph = this; graph; graph = graph->parent_) {
    const auto& all = graph->conditions_;
    const auto found = std::ranges::find(all.rbegin(), all.rend(), handle, &Condition::handle);
    if (found != all.rend()) return *found;
  }
  fail(CUDA_ERROR_INVALID_VALUE);
}

Node& Graph::addBranch(CUgraphConditionalHandle handle, CUgraphConditionalNodeType type,
                       unsigned bodies, std::span<const Edge> dependencies) {
  const std::shared_ptr<Condition> condition = findCondition(handle);
  require(!condition->hasNode && bodies > 0);
  require(type == CU_GRAPH_COND_TYPE_SWITCH || (type == CU_GRAPH_COND_TYPE_IF && bodies <= 2) ||
          (type == CU_GRAPH_COND_TYPE_WHILE && bodies == 1));
  NodeContents contents{actions::Branch{type, condition}};
  while (bodies-- > 0) contents.bodies.push_back(std::make_shared<Graph>());
  Node& node = add(std::move(contents), dependencies);
  condition->hasNode = true;
  return node;
}

// Copies.

bool Graph::isUnique() const {
  return hasMemoryNodes_ || !conditions_.empty() ||
         std::ranges::any_of(nodes_, [](const Node* node) {
           return node->type() == CU_GRAPH_NODE_TYPE_CONDITIONAL || isNamedByKernels(*node) ||
                  std::ranges::any_of(node->bodies(), &Graph::isUnique);
         });
}

std::shared_ptr<Graph> Graph::clone() const {
  require(!isUnique(), CUDA_ERROR_NOT_SUPPORTED);
  auto clone = std::make_shared<Graph>();
  clone->userObjects = userObjects;
  std::unordered_map<const Node*, Node*> copies;
  for (const Node* node : nodes_) {
    NodeContents contents = node->contents_;
    for (std::shared_ptr<Graph>& body : contents.bodies) body = body->clone();
    Node& copy = clone->add(std::move(contents), {});
    copies.emplace(node, &copy);
    clone->copies_.emplace(node->handle(), copy.handle());
  }
  for (const Node* node : nodes_) {
    Node* copy = copies.at(node);
    for (const Edge& edge : node->dependencies_)
      copy->dependencies_.push_back({copies.at(edge.node), edge.data});
    for (const Edge& edge : node->dependents_)
      copy->dependents_.push_back({copies.at(edge.node), edge.data});
  }
  return clone;
}

Node* Graph::copyOf(const Node& original) const {
  const auto found = copies_.find(original.handle());
  return found == copies_.end() ? nullptr : Node::find(found->second).get();
}

}  // namespace hostwarp::core
