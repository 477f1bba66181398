// Host memory that is registered as read-only cannot be written by the device.
// skip: check
// Its last kernel faults on purpose.
#include <sys/mman.h>

#include "api_check.h"

__global__ void copy(int* to, const int* from) { *to = *from; }

int main() {
  constexpr size_t bytes = 1 << 16;
  int* data = device_zeros<int>(1);
  int* pages = static_cast<int*>(
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  pages[0] = 7;
  MUST(cudaHostRegister(pages, bytes, cudaHostRegisterReadOnly));
  copy<<<1, 1>>>(data, pages);
  show("a kernel reads it", download(data, 1));
  show("copy from it", cudaMemcpy(data, pages, 4, cudaMemcpyHostToDevice));
  show("copy to it", cudaMemcpy(pages + 1, data, 4, cudaMemcpyDeviceToHost));
  show("fill it", cudaMemset(pages + 2, 1, 4));
  show("then", cudaDeviceSynchronize());
  show("its words", pages[0], pages[1], pages[2]);
  copy<<<1, 1>>>(pages + 3, data);
  show("a kernel writes it", cudaDeviceSynchronize());
  show("that word", pages[3]);
}
