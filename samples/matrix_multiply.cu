// Shared memory and barriers: a block computes one tile of a matrix product.
#include <initializer_list>

#include "check.h"

constexpr int kTile = 16;

// c = a * b, for square matrices whose size need not be a multiple of the tile's.
__global__ void multiply(const float* a, const float* b, float* c, int size) {
  // The threads of a block share these, so each element is fetched once and used kTile times.
  __shared__ float tileOfA[kTile][kTile], tileOfB[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * kTile + y, column = blockIdx.x * kTile + x;

  float sum = 0;
  for (int start = 0; start < size; start += kTile) {
    tileOfA[y][x] = row < size && start + x < size ? a[row * size + start + x] : 0;
    tileOfB[y][x] = column < size && start + y < size ? b[(start + y) * size + column] : 0;
    __syncthreads();  // Both tiles are complete.
    for (int k = 0; k < kTile; ++k) sum += tileOfA[y][k] * tileOfB[k][x];
    __syncthreads();  // Nobody still reads them.
  }
  if (row < size && column < size) c[row * size + column] = sum;
}

int main() {
  constexpr int kSize = 200, kCount = kSize * kSize;
  // Managed memory can be used from both sides, with no copies.
  float *a = nullptr, *b = nullptr, *c = nullptr;
  for (float** matrix : {&a, &b, &c}) CHECK(cudaMallocManaged(matrix, kCount * sizeof(float)));
  for (int i = 0; i < kCount; ++i) {
    a[i] = i % 7 - 3;  // Small integers, so that every sum is exact.
    b[i] = i % 11 - 5;
  }

  constexpr int kTiles = (kSize + kTile - 1) / kTile;
  multiply<<<dim3(kTiles, kTiles), dim3(kTile, kTile)>>>(a, b, c, kSize);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());

  int correct = 0;
  for (int i = 0; i < kCount; ++i) {
    float sum = 0;
    for (int k = 0; k < kSize; ++k) sum += a[i / kSize * kSize + k] * b[k * kSize + i % kSize];
    correct += c[i] == sum;
  }
  for (float* matrix : {a, b, c}) CHECK(cudaFree(matrix));
  std::printf("%d of %d elements of the product are right\n", correct, kCount);
  return correct == kCount ? EXIT_SUCCESS : EXIT_FAILURE;
}
