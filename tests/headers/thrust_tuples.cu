// As in CUDA 13.0, a vector's header is enough for tuples, pairs and streams.
#include <thrust/device_vector.h>

int main() {
  std::cout << std::flush;
  return thrust::get<1>(thrust::make_tuple(1, 2)) != 2 || thrust::make_pair(3, 4).first != 3;
}
