// CUDA cannot be called from its own callbacks, or in a child forked after it has started.
// libs: -lcuda
#include <sys/wait.h>
#include <unistd.h>

#include "api_check.h"

static void attempt_calls(void* place) {
  const std::string where = static_cast<const char*>(place);
  void* pointer;
  int count;
  show(where + ", allocate", cudaMalloc(&pointer, 4));
  show(where + ", query", cudaStreamQuery(0));
  show(where + ", synchronize", cudaDeviceSynchronize());
  show(where + ", count devices", cudaGetDeviceCount(&count));
}

int main() {
  cudaStream_t stream = new_stream();
  MUST(cudaLaunchHostFunc(stream, attempt_calls, (void*)"in a host function"));
  show("afterwards", cudaDeviceSynchronize());
  show("null host function", cudaLaunchHostFunc(stream, nullptr, nullptr));

  if (fork() == 0) {
    attempt_calls((void*)"in a child");
    show("in a child, cuInit", cuInit(0));
    _exit(0);
  }
  int status = -1;
  wait(&status);
  show("the child exits normally", status == 0);
  show("the parent goes on", download(device_zeros<int>(2), 2));
}
