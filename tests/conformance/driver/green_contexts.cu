// A green context has some of the multiprocessors, and shares the primary context's memory.
// libs: -lcuda
#include "kernels.h"

int main() {
  MUST(cuInit(0));
  CUdevResource all, group, remaining, own;
  MUST(cuDeviceGetDevResource(0, &all, CU_DEV_RESOURCE_TYPE_SM));
  unsigned groups = 1;
  show("ask for too many", cuDevSmResourceSplitByCount(&group, &groups, &all, &remaining, 0, all.sm.smCount + 1));
  show("split", cuDevSmResourceSplitByCount(&group, &groups, &all, &remaining, 0, 3));
  show("groups, their size, none is lost", groups, group.sm.smCount,
       group.sm.smCount + remaining.sm.smCount == all.sm.smCount);

  CUdevResourceDesc description;
  CUgreenCtx green, found;
  CUcontext context, primary, owner;
  MUST(cuDevResourceGenerateDesc(&description, &group, 1));
  show("create with no flags", cuGreenCtxCreate(&green, description, 0, 0));
  show("create", cuGreenCtxCreate(&green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM));
  MUST(cuCtxFromGreenCtx(&context, green));
  MUST(cuCtxSetCurrent(context));
  MUST(cuCtxGetDevResource(context, &own, CU_DEV_RESOURCE_TYPE_SM));
  show("its multiprocessors", own.sm.smCount);

  CUstream stream;
  CUevent event;
  show("blocking stream", cuGreenCtxStreamCreate(&stream, green, CU_STREAM_DEFAULT, 0));
  MUST(cuGreenCtxStreamCreate(&stream, green, CU_STREAM_NON_BLOCKING, 0));
  MUST(cuStreamGetGreenCtx(stream, &found));
  show("a stream knows it", found == green);
  const CUdeviceptr data = upload({1, 2, 3});
  CUfunction affine = load_function("affine");
  MUST(launch_affine(affine, data, 3, 5, 0, stream));
  MUST(cuEventCreate(&event, 0));
  MUST(cuGreenCtxRecordEvent(green, event));
  MUST(cuEventSynchronize(event));
  show("its event covers all its streams", cuStreamQuery(stream), download<int>(data, 3));

  MUST(cuDevicePrimaryCtxRetain(&primary, 0));
  MUST(cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_CONTEXT, data));
  show("its memory is the primary context's", owner == primary);
  MUST(cuStreamDestroy(stream));
  MUST(cuCtxSetCurrent(primary));
  show("destroy", cuGreenCtxDestroy(green));
  show("its function in the primary context", launch_affine(affine, data, 3, 2, 0));
  show("values", download<int>(data, 3));
}
