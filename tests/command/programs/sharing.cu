// Scenes between two processes in which Hostwarp promises more than a GPU does. The argument names
// one.
#include <csignal>
#include <map>
#include <random>

#include "../../conformance/peer.h"

constexpr int kSecret = 0x5ec2e7, kNobody = 65534;
constexpr size_t kChunk = 2 << 20;
constexpr unsigned kShared = cudaEventInterprocess | cudaEventDisableTiming;

__global__ void fill(int* data, size_t count, int value) {
  for (size_t i = threadIdx.x; i < count; i += blockDim.x) data[i] = value;
}

__global__ void add(int* data, int amount) { data[threadIdx.x] += amount; }

__global__ void count_secrets(const int* data, int* found) {
  for (size_t i = threadIdx.x; i < kChunk / sizeof(int); i += blockDim.x)
    if (data[i] == kSecret) atomicAdd(found, 1);
}

// Counts in the first and last ints, and apart from them, until the second int is set.
__global__ void count_until_told(volatile int* data, size_t last, volatile int* rounds) {
  while (data[1] == 0) data[0] = data[0] + 1, data[last] = data[last] + 1, *rounds = *rounds + 1;
}

__global__ void write_and_signal(int* data, volatile int* flag, int value) {
  *data = value;
  __threadfence_system();
  *flag = 1;
}

__global__ void await_and_add(volatile int* flag, int* data) {
  while (*flag == 0) continue;
  __threadfence_system();
  *data += 1;
}

static int* filled(size_t count, int value) {
  int* data = device_zeros<int>(count);
  fill<<<1, 256>>>(data, count, value);
  MUST(cudaDeviceSynchronize());
  return data;
}

static void send_memory(Peer& peer, void* data) {
  cudaIpcMemHandle_t handle;
  MUST(cudaIpcGetMemHandle(&handle, data));
  peer.send(handle);
}

static int* receive_memory(Peer& peer) {
  void* data;
  MUST(cudaIpcOpenMemHandle(&data, peer.receive<cudaIpcMemHandle_t>(), 1));
  return static_cast<int*>(data);
}

static cudaEvent_t send_event(Peer& peer) {
  const cudaEvent_t event = new_event(kShared);
  cudaIpcEventHandle_t handle;
  MUST(cudaIpcGetEventHandle(&handle, event));
  peer.send(handle);
  return event;
}

static cudaEvent_t receive_event(Peer& peer) {
  cudaEvent_t event;
  MUST(cudaIpcOpenEventHandle(&event, peer.receive<cudaIpcEventHandle_t>()));
  return event;
}

static void neighbours() {
  Peer peer([](Peer& peer) {
    const int* data = receive_memory(peer);
    for (int round = 0; round < 2; ++round) {
      int* found = device_zeros<int>(1);
      count_secrets<<<1, 256>>>(data, found);
      show("first, last, secrets", download(data, 1), download(data + 24, 1), download(found, 1));
      peer.take_turn();
    }
  });
  filled(25, kSecret);
  MUST(cudaFree(filled(1000, kSecret)));
  int* data = filled(25, 1);
  filled(25, kSecret);
  send_memory(peer, data);
  peer.await();
  MUST(cudaFree(data));
  for (int i = 0; i < 10; ++i) filled(25, kSecret);
  peer.take_turn();
  peer.wake();
}

static void export_in_use() {
  constexpr size_t kCount = 4 << 20;
  Peer peer([](Peer& peer) {
    MUST(cudaMemset(receive_memory(peer) + 1, 1, 4)), MUST(cudaDeviceSynchronize());
  });
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  int *data = filled(kCount, 7), *rounds = pinned_zeros<int>(1);
  MUST(cudaMemset(data + 1, 0, 4));
  count_until_told<<<1, 1>>>(data, kCount - 1, rounds);
  eventually([&] { return *static_cast<volatile int*>(rounds) > 0; });
  send_memory(peer, data);
  MUST(cudaDeviceSynchronize());
  show("lost", *rounds + 7 - download(data, 1)[0], *rounds + 7 - download(data + kCount - 1, 1)[0]);
  // And under a fill.
  for (int round = 1; round <= 5; ++round) {
    data = filled(kCount, 7);
    cudaIpcMemHandle_t handle;
    MUST(cudaMemsetAsync(data, round, kCount * sizeof(int)));
    MUST(cudaIpcGetMemHandle(&handle, data));
    MUST(download(data, kCount) != std::vector<int>(kCount, round * 0x01010101));
    MUST(cudaFree(data));
  }
}

