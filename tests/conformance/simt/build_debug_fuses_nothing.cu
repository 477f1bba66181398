// A debug build rounds every product.
// flags: -G
#include "fusion_probe.h"

__global__ void in_source(float x, float y, float* out) {
  out[0] = x * x + y;
  out[1] = -y - x * x;
}

int main() {
  show_fusion("source", in_source);
  show_fusion("PTX", in_ptx);
}
