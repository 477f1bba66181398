// The driver assembles PTX with the options that its fatbin records.
// flags: -gencode arch=compute_80,code=compute_80 -Xptxas -O0,-maxntid=96
#include "fusion_probe.h"

int main() {
  show_fusion("PTX", in_ptx);
  cudaFuncAttributes attributes;
  MUST(cudaFuncGetAttributes(&attributes, in_ptx));
  show("most threads", attributes.maxThreadsPerBlock);
}
