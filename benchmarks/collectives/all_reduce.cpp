// ncclAllReduce on device memory against MPI_Allreduce on host memory, for 64 MiB of floats.
//
//   mpicxx -O2 -DOMPI_SKIP_MPICXX -IBUILD/include all_reduce.cpp -LBUILD/lib -lnccl -lcudart
//   mpirun -n 2 BUILD/bin/hostwarp run --devices 2 ./a.out
//
// The two take turns. A time is that of the slowest rank, from a barrier until its result is there.
#include <mpi.h>
#include <nccl.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

constexpr size_t kBytes = 64 << 20, kCount = kBytes / sizeof(float);
constexpr int kRounds = 15;

void check(int status) {
  if (status != 0) MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

template <class Work>
double millisecondsOf(Work work) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  work();
  double seconds = MPI_Wtime() - start;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return 1000 * seconds;
}

double median(std::vector<double> times) {
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

}  // namespace

int main(int argc, char** argv) {
  int rank = 0, ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  ncclUniqueId id;
  ncclComm_t communicator;
  if (rank == 0) check(ncclGetUniqueId(&id));
  MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
  check(cudaSetDevice(rank));
  check(ncclCommInitRank(&communicator, ranks, id, rank));

  std::vector<float> input(kCount), sums(kCount), downloaded(kCount);
  for (size_t i = 0; i < kCount; ++i) input[i] = static_cast<float>(i % 1000 + rank);
  float *from = nullptr, *to = nullptr;
  check(cudaMalloc(&from, kBytes));
  check(cudaMalloc(&to, kBytes));

  for (const bool isInPlace : {false, true}) {
    std::vector<double> ours, theirs;
    for (int round = 0; round < kRounds; ++round) {
      check(cudaMemcpy(isInPlace ? to : from, input.data(), kBytes, cudaMemcpyHostToDevice));
      ours.push_back(millisecondsOf([&] {
        check(ncclAllReduce(isInPlace ? to : from, to, kCount, ncclFloat, ncclSum, communicator,
                            nullptr));
        check(cudaDeviceSynchronize());
      }));
      sums = input;
      theirs.push_back(millisecondsOf([&] {
        MPI_Allreduce(isInPlace ? MPI_IN_PLACE : input.data(), sums.data(), kCount, MPI_FLOAT,
                      MPI_SUM, MPI_COMM_WORLD);
      }));
    }
    check(cudaMemcpy(downloaded.data(), to, kBytes, cudaMemcpyDeviceToHost));
    check(downloaded != sums);
    if (rank != 0) continue;
    std::printf("%-12s  NCCL %6.1f ms  MPI %6.1f ms  ratio %.2f\n",
                isInPlace ? "in place" : "out of place", median(ours), median(theirs),
                median(theirs) / median(ours));
  }
  check(ncclCommDestroy(communicator));
  MPI_Finalize();
}
