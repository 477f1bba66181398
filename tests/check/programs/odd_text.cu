__global__ void named(char* bytes) asm("two\nlines\033[0m{x}");
__global__ void named(char* bytes) { bytes[threadIdx.x] = 1; }

__global__ void placed(char* bytes);

int main() {
  char* bytes = nullptr;
  cudaMalloc(&bytes, 8);
  placed<<<1, 9>>>(bytes);
  named<<<1, 1>>>(nullptr);
  cudaDeviceSynchronize();
}

#line 7 "/a\n::error::b\r\033[2J\302\233[c](d)\377é.cu"
__global__ void placed(char* bytes) { bytes[threadIdx.x] = 1; }
