// Two processes order their streams with an event, and what is refused on the way.
#include "peer.h"

constexpr unsigned kShared = cudaEventInterprocess | cudaEventDisableTiming;

__global__ void append_digit(int* number, int digit) { *number = *number * 10 + digit; }

static void importer(Peer& peer) {
  const auto handle = peer.receive<cudaIpcEventHandle_t>();
  const auto memory = peer.receive<cudaIpcMemHandle_t>();
  load_kernels(append_digit);
  cudaEvent_t event, again;
  cudaIpcEventHandle_t junk = {};
  show("opening zeros", cudaIpcOpenEventHandle(&event, junk));
  std::memcpy(&junk, &memory, sizeof junk);
  show("opening a handle of memory", cudaIpcOpenEventHandle(&event, junk));
  MUST(cudaIpcOpenEventHandle(&event, handle));
  show("opening it again", cudaIpcOpenEventHandle(&again, handle));
  show("  gives the same event", again == event);
  show("exporting an opened event", cudaIpcGetEventHandle(&junk, again));
  show("destroying the second", cudaEventDestroy(again));
  show("before any record", cudaEventQuery(event), cudaEventSynchronize(event));
  float time;
  show("timing it", cudaEventElapsedTime(&time, event, event));
  int* number;
  MUST(cudaIpcOpenMemHandle((void**)&number, memory, cudaIpcMemLazyEnablePeerAccess));
  const cudaStream_t stream = new_stream();
  peer.take_turn();

  show("while the exporter's stream is held", cudaEventQuery(event));
  MUST(cudaStreamWaitEvent(stream, event));
  append_digit<<<1, 1, 0, stream>>>(number, 2);
  linger();
  show("  a stream that waits for it", cudaStreamQuery(stream));
  peer.take_turn();
  MUST(cudaStreamSynchronize(stream));
  show("afterwards", cudaEventQuery(event), download(number, 1));

  Gate gate;
  gate.hold(stream);
  append_digit<<<1, 1, 0, stream>>>(number, 3);
  show("the importer records it", cudaEventRecord(event, stream));
  peer.take_turn();
  gate.open();
  peer.await();

  show("an event recorded before its export",
       cudaIpcOpenEventHandle(&again, peer.receive<cudaIpcEventHandle_t>()));
  show("  is pending", cudaEventQuery(again));
  peer.wake();
  show("  and is reached", cudaEventSynchronize(again));
  peer.take_turn();
  show("after the exporter has destroyed it", cudaEventQuery(again));
  show("  and the importer does", cudaEventDestroy(again));
  MUST(cudaIpcCloseMemHandle(number));
}

int main() {
  Peer peer(importer);
  load_kernels(append_digit);
  int supported;
  MUST(cudaDeviceGetAttribute(&supported, cudaDevAttrIpcEventSupport, 0));
  cudaDeviceProp properties;
  MUST(cudaGetDeviceProperties(&properties, 0));
  show("supported", supported, properties.ipcEventSupported);

  cudaEvent_t event = new_event(kShared), other;
  cudaIpcEventHandle_t handle;
  show("exporting a plain event", cudaIpcGetEventHandle(&handle, new_event()));
  show("exporting one without timing",
       cudaIpcGetEventHandle(&handle, new_event(cudaEventDisableTiming)));
  show("exporting null", cudaIpcGetEventHandle(&handle, nullptr));
  MUST(cudaIpcGetEventHandle(&handle, event));
  show("opening its own handle", cudaIpcOpenEventHandle(&other, handle));

  int* number = device_zeros<int>(1);
  cudaIpcMemHandle_t memory;
  MUST(cudaIpcGetMemHandle(&memory, number));
  peer.send(handle);
  peer.send(memory);
  peer.await();

  const cudaStream_t stream = new_stream(), second_stream = new_stream();
  Gate gate, later_gate;
  gate.hold(stream);
  append_digit<<<1, 1, 0, stream>>>(number, 1);
  MUST(cudaEventRecord(event, stream));
  peer.take_turn();
  gate.open();
  peer.take_turn();

  // Only the way through the other process orders this kernel after the first.
  show("  and the exporter finds it", cudaEventQuery(event));
  MUST(cudaStreamWaitEvent(second_stream, event));
  append_digit<<<1, 1, 0, second_stream>>>(number, 4);
  peer.wake();
  MUST(cudaStreamSynchronize(second_stream));
  show("  and waits for it", cudaEventQuery(event), download(number, 1));

  other = new_event(kShared | cudaEventBlockingSync);
  later_gate.hold(stream);
  MUST(cudaEventRecord(other, stream));
  MUST(cudaIpcGetEventHandle(&handle, other));
  peer.wake();
  peer.send(handle);
  peer.await();
  later_gate.open();
  peer.await();
  MUST(cudaEventDestroy(other));
  peer.wake();
  show("the importer exits with", peer.exit_status());
}
