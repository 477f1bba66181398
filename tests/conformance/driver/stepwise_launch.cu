// The oldest way to launch, which sets the block and the arguments on the function first.
// flags: -Xcompiler -Wno-deprecated-declarations
// libs: -lcuda
#include "kernels.h"

int main() {
  enter_new_context();
  CUfunction affine = load_function("affine");
  CUdeviceptr data = upload({1, 2, 3, 4, 5});
  short factor = 10;
  double offset = 1;
  MUST(cuParamSeti(affine, 0, 5));
  MUST(cuParamSetv(affine, 8, &data, sizeof data));
  MUST(cuParamSetv(affine, 16, &factor, sizeof factor));
  MUST(cuParamSetv(affine, 24, &offset, sizeof offset));
  MUST(cuParamSetSize(affine, 32));
  MUST(cuFuncSetBlockShape(affine, 2, 1, 1));
  show("two blocks", cuLaunchGrid(affine, 2, 1));
  show("values", download<int>(data, 5));
  show("one block, with what was set before", cuLaunch(affine));
  show("values", download<int>(data, 5));

  char packed[64] = {};
  for (size_t size : {24, 32, 33, 64}) {
    void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
    show(as_text(size) + " bytes of packed arguments", cuLaunchKernel(affine, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
  }
  show("synchronize", cuCtxSynchronize());
}
