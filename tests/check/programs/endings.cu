// Performs the steps that it is given: a bug, what happens round it, and how the process ends.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

__global__ void overrun(char* bytes, int count) {
  if (threadIdx.x < count) bytes[threadIdx.x] = 1;
}

int main(int, char** steps) {
  char* bytes = nullptr;
  while (*++steps) {
    const std::string step = *steps;
    if (step == "start") cudaMalloc(&bytes, 8);
    if (step == "sound" || step == "bug") {
      overrun<<<1, 32>>>(bytes, step == "bug" ? 11 : 8);
      if (cudaDeviceSynchronize() != cudaSuccess) return 99;
    }
    if (step == "fork" && fork() != 0) {
      wait(nullptr);
      return 0;
    }
    if (step == "orphan" && fork() != 0) return 0;
    if (step == "close") closefrom(STDIN_FILENO);
    if (step == "fill") {
      const rlimit few{100, 100};
      setrlimit(RLIMIT_NOFILE, &few);
      while (open("/dev/null", O_RDONLY) >= 0) {
      }
    }
    if (step == "forget") clearenv();
    if (step == "nap") usleep(300'000);
    if (step == "_exit") _exit(0);
    if (step == "quick_exit") quick_exit(0);
    if (step == "exit256") exit(256);
    if (step == "exec") execlp("true", "true", nullptr);
    if (step == "kill") raise(SIGKILL);
  }
}
