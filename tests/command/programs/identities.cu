// Prints each visible device's UUID, bus id and MiB of memory, as nvidia-smi would.
#include <cstdio>

int main() {
  cudaDeviceProp properties;
  for (int device = 0; cudaGetDeviceProperties(&properties, device) == cudaSuccess; ++device) {
    std::printf("GPU");
    for (int i = 0; i < 16; ++i) {
      const bool startsGroup = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
      std::printf("%s%02x", startsGroup ? "-" : "", (unsigned char)properties.uuid.bytes[i]);
    }
    char bus[32];
    cudaDeviceGetPCIBusId(bus, sizeof bus, device);
    std::printf(", 0000%s, %zu\n", bus, properties.totalGlobalMem >> 20);
  }
}
