#include "core/graphs/drawing.h"

#include <fmt/format.h>

#include "core/work/event.h"

namespace hostwarp::core {
namespace {

struct NodeStyle {
  const char* name;
  unsigned detailFlag;
};

// In the order of Action.
constexpr NodeStyle kKinds[std::variant_size_v<Action>] = {
    {"KERNEL", CU_GRAPH_DEBUG_DOT_FLAGS_KERNEL_NODE_PARAMS},
    {"MEMCPY", CU_GRAPH_DEBUG_DOT_FLAGS_MEMCPY_NODE_PARAMS},
    {"MEMSET", CU_GRAPH_DEBUG_DOT_FLAGS_MEMSET_NODE_PARAMS},
    {"HOST", CU_GRAPH_DEBUG_DOT_FLAGS_HOST_NODE_PARAMS},
    {"GRAPH", 0},
    {"EMPTY", 0},
    {"EVENT_WAIT", CU_GRAPH_DEBUG_DOT_FLAGS_EVENT_NODE_PARAMS},
    {"EVENT_RECORD", CU_GRAPH_DEBUG_DOT_FLAGS_EVENT_NODE_PARAMS},
    {"MEM_ALLOC", CU_GRAPH_DEBUG_DOT_FLAGS_MEM_ALLOC_NODE_PARAMS},
    {"MEM_FREE", CU_GRAPH_DEBUG_DOT_FLAGS_MEM_FREE_NODE_PARAMS},
    {"BATCH_MEM_OP", CU_GRAPH_DEBUG_DOT_FLAGS_BATCH_MEM_OP_NODE_PARAMS},
    {"CONDITIONAL", CU_GRAPH_DEBUG_DOT_FLAGS_CONDITIONAL_NODE_PARAMS},
    {"KERNEL", 0},
};

std::string textOf(const abi::Dim3& shape) {
  return fmt::format("({},{},{})", shape.x, shape.y, shape.z);
}

std::string textOf(const Extent& extent) {
  return fmt::format("{} x {} x {} bytes", extent.rowBytes, extent.rows, extent.slices);
}

std::string detailsOf(const Action& action) {
  constexpr const char* kBranches[] = {"IF", "WHILE", "SWITCH"};
  return std::visit(
      Overloaded{
          [](const actions::RunKernel& kernel) {
            const LaunchShape& shape = kernel.launch.shape;
            return fmt::format("<<<{},{},{}>>>", textOf(shape.grid), textOf(shape.block),
                               shape.dynamicSharedBytes);
          },
          [](const actions::CopyAction& transfer) {
            const Copy& copy = transfer.copy;
            return fmt::format("{} from {:#x} to {:#x}", textOf(copy.extent), copy.from.address,
                               copy.to.address);
          },
          [](const Fill& fill) {
            return fmt::format("{} at {:#x} with {:#x}", textOf(fill.extent), fill.to.address,
                               fill.value);
          },
          [](const HostCall& call) {
            return fmt::format("{}({})", reinterpret_cast<void*>(call.function), call.data);
          },
          [](const actions::WaitForEvent& wait) {
            return fmt::to_string(fmt::ptr(wait.event->handle()));
          },
          [](const actions::RecordEvent& record) {
            return fmt::to_string(fmt::ptr(record.event->handle()));
          },
          [](const actions::Allocate& allocation) {
            return fmt::format("{} bytes at {:#x}", allocation.bytes,
                               allocation.storage->range().begin);
          },
          [](const actions::Free& free) {
            return fmt::format("{:#x}", free.storage->range().begin);
          },
          [](const WordOperations& words) { return fmt::format("{} operations", words.size()); },
          [&](const actions::Branch& branch) { return std::string(kBranches[branch.type]); },
          [](const auto&) { return std::string(); }},
      action);
}

class DotDrawing {
 public:
  DotDrawing(const Graph& root, unsigned flags)
      : flags_(flags & CU_GRAPH_DEBUG_DOT_FLAGS_VERBOSE ? ~0U : flags), graphs_{&root} {
    // Bodies join the list as their nodes are drawn.
    for (size_t number = 1; number <= graphs_.size(); ++number) draw(*graphs_[number - 1], number);
  }

  std::string text() const { return "digraph dot {\n" + text_ + "}\n"; }

 private:
  void draw(const Graph& graph, size_t number) {
    text_ += fmt::format("subgraph cluster_{0} {{\nlabel=\"graph_{0}\"\n", number);
    std::unordered_map<const Node*, std::string> names;
    for (const Node* node : graph.nodes()) {
      const size_t index = names.size();
      names[node] = fmt::format("\"graph_{}_node_{}\"", number, index);
      text_ += fmt::format("{}[shape=\"rectangle\" label=\"{}\\n{}\"];\n", names[node], index,
                           labelOf(*node));
    }
    for (const Node* node : graph.nodes())
      for (const Edge& edge : node->dependents())
        text_ += fmt::format("{} -> {};\n", names[node], names[edge.node]);
    text_ += "}\n";
  }

  // A kernel's mangled name has no character that needs escaping.
  std::string labelOf(const Node& node) {
    const NodeStyle& kind = kKinds[node.action().index()];
    std::string label = kind.name;
    if (const auto* kernel = std::get_if<actions::RunKernel>(&node.action()))
      label += "\\n" + kernel->launch.function->description().name;
    if (const auto* library = std::get_if<actions::CallLibrary>(&node.action()))
      label += fmt::format("\\n{}", library->call.name);
    if (flags_ & kind.detailFlag) label += "\\n" + detailsOf(node.action());
    if (flags_ & CU_GRAPH_DEBUG_DOT_FLAGS_HANDLES)
      label += fmt::format("\\nhandle {}", fmt::ptr(node.handle()));
    for (const std::shared_ptr<Graph>& body : node.bodies()) {
      graphs_.push_back(body.get());
      label += fmt::format("\\ngraph_{}", graphs_.size());
    }
    return label;
  }

  const unsigned flags_;
  std::vector<const Graph*> graphs_;
  std::string text_;
};

}  // namespace

std::string draw(const Graph& graph, unsigned flags) { return DotDrawing(graph, flags).text(); }

}  // namespace hostwarp::core
