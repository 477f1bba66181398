// Performs the steps that it is given, one after another. See main.c.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

constexpr int kCount = 1000;

__global__ void twice(int* values) { values[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }
__global__ void thrice(int* values) { values[blockIdx.x * blockDim.x + threadIdx.x] *= 3; }
__global__ void forever(volatile int* started) {
  for (*started = 1; *started;) {
  }
}

void printSum(void (*kernel)(int*)) {
  int values[kCount], *device = nullptr, sum = 0;
  for (int i = 0; i < kCount; ++i) values[i] = i;
  cudaMalloc(&device, sizeof values);
  cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice);
  kernel<<<10, kCount / 10>>>(device);
  cudaMemcpy(values, device, sizeof values, cudaMemcpyDeviceToHost);
  cudaFree(device);
  for (const int value : values) sum += value;
  if (const cudaError_t error = cudaGetLastError())
    printf("error %d\n", error);
  else
    printf("%d\n", sum);
}

void startForever() {
  int* started = nullptr;
  if (cudaMallocHost(&started, sizeof(int)) != cudaSuccess) exit(EXIT_FAILURE);
  *started = 0;
  forever<<<4, 32>>>(started);
  if (cudaGetLastError() != cudaSuccess) exit(EXIT_FAILURE);
  while (!*static_cast<volatile int*>(started)) usleep(1000);
  puts("running");
}

volatile sig_atomic_t childSignals = 0;

void printTraces() {
  const bool hasChild = waitpid(-1, nullptr, WNOHANG | __WALL) != -1;
  printf("%d signals, %s\n", int{childSignals}, hasChild ? "a child" : "no child");
}

void reuseDescriptors() {
  closefrom(STDERR_FILENO + 1);
  while (dup(STDOUT_FILENO) < 100) {
  }
}

void printWhetherAllAreOpen() {
  int number = 0;
  while (fcntl(number, F_GETFD) >= 0) ++number;
  puts(number > 100 ? "all open" : "one was closed");
}

}  // namespace

extern "C" void perform(const char* name) {
  const std::string step = name;
  if (step == "twice") printSum(twice);
  if (step == "thrice") printSum(thrice);
  if (step == "forever") startForever();
  if (step == "synchronize") cudaDeviceSynchronize();
  if (step == "watch") signal(SIGCHLD, [](int) { childSignals = childSignals + 1; });
  if (step == "traces") printTraces();
  if (step == "reuse-descriptors") reuseDescriptors();
  if (step == "reuse-on-signal") signal(SIGUSR1, [](int) { reuseDescriptors(); });
  if (step == "all-open") printWhetherAllAreOpen();
  if (step == "change-folder" && chdir("/") != 0) exit(EXIT_FAILURE);
  if (step == "pause") getchar();
  fflush(stdout);
}

// Follows the constructor that registers this file's kernels.
static const struct Early {
  Early() {
    if (const char* step = getenv("EARLY_STEP")) perform(step);
  }
} early;