// Both sides change allocations that come and go, and the exporter holds them against a model.
static void random_life() {
  struct Order {
    size_t count;
    int value;
  };
  Peer peer([](Peer& peer) {
    for (Order order; (order = peer.receive<Order>()).count > 0; peer.wake()) {
      int* data = receive_memory(peer);
      fill<<<1, 256>>>(data, order.count, order.value);
      MUST(cudaIpcCloseMemHandle(data));
    }
  });
  std::mt19937 random(1);
  std::vector<std::pair<int*, Order>> live;
  for (int step = 1; step <= 600; ++step) {
    if (live.size() < 20) {
      const size_t count = 1 + random() % (step % 16 ? 3000 : 600'000);
      live.push_back({filled(count, step), {count, step}});
    }
    const auto chosen = live.begin() + random() % live.size();
    auto& [data, order] = *chosen;
    MUST(download(data, order.count) != std::vector<int>(order.count, order.value));
    if (random() % 3 == 0) {
      MUST(cudaFree(data));
      live.erase(chosen);
      continue;
    }
    order.value = -step;
    peer.send(order);
    send_memory(peer, data);
    peer.await();
  }
  peer.send(Order{});
  show("the importer exits with", peer.exit_status());
}

template <bool kExporterIsNobody>
static void other_user() {
  Peer peer([](Peer& peer) {
    const auto memory = peer.receive<cudaIpcMemHandle_t>();
    const auto handle = peer.receive<cudaIpcEventHandle_t>();
    void* data;
    cudaEvent_t event;
    MUST(cudaFree(nullptr));
    if (!kExporterIsNobody) MUST(setuid(kNobody));
    show("opening", cudaIpcOpenMemHandle(&data, memory, 1) == cudaSuccess,
         cudaIpcOpenEventHandle(&event, handle) == cudaSuccess);
  });
  int* data = device_zeros<int>(1);
  if (kExporterIsNobody) MUST(setuid(kNobody));
  send_memory(peer, data);
  send_event(peer);
  peer.exit_status();
}

static void both_killed() {
  Peer peer([](Peer& peer) {
    receive_memory(peer);
    MUST(cudaEventRecord(receive_event(peer)));
    raise(SIGKILL);
  });
  send_memory(peer, device_zeros<int>(1));
  send_event(peer);
  show("killed by", peer.exit_status());
  raise(SIGKILL);
}

static void recorder_killed() {
  Peer peer([](Peer& peer) {
    Gate gate;
    gate.hold(nullptr);
    MUST(cudaEventRecord(receive_event(peer)));
    peer.take_turn();
    raise(SIGKILL);
  });
  const cudaEvent_t event = send_event(peer);
  peer.await();
  MUST(cudaStreamWaitEvent(nullptr, event));
  peer.wake();
  show("waiting", cudaDeviceSynchronize());
}

static void recorder_exits_at_once() {
  Peer peer([](Peer& peer) {
    int* data = receive_memory(peer);
    const cudaEvent_t event = receive_event(peer);
    load_kernels(add);
    MUST(cudaLaunchHostFunc(nullptr, [](void*) { linger(); }, nullptr));
    add<<<1, 1>>>(data, 5);
    MUST(cudaEventRecord(event));
  });
  int* data = device_zeros<int>(1);
  send_memory(peer, data);
  const cudaEvent_t event = send_event(peer);
  peer.exit_status();
  show("event, value", cudaEventSynchronize(event), download(data, 1));
}

// More than a machine has segments. A wait is for the record that was then the latest.
static void many_events() {
  constexpr int kEvents = 5000;
  Peer peer([](Peer& peer) {
    cudaEvent_t event;
    for (int i = 0; i < kEvents; ++i) event = receive_event(peer);
    const cudaStream_t stream = new_stream();
    peer.await();
    MUST(cudaStreamWaitEvent(stream, event));
    peer.take_turn();
    linger();
    show("the later record, and the wait for the earlier", cudaEventQuery(event),
         cudaStreamQuery(stream));
    peer.wake();
    show("then", cudaStreamSynchronize(stream));
  });
  cudaEvent_t event;
  for (int i = 0; i < kEvents; ++i) event = send_event(peer);
  const cudaStream_t held = new_stream(), idle = new_stream();
  Gate gate;
  gate.hold(held);
  MUST(cudaEventRecord(event, held));
  peer.take_turn();
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphExec_t executable;
  MUST(cudaGraphCreate(&graph, 0));
  MUST(cudaGraphAddEventRecordNode(&node, graph, nullptr, 0, event));
  MUST(cudaGraphInstantiate(&executable, graph, 0));
  MUST(cudaGraphLaunch(executable, idle));
  MUST(cudaStreamSynchronize(idle));
  peer.take_turn();
  gate.open();
  peer.exit_status();
}

// The exporter sees devices 1 and 2 of three, and uses the second.
static void other_device() {
  Peer peer([](Peer& peer) {
    int* data = receive_memory(peer);
    cudaPointerAttributes attributes;
    MUST(cudaPointerGetAttributes(&attributes, data));
    add<<<1, 1>>>(data, 1);
    show("device, value", attributes.device, download(data, 1));
    MUST(cudaSetDevice(1));
    add<<<1, 1>>>(data, 1);
    show("on a device that has not opened it", cudaDeviceSynchronize());
  });
  setenv("CUDA_VISIBLE_DEVICES", "1,2", 1);
  MUST(cudaSetDevice(1));
  int* data = filled(1, 41);
  send_memory(peer, data);
  peer.exit_status();
  MUST(cudaSetDevice(0));
  add<<<1, 1>>>(data, 1);
  show("on the exporter's other device", cudaDeviceSynchronize());
}

// Correct, though only the peer writes the first value, and orders the exporter's two streams.
static void ordered_by_peer() {
  Peer peer([](Peer& peer) {
    int *data = receive_memory(peer), *flags = receive_memory(peer);
    const cudaEvent_t event = receive_event(peer);
    fill<<<1, 1>>>(data, 1, 10);
    MUST(cudaDeviceSynchronize());
    peer.take_turn();
    MUST(cudaEventSynchronize(event));
    peer.wake();
    await_and_add<<<1, 1>>>(flags, data);
    write_and_signal<<<1, 1>>>(flags + 2, flags + 1, 0);
    MUST(cudaDeviceSynchronize());
  });
  load_kernels(add, write_and_signal, await_and_add);
  int *data, *own = device_zeros<int>(1), *flags = device_zeros<int>(3);
  MUST(cudaMalloc(&data, sizeof *data));
  send_memory(peer, data);
  send_memory(peer, flags);
  const cudaEvent_t event = send_event(peer);
  const cudaStream_t first = new_stream(), second = new_stream();
  peer.await();
  add<<<1, 1, 0, first>>>(data, 1);
  MUST(cudaEventRecord(event, first));
  peer.take_turn();
  add<<<1, 1, 0, second>>>(data, 1);
  await_and_add<<<1, 1, 0, first>>>(flags + 1, own);
  write_and_signal<<<1, 1, 0, second>>>(own, flags, 20);
  MUST(cudaDeviceSynchronize());
  show("values", download(data, 1), download(own, 1), peer.exit_status());
}

static void overrun() {
  Peer peer([](Peer& peer) { add<<<1, 32>>>(receive_memory(peer), 1), cudaDeviceSynchronize(); });
  send_memory(peer, device_zeros<int>(25));
  peer.exit_status();
}

static size_t free_bytes() {
  size_t bytes;
  MUST(cudaMemGetInfo(&bytes, nullptr));
  return bytes;
}

// Nothing touches the memory, so the machine itself cannot tell that it is taken.
static void one_device_for_two() {
  Peer peer([](Peer& peer) {
    void* data;
    MUST(cudaMalloc(&data, peer.receive<size_t>()));
    peer.take_turn();
    raise(SIGKILL);
  });
  const size_t all = free_bytes(), most = all / 3 * 2;
  void* data;
  peer.send(most);
  peer.await();
  show("less than half is free", free_bytes() < all / 2);
  show("as much again", cudaMalloc(&data, most));
  std::vector<void*> pieces;
  while (cudaMalloc(&data, 16 << 20) == cudaSuccess) pieces.push_back(data);
  show("in pieces, less than half", pieces.size() * (16 << 20) < all / 2);
  for (void* piece : pieces) MUST(cudaFree(piece));
  peer.wake();
  peer.exit_status();
  show("once the other is killed", cudaMalloc(&data, most));
}

__global__ void count_running(int* running, int* most) {
  atomicMax(most, atomicAdd(running, 1) + 1);
  float sum = 1;
  for (int i = 0; i < 30'000; ++i) sum = sum * 0.5f + blockIdx.x;
  atomicAdd(running, sum < 0 ? 0 : -1);
}

static int most_blocks_at_once() {
  static int* const counts = device_zeros<int>(2);
  MUST(cudaMemset(counts, 0, 2 * sizeof(int)));
  count_running<<<512, 1>>>(counts, counts + 1);
  return download(counts + 1, 1)[0];
}

// They take turns, so the machine has room for more blocks than either runs.
static void busy_by_turns() {
  Peer peer([](Peer& peer) {
    for (; peer.receive<bool>(); peer.wake()) most_blocks_at_once();
  });
  const int share = std::max<int>(std::thread::hardware_concurrency() / 2, 1);
  int in_a_row = 0;
  show("keeps to half of the CPUs", eventually([&] {
         peer.send(true), peer.await();
         in_a_row = most_blocks_at_once() <= share ? in_a_row + 1 : 0;
         return in_a_row == 5;
       }));
  peer.send(false);
}

int main(int, char** arguments) {
  const std::map<std::string, void (*)()> scenes = {
      {"neighbours", neighbours},           {"export_in_use", export_in_use},
      {"random_life", random_life},         {"other_importer", other_user<false>},
      {"other_exporter", other_user<true>}, {"both_killed", both_killed},
      {"recorder_killed", recorder_killed}, {"recorder_exits_at_once", recorder_exits_at_once},
      {"many_events", many_events},         {"other_device", other_device},
      {"ordered_by_peer", ordered_by_peer}, {"one_device_for_two", one_device_for_two},
      {"busy_by_turns", busy_by_turns},     {"overrun", overrun}};
  scenes.at(arguments[1])();
}
