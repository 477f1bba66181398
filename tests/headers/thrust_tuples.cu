// As in CUDA 13.0, a vector's header is enough for tuples and pairs.
#include <thrust/device_vector.h>

int main() {
  return thrust::get<1>(thrust::make_tuple(1, 2)) != 2 || thrust::make_pair(3, 4).first != 3;
}
