// What each call does to a capture, and what captured calls become.
// skip: check
// The bad copy and the unordered fill are deliberate, and the checker would report them.
#include "graph_check.h"

static cudaStream_t stream, other;
static int *number, *device;

template <class Action>
static void during_capture(const char* label, Action action, cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
  MUST(cudaStreamBeginCapture(stream, mode));
  append<<<1, 1, 0, stream>>>(number, 1);
  const cudaError_t status = action();
  cudaGraph_t graph = nullptr;
  const cudaError_t ended = cudaStreamEndCapture(stream, &graph);
  show(label, status, "then", ended, graph ? as_text(types_of(graph)) + ", edges " + as_text(edge_count(graph)) : "no graph");
  cudaGetLastError();
}
#define DURING_CAPTURE(...) during_capture(#__VA_ARGS__, [&] { return __VA_ARGS__; })

template <class Action>
static cudaError_t in_another_thread(Action action) {
  cudaError_t status;
  std::thread([&] { status = action(); }).join();
  return status;
}

static cudaGraph_t graph_in_progress() {
  cudaStreamCaptureStatus status;
  cudaGraph_t graph;
  MUST(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph));
  return graph;
}

static void single_calls() {
  static int pageable[1024];
  void *pointer, *doomed = device_zeros<int>(1), *pinned = pinned_zeros<int>(1);
  int* managed;
  MUST(cudaMallocManaged(&managed, 4));
  cudaEvent_t event = new_event(), finished = new_event(), fresh = new_event();
  MUST(cudaEventRecord(finished, other));
  cudaGraph_t graph = new_graph(), clone;
  add_kernel(graph, {}, append, number, 2);
  cudaGraphExec_t executable = instantiate(graph), made;
  cudaStreamCaptureStatus status;
  size_t bytes;
  int priority;
  unsigned flags;
  unsigned long long id;
  float time;
  MUST(cudaDeviceSynchronize());

  DURING_CAPTURE(cudaFree(doomed));
  DURING_CAPTURE(cudaFree(nullptr));
  DURING_CAPTURE(cudaMallocHost(&pointer, 4));
  DURING_CAPTURE(cudaFreeHost(pinned));
  DURING_CAPTURE(cudaMallocManaged(&pointer, 4));
  DURING_CAPTURE(cudaHostRegister(pageable + 512, 4, 0));
  DURING_CAPTURE(cudaMemGetInfo(&bytes, &bytes));
  DURING_CAPTURE(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
  DURING_CAPTURE(cudaMemcpy(pageable, device, 4, cudaMemcpyDeviceToHost));
  DURING_CAPTURE(cudaMemset(device, 0, 4));
  DURING_CAPTURE(cudaMemcpyAsync(pageable, device, 4, cudaMemcpyDeviceToHost, other));
  DURING_CAPTURE(cudaMallocAsync(&pointer, 4, other));
  DURING_CAPTURE(cudaFreeAsync(pointer, other));
  DURING_CAPTURE(cudaStreamSynchronize(other));
  DURING_CAPTURE(cudaStreamQuery(other));
  DURING_CAPTURE(cudaStreamSynchronize(0));
  DURING_CAPTURE(cudaEventQuery(finished));
  DURING_CAPTURE(cudaEventSynchronize(finished));
  DURING_CAPTURE(cudaEventElapsedTime(&time, finished, finished));
  DURING_CAPTURE(cudaStreamIsCapturing(0, &status));
  DURING_CAPTURE(cudaGraphInstantiate(&made, graph));
  DURING_CAPTURE(cudaGraphLaunch(executable, other));
  DURING_CAPTURE(cudaStreamDestroy(new_stream()));

  DURING_CAPTURE(cudaMemcpyAsync(device, pageable, 4, cudaMemcpyHostToDevice, stream));
  DURING_CAPTURE(cudaMemcpyAsync(pageable, device, 4, cudaMemcpyDeviceToHost, stream));
  DURING_CAPTURE(cudaMemcpyAsync(pageable, pageable + 1, 4, cudaMemcpyHostToHost, stream));
  DURING_CAPTURE(cudaMemcpyAsync(device, number, 0, cudaMemcpyDefault, stream));
  DURING_CAPTURE(cudaMemcpyAsync(device, number, 1 << 20, cudaMemcpyDefault, stream));
  DURING_CAPTURE(cudaMemset2DAsync(device, 16, 0, 4, 2, stream));
  DURING_CAPTURE(cudaMemset3DAsync(make_cudaPitchedPtr(device, 16, 16, 3), 0, make_cudaExtent(4, 2, 2), stream));
  DURING_CAPTURE(cudaMemPrefetchAsync(managed, 4, {cudaMemLocationTypeDevice, 0}, 0, stream));
  DURING_CAPTURE(cudaStreamAttachMemAsync(stream, managed));
  DURING_CAPTURE(cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t, void*) {}, nullptr, 0));
  DURING_CAPTURE((append<<<1, 2000, 0, stream>>>(number, 1), cudaGetLastError()));
  DURING_CAPTURE(cudaGraphLaunch(executable, stream));
  DURING_CAPTURE(cudaGraphUpload(executable, stream));
  DURING_CAPTURE(cudaStreamGetPriority(stream, &priority));
  DURING_CAPTURE(cudaStreamGetFlags(stream, &flags));
  DURING_CAPTURE(cudaStreamGetId(stream, &id));
  DURING_CAPTURE(cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal));
  DURING_CAPTURE(cudaStreamWaitEvent(stream, finished, cudaEventWaitExternal));
  DURING_CAPTURE(cudaStreamWaitEvent(stream, fresh));
  DURING_CAPTURE((cudaEventRecord(event, stream), cudaEventSynchronize(event)));
  DURING_CAPTURE((cudaEventRecord(event, stream), cudaEventElapsedTime(&time, event, event)));
  DURING_CAPTURE((cudaEventRecord(event, stream), cudaStreamWaitEvent(0, event)));
  DURING_CAPTURE((cudaEventRecord(event, stream), cudaStreamWaitEvent(stream, event, cudaEventWaitExternal)));
  DURING_CAPTURE((cudaEventRecord(event, stream), cudaStreamWaitEvent(other, event)));
  show("an event of a capture that has ended", cudaEventQuery(event), cudaEventSynchronize(event),
       cudaEventElapsedTime(&time, event, event), cudaStreamWaitEvent(other, event));
  DURING_CAPTURE(cudaStreamWaitEvent(stream, event));
  MUST(cudaEventRecord(event, stream));
  show("recorded again", cudaEventSynchronize(event));
  DURING_CAPTURE(cudaGraphInstantiate(&made, graph_in_progress()));
  DURING_CAPTURE(cudaGraphClone(&clone, graph_in_progress()));
  DURING_CAPTURE(cudaGraphDestroy(graph_in_progress()));
  DURING_CAPTURE(cudaGraphDestroyNode(nodes_of(graph_in_progress())[0]));
  DURING_CAPTURE((add_empty(graph_in_progress()), cudaSuccess));
  DURING_CAPTURE(cudaStreamUpdateCaptureDependencies(stream, nullptr, nullptr, 0, cudaStreamSetCaptureDependencies));
  DURING_CAPTURE(cudaStreamUpdateCaptureDependencies(stream, nodes_of(graph).data(), nullptr, 1));
  show("dependencies with no capture", cudaStreamUpdateCaptureDependencies(stream, nullptr, nullptr, 0));
}

