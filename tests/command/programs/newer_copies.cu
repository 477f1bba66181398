// The forms of bulk copy that came with capability 10.0, against what the PTX manual says of them.
#include <cuda.h>

#include <cstdio>

namespace {

constexpr int kRows = 8, kColumns = 12, kBoxColumns = 8;

struct Memory {
  alignas(16) int matrix[kRows][kColumns];
  alignas(16) int gathered[4][kBoxColumns];
  alignas(16) unsigned char masked[32];
};

__global__ void copy(const __grid_constant__ CUtensorMap map, Memory* memory) {
  __shared__ alignas(128) int tile[4][kBoxColumns];
  __shared__ unsigned long long mbarrier;
  const unsigned shared = __cvta_generic_to_shared(tile),
                 landed = __cvta_generic_to_shared(&mbarrier);
  asm volatile(
      "mbarrier.init.shared.b64 [%1], 1;"
      "fence.proxy.async;"
      "mbarrier.arrive.expect_tx.shared.b64 _, [%1], 128;"
      "cp.async.bulk.tensor.2d.shared::cta.global.tile::gather4.mbarrier::complete_tx::bytes"
      "  [%0], [%2, {%5, %6, %7, %8, %9}], [%1];"
      "{ .reg .pred p; L: mbarrier.try_wait.parity.shared.b64 p, [%1], 0; @!p bra L; }"
      "cp.async.bulk.global.shared::cta.bulk_group [%3], [%0], 128;"
      "cp.async.bulk.global.shared::cta.bulk_group.cp_mask [%4], [%0], 32, 0x8103;"
      "cp.async.bulk.commit_group;"
      "cp.async.bulk.wait_group 0;" ::"r"(shared),
      "r"(landed), "l"(&map), "l"(memory->gathered), "l"(memory->masked), "r"(8), "r"(5), "r"(1),
      "r"(kRows), "r"(5)
      : "memory");
}

}  // namespace

int main() {
  Memory* memory = nullptr;
  cudaMallocManaged(&memory, sizeof *memory);
  for (int i = 0; i < kRows * kColumns; ++i) memory->matrix[i / kColumns][i % kColumns] = i;
  for (unsigned char& byte : memory->masked) byte = 0xff;
  const cuuint64_t sizes[] = {kColumns, kRows}, stride = sizeof memory->matrix[0];
  const cuuint32_t box[] = {kBoxColumns, 1}, steps[] = {1, 1};
  CUtensorMap map;
  if (const CUresult status =
          cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, memory->matrix, sizes,
                                 &stride, box, steps, {}, {}, {}, {})) {
    printf("encoding gives %d\n", status);
    return 0;
  }
  copy<<<1, 1>>>(map, memory);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (const auto& row : memory->gathered) printf("%d %d %d\n", row[0], row[3], row[4]);
  for (const unsigned char byte : memory->masked) printf("%02x", byte);
  puts("");
}
