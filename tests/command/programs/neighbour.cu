// A program with habits of its own. It performs the steps that it is given, one after another.
#include <cuda.h>
#include <fcntl.h>
#include <pthread.h>
#include <ucontext.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr size_t kMiB = 1 << 20, kSmallStack = 16 << 10;
constexpr int kLiveValues = 256;

template <int Amount>
__global__ void add(int* value) {
  *value += Amount;
}

// Its values cannot all stay in registers, and the warp runs as one vector.
__global__ void rotate(double* data, int rounds) {
  double values[kLiveValues];
#pragma unroll
  for (int i = 0; i < kLiveValues; ++i) values[i] = data[i * 32 + threadIdx.x] + 1;
#pragma unroll 1
  while (rounds-- > 0) {
#pragma unroll
    for (int i = 0; i < kLiveValues; ++i) values[i] += values[(i + 1) % kLiveValues];
    __syncwarp();
  }
#pragma unroll
  for (int i = 0; i < kLiveValues; ++i) data[i * 32 + threadIdx.x] = values[i];
}

void must(int status) {
  if (status == 0) return;
  printf("error %d\n", status);
  exit(EXIT_FAILURE);
}

std::vector<int*> sums;

template <int Amount>
int* newSum() {
  int* sum = nullptr;
  must(cudaMallocManaged(&sum, 3 * kMiB));
  *sum = 40;
  add<Amount><<<1, 1>>>(sum);
  must(cudaGetLastError());
  must(cudaDeviceSynchronize());
  return sum;
}

void sumsOnThreads() {
  int *first = nullptr, *second = nullptr;
  std::thread one([&] { first = newSum<3>(); }), other([&] { second = newSum<4>(); });
  one.join();
  other.join();
  sums.insert(sums.end(), {first, second});
}

// Under every number that Hostwarp may have had.
void openOwnFile() {
  const int file = open("own.txt", O_RDWR | O_CREAT | O_TRUNC, 0600);
  must(write(file, "mine", 4) != 4);
  while (dup(file) < 100) {
  }
}

void requireOwnFileOpen() {
  for (int number = STDERR_FILENO + 1; number <= 100; ++number) must(fcntl(number, F_GETFD));
}

// The physical memory is made before the descriptors are closed, and mapped afterwards.
void mapAcrossClosing() {
  must(cudaFree(nullptr));
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemGenericAllocationHandle memory;
  CUdeviceptr range;
  must(cuMemCreate(&memory, 2 * kMiB, &properties, 0));
  closefrom(STDERR_FILENO + 1);
  openOwnFile();
  must(cuMemAddressReserve(&range, 4 * kMiB, 0, 0, 0));
  for (const size_t offset : {0 * kMiB, 2 * kMiB})
    must(cuMemMap(range + offset, 2 * kMiB, 0, memory, 0));
  must(cuMemSetAccess(range, 4 * kMiB, &access, 1));
  must(cuMemsetD32(range, 7, 1));
  must(cuMemcpyDtoH(sums.emplace_back(new int), range + 2 * kMiB, sizeof(int)));
}

// Takes each kind in turn, without touching it.
void exhaustMemory() {
  constexpr size_t kPiece = 32 * kMiB;
  size_t before = 0, after = 0, total = 0, granted = 0;
  must(cudaMemGetInfo(&before, &total));
  for (void* piece; cudaMallocManaged(&piece, kPiece) == cudaSuccess; granted += kPiece) {
    if (cudaMalloc(&piece, kPiece) == cudaSuccess) granted += kPiece;
    if (cudaMallocHost(&piece, kPiece) == cudaSuccess) granted += kPiece;
  }
  must(cudaMemGetInfo(&after, &total));
  printf("%zu of %zu, %zu granted, %zu left\n", before / kMiB, total / kMiB, granted / kMiB,
         after / kMiB);
}

void runLargeFrames() {
  double* data = nullptr;
  must(cudaMallocManaged(&data, kLiveValues * 32 * sizeof(double)));
  // Some launches are left to the workers.
  for (int launch = 0; launch < 20; ++launch) {
    memset(data, 0, kLiveValues * 32 * sizeof(double));
    rotate<<<1, 32>>>(data, 3);
    while (launch % 4 == 0 && cudaStreamQuery(nullptr) == cudaErrorNotReady) usleep(100);
    must(cudaDeviceSynchronize());
  }
  must(cudaFree(data + 1) != cudaErrorInvalidValue);
  sums.push_back(new int(data[0]));
}

void onSmallThread() {
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  must(pthread_attr_setstacksize(&attributes, kSmallStack));
  const auto start = [](void*) -> void* { return runLargeFrames(), nullptr; };
  must(pthread_create(&thread, &attributes, start, nullptr));
  pthread_join(thread, nullptr);
}

// What lies below its stack must stay as it is.
void onFibre() {
  std::vector<char> memory(kMiB, 'x');
  ucontext_t caller, fibre;
  getcontext(&fibre);
  fibre.uc_stack = {&memory[kMiB - kSmallStack], 0, kSmallStack};
  fibre.uc_link = &caller;
  makecontext(&fibre, runLargeFrames, 0);
  swapcontext(&caller, &fibre);
  must(std::string(memory.data(), kMiB - kSmallStack).find_first_not_of('x') != std::string::npos);
}

void inDeepHostFunction() {
  const auto function = [](void*) {
    volatile char deep[kMiB];
    for (size_t i = kMiB; i > 0; i -= 1024) deep[i - 1] = 5;
    sums.push_back(new int(deep[1023]));
  };
  must(cudaLaunchHostFunc(nullptr, function, nullptr));
  must(cudaDeviceSynchronize());
}

}  // namespace

int main(int, char** steps) {
  while (*++steps) {
    const std::string step = *steps;
    void* large = nullptr;
    if (step == "one") sums.push_back(newSum<1>());
    if (step == "two") sums.push_back(newSum<2>());
    if (step == "threads") sumsOnThreads();
    if (step == "print") puts("buffered");
    if (step == "log") fputs("a line for the log\n", stderr);
    if (step == "fault") add<1><<<1, 1>>>(nullptr), cudaDeviceSynchronize();
    if (step == "close") closefrom(STDERR_FILENO + 1);
    if (step == "open") openOwnFile();
    if (step == "still-open") requireOwnFileOpen();
    if (step == "map") mapAcrossClosing();
    if (step == "exhaust") exhaustMemory();
    if (step == "large") must(cudaMalloc(&large, 512 * kMiB));
    if (step == "shell") must(system(*++steps));
    if (step == "small-thread") onSmallThread();
    if (step == "fibre") onFibre();
    if (step == "host-function") inDeepHostFunction();
  }
  for (const int* sum : sums) printf("%d\n", *sum);
}