static void modes_and_threads() {
  void* pointer;
  cudaGraph_t graph;
  const auto allocate_in_mode = [&](cudaStreamCaptureMode mode) {
    MUST(cudaThreadExchangeStreamCaptureMode(&mode));
    const cudaError_t status = cudaMalloc(&pointer, 4);
    MUST(cudaThreadExchangeStreamCaptureMode(&mode));
    return status;
  };
  show("an unknown mode", cudaStreamBeginCapture(stream, cudaStreamCaptureMode(3)));
  DURING_CAPTURE(allocate_in_mode(cudaStreamCaptureModeRelaxed));
  DURING_CAPTURE(allocate_in_mode(cudaStreamCaptureModeThreadLocal));
  DURING_CAPTURE(in_another_thread([&] { return allocate_in_mode(cudaStreamCaptureModeThreadLocal); }));
  DURING_CAPTURE(in_another_thread([&] { return cudaStreamEndCapture(stream, &graph); }));
  const auto relaxed = cudaStreamCaptureModeRelaxed;
  during_capture("relaxed, ended by another thread", [&] { return in_another_thread([&] { return cudaStreamEndCapture(stream, &graph); }); }, relaxed);
  during_capture("relaxed, cudaDeviceSynchronize", cudaDeviceSynchronize, relaxed);
  during_capture("relaxed, cudaFree", [&] { return cudaFree(pointer); }, relaxed);

  cudaEvent_t event = new_event();
  during_capture("end in the joined stream", [&] {
    MUST(cudaEventRecord(event, stream));
    MUST(cudaStreamWaitEvent(other, event));
    return cudaStreamEndCapture(other, &graph);
  });
  during_capture("merge two captures", [&] {
    MUST(cudaStreamBeginCapture(other, cudaStreamCaptureModeGlobal));
    MUST(cudaEventRecord(event, stream));
    const cudaError_t status = cudaStreamWaitEvent(other, event);
    show("the other capture", cudaStreamEndCapture(other, &graph));
    return status;
  });
  during_capture("join what the stream already follows", [&] {
    MUST(cudaEventRecord(event, stream));
    append<<<1, 1, 0, stream>>>(number, 2);
    MUST(cudaStreamWaitEvent(stream, event));
    append<<<1, 1, 0, stream>>>(number, 3);
    return cudaGetLastError();
  });
  during_capture("fork, and join with nothing in between", [&] {
    MUST(cudaEventRecord(event, stream));
    MUST(cudaStreamWaitEvent(other, event));
    append<<<1, 1, 0, other>>>(number, 2);
    MUST(cudaEventRecord(event, other));
    MUST(cudaStreamWaitEvent(stream, event));
    append<<<1, 1, 0, stream>>>(number, 3);
    return cudaGetLastError();
  });

  cudaStream_t doomed = new_stream();
  MUST(cudaStreamBeginCapture(doomed, cudaStreamCaptureModeGlobal));
  show("destroy a capturing stream", cudaStreamDestroy(doomed));
  show("allocate afterwards", cudaMalloc(&pointer, 4));

  stream = new_stream(cudaStreamDefault);
  cudaStreamCaptureStatus status;
  during_capture("blocking stream, ask the legacy one", [&] { return cudaStreamIsCapturing(0, &status); });
  during_capture("blocking stream, wait for the legacy one", [&] { return cudaStreamSynchronize(0); }, relaxed);
  stream = cudaStreamPerThread;
  during_capture("the thread's own stream", cudaGetLastError);
}

