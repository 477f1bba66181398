#include <vector>

#include "scenario.h"

constexpr int kCount = 64;

__global__ void produce(int* values) {
  values[threadIdx.x] = threadIdx.x;  // <- event legacy_stream host_waits download graph_branches
}

__global__ void consume(const int* values, int* out) {
  const int i = threadIdx.x;
  out[i] = values[i] + 1;  // <- event legacy_stream host_waits fill_in_other_stream graph_branches
}

cudaEvent_t recordedIn(cudaStream_t stream) {
  cudaEvent_t event = nullptr;
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  cudaEventRecord(event, stream);
  return event;
}

SCENARIO(event, "stream-race") {
  int *values = zeros(kCount), *out = zeros(kCount);
  const cudaStream_t first = newStream(), second = newStream();
  const cudaEvent_t tooEarly = recordedIn(first);
  produce<<<1, kCount, 0, first>>>(values);
  cudaStreamWaitEvent(second, faulty ? tooEarly : recordedIn(first));
  consume<<<1, kCount, 0, second>>>(values, out);
}

SCENARIO(legacy_stream, "stream-race") {
  int *values = zeros(kCount), *out = zeros(kCount);
  produce<<<1, kCount>>>(values);
  consume<<<1, kCount, 0, newStream(faulty ? cudaStreamNonBlocking : cudaStreamDefault)>>>(values,
                                                                                           out);
}

SCENARIO(host_waits, "stream-race") {
  int *values = zeros(kCount), *out = zeros(kCount);
  const cudaStream_t first = newStream(), second = newStream();
  produce<<<1, kCount, 0, first>>>(values);
  while (cudaStreamQuery(faulty ? second : first) == cudaErrorNotReady) {
  }
  consume<<<1, kCount, 0, second>>>(values, out);
}

SCENARIO(download, "stream-race") {
  int *values = zeros(kCount), *pinned = nullptr;
  cudaMallocHost(&pinned, kCount * sizeof(int));
  const cudaStream_t stream = newStream();
  produce<<<1, kCount, 0, stream>>>(values);
  cudaMemcpyAsync(pinned, values, kCount * sizeof(int), cudaMemcpyDeviceToHost,
                  faulty ? newStream() : stream);
}

SCENARIO(fill_in_other_stream, "stream-race") {
  int *values = zeros(2 * kCount), *out = zeros(kCount);
  consume<<<1, kCount, 0, newStream()>>>(values, out);
  cudaMemsetAsync(values + kCount - faulty, 0, kCount * sizeof(int), newStream());
}

SCENARIO(graph_branches, "stream-race") {
  int *values = zeros(kCount), *left = zeros(kCount), *right = zeros(kCount);
  const cudaStream_t trunk = newStream(), branch = newStream();
  cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal);
  const cudaEvent_t start = recordedIn(trunk);
  produce<<<1, kCount, 0, trunk>>>(values);
  cudaStreamWaitEvent(branch, faulty ? start : recordedIn(trunk));
  consume<<<1, kCount, 0, branch>>>(values, left);
  consume<<<1, kCount, 0, trunk>>>(values, right);
  cudaStreamWaitEvent(trunk, recordedIn(branch));
  consume<<<1, kCount, 0, trunk>>>(left, values);
  cudaGraphLaunch(launchCapture(trunk), branch);
  consume<<<1, kCount, 0, branch>>>(left, right);
}

SCENARIO(second_reader, "stream-race") {
  int *values = zeros(kCount), *left = zeros(kCount), *right = zeros(kCount);
  const cudaStream_t first = newStream(), second = newStream();
  consume<<<1, kCount, 0, first>>>(values, left);
  consume<<<1, kCount, 0, second>>>(values, right);
  if (!faulty) cudaStreamWaitEvent(second, recordedIn(first));
  produce<<<1, kCount, 0, second>>>(values);
}

SCENARIO(earlier_reader, "stream-race") {
  int *values = zeros(2 * kCount), *out = zeros(kCount);
  const cudaStream_t reader = newStream(), writer = newStream();
  consume<<<1, kCount, 0, reader>>>(values, out);
  cudaStreamWaitEvent(writer, recordedIn(reader));
  consume<<<1, kCount, 0, reader>>>(values + kCount, out);
  cudaStreamSynchronize(faulty ? writer : reader);
  produce<<<1, kCount, 0, writer>>>(values + kCount);
}

void uploadAndConsume(size_t count, bool waits, cudaStream_t stream) {
  int *values = zeros(count), *out = zeros(kCount);
  const std::vector<int> pageable(count);
  cudaMemcpy(values, pageable.data(), count * sizeof(int), cudaMemcpyHostToDevice);  // <- upload
  if (waits) cudaStreamSynchronize(nullptr);
  consume<<<1, kCount, 0, stream>>>(values + count - kCount, out);
}

SCENARIO(upload, "upload-race") { uploadAndConsume(1 << 18, !faulty, newStream()); }

SCENARIO(upload_before_blocking_stream, "upload-race") {
  uploadAndConsume(1 << 18, false, newStream(faulty ? cudaStreamNonBlocking : cudaStreamDefault));
}

SCENARIO(short_upload, "upload-race") {
  uploadAndConsume(faulty ? 1 << 20 : 1 << 10, false, newStream());
}

struct FreedAtExit {
  ~FreedAtExit() { cudaFree(values); }
  int* values = nullptr;
};

SCENARIO(leak, "leak") {
  int* values = undefined(kCount);
  static FreedAtExit owner;
  if (!faulty) owner.values = values;
}
