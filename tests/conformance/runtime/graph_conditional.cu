// If, else, switch and while nodes, with conditions that kernels set.
#include "graph_check.h"

using Condition = cudaGraphConditionalHandle;

__global__ void decide(Condition condition, const int* value) { cudaGraphSetConditional(condition, *value); }
__global__ void count_down(Condition condition, int* left) { cudaGraphSetConditional(condition, --*left > 0); }
__global__ void restart(Condition condition, int* left) { cudaGraphSetConditional(condition, *left = 2); }

static int *number, *value;

static Condition new_condition(cudaGraph_t graph, unsigned first = 0, unsigned flags = 0) {
  Condition condition;
  MUST(cudaGraphConditionalHandleCreate(&condition, graph, first, flags));
  return condition;
}

struct Conditional {
  Conditional(cudaGraph_t graph, Nodes after, Condition condition, cudaGraphConditionalNodeType type, unsigned size = 1) {
    cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
    parameters.conditional = {condition, type, size};
    status = cudaGraphAddNode(&node, graph, after.data(), nullptr, after.size(), &parameters);
    bodies = parameters.conditional.phGraph_out;
  }

  cudaError_t status;
  cudaGraphNode_t node;
  cudaGraph_t* bodies;
};

static cudaGraph_t choice(cudaGraphConditionalNodeType type, unsigned size, int first_digit = 1) {
  cudaGraph_t graph = new_graph();
  const Condition condition = new_condition(graph);
  Conditional branch(graph, {add_kernel(graph, {}, decide, condition, (const int*)value)}, condition, type, size);
  MUST(branch.status);
  for (unsigned i = 0; i < size; ++i) add_kernel(branch.bodies[i], {}, append, number, int(first_digit + i));
  add_kernel(graph, {branch.node}, append, number, 9);
  return graph;
}

static std::vector<int> outcomes(cudaGraphExec_t executable) {
  std::vector<int> numbers;
  for (*value = 0; *value < 4; ++*value) numbers.push_back(run(executable, number));
  return numbers;
}

static void loops() {
  cudaGraph_t graph = new_graph();
  const Condition outer = new_condition(graph, 1, cudaGraphCondAssignDefault);
  cudaGraph_t body = Conditional(graph, {}, outer, cudaGraphCondTypeWhile).bodies[0];
  const Condition inner = new_condition(body);
  Conditional nested(body, {add_kernel(body, {}, restart, inner, value + 1)}, inner, cudaGraphCondTypeWhile);
  MUST(nested.status);
  add_kernel(body, {nested.node}, append, number, 1);
  add_kernel(body, {}, count_down, outer, value);
  cudaStream_t stream = new_stream();
  MUST(cudaStreamBeginCaptureToGraph(stream, nested.bodies[0], nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
  append<<<1, 1, 0, stream>>>(number, 2);
  count_down<<<1, 1, 0, stream>>>(inner, value + 1);
  MUST(cudaStreamEndCapture(stream, nullptr));
  cudaGraphExec_t executable = instantiate(graph);
  for (int rounds : {3, 1}) {
    *value = rounds;
    show("nested loops", run(executable, number));
  }

  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  cudaStreamCaptureStatus status;
  const cudaGraphNode_t* frontier;
  size_t count;
  MUST(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph));
  const Condition condition = new_condition(graph);
  decide<<<1, 1, 0, stream>>>(condition, value);
  MUST(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &frontier, nullptr, &count));
  Conditional loop(graph, Nodes(frontier, frontier + count), condition, cudaGraphCondTypeWhile);
  add_kernel(loop.bodies[0], {}, count_down, condition, value);
  MUST(cudaStreamUpdateCaptureDependencies(stream, &loop.node, nullptr, 1, cudaStreamSetCaptureDependencies));
  append<<<1, 1, 0, stream>>>(number, 5);
  MUST(cudaStreamEndCapture(stream, &graph));
  *value = 20000;
  const int result = run(instantiate(graph), number);
  show("a long loop inside a capture", result, *value);
}

