// Smoothing a ring of cells that is split between MPI ranks, each with a device of its own. Before
// every step, neighbours exchange their edge cells, the halo.
//
//   mpirun -n 2 hostwarp run --devices 2 ./mpi_halo
#include <mpi.h>

#include <utility>
#include <vector>

#include "../check.h"

constexpr int kCellsPerRank = 4096, kBlock = 256, kSteps = 50;

__host__ __device__ unsigned blend(unsigned left, unsigned middle, unsigned right) {
  return (left + 2 * middle + right) / 4;
}

// A rank's cells are 1 to kCellsPerRank, with one cell of halo on each side.
__global__ void smooth(const unsigned* cells, unsigned* next) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
  next[i] = blend(cells[i - 1], cells[i], cells[i + 1]);
}

// Not every MPI takes device pointers, so a cell travels from device to host, to host, to device.
void pass(const unsigned* edge, int toRank, unsigned* halo, int fromRank) {
  unsigned cell = 0;
  CHECK(cudaMemcpy(&cell, edge, sizeof cell, cudaMemcpyDeviceToHost));
  MPI_Sendrecv_replace(&cell, 1, MPI_UNSIGNED, toRank, 0, fromRank, 0, MPI_COMM_WORLD,
                       MPI_STATUS_IGNORE);
  CHECK(cudaMemcpy(halo, &cell, sizeof cell, cudaMemcpyHostToDevice));
}

std::vector<unsigned> smoothOnDevice(const unsigned* share, int left, int right) {
  constexpr size_t kBytes = kCellsPerRank * sizeof(unsigned);
  unsigned *cells = nullptr, *next = nullptr;
  CHECK(cudaMalloc(&cells, kBytes + 2 * sizeof(unsigned)));
  CHECK(cudaMalloc(&next, kBytes + 2 * sizeof(unsigned)));
  CHECK(cudaMemcpy(cells + 1, share, kBytes, cudaMemcpyHostToDevice));
  for (int step = 0; step < kSteps; ++step) {
    pass(cells + kCellsPerRank, right, cells, left);
    pass(cells + 1, left, cells + kCellsPerRank + 1, right);
    smooth<<<kCellsPerRank / kBlock, kBlock>>>(cells, next);
    CHECK(cudaGetLastError());
    std::swap(cells, next);
  }
  std::vector<unsigned> result(kCellsPerRank);
  CHECK(cudaMemcpy(result.data(), cells + 1, kBytes, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(cells));
  CHECK(cudaFree(next));
  return result;
}

std::vector<unsigned> smoothOnHost(std::vector<unsigned> ring) {
  const size_t size = ring.size();
  std::vector<unsigned> next(size);
  for (int step = 0; step < kSteps; ++step) {
    for (size_t i = 0; i < size; ++i)
      next[i] = blend(ring[(i + size - 1) % size], ring[i], ring[(i + 1) % size]);
    std::swap(ring, next);
  }
  return ring;
}

int main(int argc, char** argv) {
  int rank = 0, ranks = 0, devices = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  CHECK(cudaGetDeviceCount(&devices));
  CHECK(cudaSetDevice(rank % devices));

  std::vector<unsigned> ring(size_t{kCellsPerRank} * ranks);
  for (size_t i = 0; i < ring.size(); ++i) ring[i] = i * i % 100'003;
  const size_t first = size_t{kCellsPerRank} * rank;
  const auto mine = smoothOnDevice(&ring[first], (rank + ranks - 1) % ranks, (rank + 1) % ranks);

  const auto expected = smoothOnHost(ring);
  int right = 0;
  for (int i = 0; i < kCellsPerRank; ++i) right += mine[i] == expected[first + i];
  MPI_Allreduce(MPI_IN_PLACE, &right, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) std::printf("%d of %zu cells right on %d ranks\n", right, ring.size(), ranks);
  MPI_Finalize();
  return size_t(right) == ring.size() ? EXIT_SUCCESS : EXIT_FAILURE;
}
