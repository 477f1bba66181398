// A user object is destroyed when the program, its graphs and their launches have all let go.
#include "graph_check.h"

static std::atomic<int> destroyed;

static cudaUserObject_t new_object(unsigned references) {
  cudaUserObject_t object;
  MUST(cudaUserObjectCreate(&object, nullptr, [](void*) { ++destroyed; }, references, cudaUserObjectNoDestructorSync));
  return object;
}

static bool survives() {
  linger();
  return destroyed == 0;
}

static bool ends() { return eventually([] { return destroyed.exchange(0) == 1; }); }

int main() {
  cudaUserObject_t object;
  show("without the flag", cudaUserObjectCreate(&object, nullptr, [](void*) {}, 1, 0));
  show("without references", cudaUserObjectCreate(&object, nullptr, [](void*) {}, 0, cudaUserObjectNoDestructorSync));
  show("without a destructor", cudaUserObjectCreate(&object, nullptr, nullptr, 1, cudaUserObjectNoDestructorSync));
  object = new_object(2);
  show("retain none", cudaUserObjectRetain(object, 0));
  MUST(cudaUserObjectRetain(object, 1));
  MUST(cudaUserObjectRelease(object, 2));
  show("one reference left", survives());
  MUST(cudaUserObjectRelease(object));
  show("none", ends());

  cudaGraph_t graph = new_graph(), clone;
  object = new_object(1);
  MUST(cudaGraphRetainUserObject(graph, object, 2));
  MUST(cudaUserObjectRelease(object));
  MUST(cudaGraphReleaseUserObject(graph, object));
  show("held by a graph", survives());
  show("release from a graph that does not hold it", cudaGraphReleaseUserObject(new_graph(), object));
  MUST(cudaGraphReleaseUserObject(graph, object));
  show("released by it", ends());

  add_kernel(graph, {}, append, device_zeros<int>(1), 1);
  MUST(cudaGraphRetainUserObject(graph, new_object(1), 1, cudaGraphUserObjectMove));
  MUST(cudaGraphClone(&clone, graph));
  MUST(cudaGraphDestroy(graph));
  show("held by a clone", survives());
  cudaGraphExec_t executable = instantiate(clone);
  MUST(cudaGraphDestroy(clone));
  show("by an executable", survives());
  cudaStream_t stream = new_stream();
  MUST(cudaGraphUpload(executable, stream));
  Gate gate;
  gate.hold(stream);
  MUST(cudaGraphLaunch(executable, stream));
  MUST(cudaGraphExecDestroy(executable));
  show("by a launch", survives());
  gate.open();
  MUST(cudaDeviceSynchronize());
  show("which has ended", ends());
}
