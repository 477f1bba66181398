// The options of a cubin hold for the PTX inside it.
// flags: -gencode arch=compute_90,code=sm_90 -lineinfo -Xptxas --fmad=false
#include "fusion_probe.h"

int main() { show_fusion("PTX", in_ptx); }