static void into_a_graph() {
  cudaGraph_t graph = new_graph(), ended;
  cudaGraphNode_t first = add_kernel(graph, {}, append, number, 1);
  add_empty(graph);
  MUST(cudaStreamBeginCaptureToGraph(stream, graph, &first, nullptr, 1, cudaStreamCaptureModeGlobal));
  show("a second capture into it", cudaStreamBeginCaptureToGraph(other, graph, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
  cudaStreamEndCapture(other, &ended);
  cudaLaunchAttribute attributes[2] = {{cudaLaunchAttributeProgrammaticStreamSerialization}, {cudaLaunchAttributePriority}};
  attributes[0].val.programmaticStreamSerializationAllowed = 1;
  attributes[1].val.priority = -2;
  const cudaLaunchConfig_t config = {1, 1, 0, stream, attributes, 2};
  MUST(cudaLaunchKernelEx(&config, append, device, 2));
  MUST(cudaStreamEndCapture(stream, &ended));
  cudaGraphNode_t second;
  cudaGraphEdgeData data;
  cudaLaunchAttributeValue value;
  size_t count = 1;
  MUST(cudaGraphNodeGetDependentNodes(first, &second, &data, &count));
  MUST(cudaGraphKernelNodeGetAttribute(second, cudaLaunchAttributePriority, &value));
  show("captured into a graph", ended == graph, int(data.from_port), int(data.type), value.priority);

  MUST(cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
  cudaStreamSynchronize(stream);
  show("a failed capture into it", cudaStreamEndCapture(stream, &ended));
}

int main() {
  stream = new_stream();
  other = new_stream();
  number = pinned_zeros<int>(1);
  device = device_zeros<int>(64);
  load_kernels(append);
  single_calls();
  modes_and_threads();
  into_a_graph();
}
