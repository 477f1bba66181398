// Shows whether products are fused with sums. Each result is 0 unless they are.
#pragma once

#include "api_check.h"

// The compiler cannot fuse these itself, so it is up to the assembler.
__global__ void in_ptx(float x, float y, float* out) {
  asm("{ .reg .f32 t; mul.f32 t, %1, %1; add.f32 %0, t, %2; }" : "=f"(out[0]) : "f"(x), "f"(y));
  asm("{ .reg .f32 t; mul.ftz.f32 t, %1, %1; add.ftz.f32 %0, t, %2; }" : "=f"(out[1]) : "f"(-x), "f"(y));
}

inline void show_fusion(const char* label, void (*kernel)(float, float, float*)) {
  float* out = device_zeros<float>(2);
  kernel<<<1, 1>>>(1 + 0x1p-12f, -1 - 0x1p-11f, out);
  MUST(cudaGetLastError());
  show(label, download(out, 2));
}