static void rules() {
  cudaGraph_t graph = new_graph(), clone;
  Condition condition;
  show("unknown flags", cudaGraphConditionalHandleCreate(&condition, graph, 0, 2));
  condition = new_condition(graph);
  show("a handle with no node", try_instantiate(graph));
  show("clone with a handle", cudaGraphClone(&clone, graph));
  show("if with three bodies", Conditional(graph, {}, condition, cudaGraphCondTypeIf, 3).status);
  show("while with two", Conditional(graph, {}, condition, cudaGraphCondTypeWhile, 2).status);
  show("switch with none", Conditional(graph, {}, condition, cudaGraphCondTypeSwitch, 0).status);
  show("no handle", Conditional(graph, {}, 0, cudaGraphCondTypeIf).status);
  Conditional branch(graph, {}, condition, cudaGraphCondTypeIf);
  show("a second node for the handle", Conditional(graph, {}, condition, cudaGraphCondTypeIf).status);
  cudaGraph_t body = branch.bodies[0];
  show("an empty body", try_instantiate(graph));
  show("a handle of the parent", Conditional(body, {}, new_condition(graph), cudaGraphCondTypeIf).status);
  show("a handle of an unrelated graph", Conditional(new_graph(), {}, new_condition(new_graph()), cudaGraphCondTypeIf).status);
  show("instantiate a body", try_instantiate(body));

  graph = choice(cudaGraphCondTypeIf, 1);
  cudaGraphNode_t node;
  show("clone", cudaGraphClone(&clone, graph));
  show("nest", cudaGraphAddChildGraphNode(&node, new_graph(), nullptr, 0, graph));
  cudaGraphExec_t executable = instantiate(graph);
  show("a second executable", try_instantiate(graph));
  show("update", try_update(executable, choice(cudaGraphCondTypeIf, 1, 5)));
  show("updated", outcomes(executable));
  show("update with another type", try_update(executable, choice(cudaGraphCondTypeSwitch, 1)));
  show("update with another size", try_update(executable, choice(cudaGraphCondTypeIf, 2)));

  const auto in_body = [](const char* label, auto add) {
    cudaGraph_t parent = new_graph();
    cudaGraphNode_t node;
    const cudaError_t status = add(&node, Conditional(parent, {}, new_condition(parent), cudaGraphCondTypeIf).bodies[0]);
    show(label, status, try_instantiate(parent));
  };
  in_body("a host node in a body", [](cudaGraphNode_t* node, cudaGraph_t body) {
    const cudaHostNodeParams host = {[](void*) {}};
    return cudaGraphAddHostNode(node, body, nullptr, 0, &host);
  });
  in_body("an event", [](cudaGraphNode_t* node, cudaGraph_t body) { return cudaGraphAddEventRecordNode(node, body, nullptr, 0, new_event()); });
  in_body("an allocation", [](cudaGraphNode_t* node, cudaGraph_t body) {
    int* address;
    return try_allocation(node, body, {}, 4, &address);
  });
  in_body("a copy to pinned memory", [](cudaGraphNode_t* node, cudaGraph_t body) {
    return cudaGraphAddMemcpyNode1D(node, body, nullptr, 0, number, device_zeros<int>(1), 4, cudaMemcpyDefault);
  });
  in_body("to pageable memory", [](cudaGraphNode_t* node, cudaGraph_t body) {
    static int pageable;
    return cudaGraphAddMemcpyNode1D(node, body, nullptr, 0, &pageable, device_zeros<int>(1), 4, cudaMemcpyDefault);
  });
}

int main() {
  number = pinned_zeros<int>(1);
  value = pinned_zeros<int>(2);
  show("if", outcomes(instantiate(choice(cudaGraphCondTypeIf, 1))));
  show("if and else", outcomes(instantiate(choice(cudaGraphCondTypeIf, 2))));
  show("switch", outcomes(instantiate(choice(cudaGraphCondTypeSwitch, 3))));
  loops();
  rules();
}
