// Calls on a primary context cover its green contexts, and are refused during a capture.
// libs: -lcuda
#include "kernels.h"

CUevent fresh_event() {
  CUevent event;
  MUST(cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
  return event;
}

int main() {
  MUST(cuInit(0));
  CUcontext primary;
  MUST(cuDevicePrimaryCtxRetain(&primary, 0));
  MUST(cuCtxSetCurrent(primary));
  CUdevResource all;
  CUdevResourceDesc description;
  CUgreenCtx green;
  CUstream inner, outer;
  MUST(cuDeviceGetDevResource(0, &all, CU_DEV_RESOURCE_TYPE_SM));
  MUST(cuDevResourceGenerateDesc(&description, &all, 1));
  MUST(cuGreenCtxCreate(&green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM));
  MUST(cuGreenCtxStreamCreate(&inner, green, CU_STREAM_NON_BLOCKING, 0));
  MUST(cuStreamCreate(&outer, CU_STREAM_NON_BLOCKING));

  MUST(cuLaunchHostFunc(inner, [](void*) { linger(); }, nullptr));
  MUST(cuCtxSynchronize());
  show("synchronizing covers it", cuStreamQuery(inner));

  Gate first, second;
  CUevent whole = fresh_event(), awaited = fresh_event(), later = fresh_event();
  MUST(cuLaunchHostFunc(inner, Gate::wait, &first));
  MUST(cuCtxRecordEvent(primary, whole));
  linger();
  show("recording covers it", cuEventQuery(whole));
  first.open();
  MUST(cuEventSynchronize(whole));

  MUST(cuLaunchHostFunc(outer, Gate::wait, &second));
  MUST(cuEventRecord(awaited, outer));
  MUST(cuCtxWaitEvent(primary, awaited));
  const CUdeviceptr word = reinterpret_cast<CUdeviceptr>(pinned_zeros<int>(1));
  MUST(cuStreamWriteValue32(inner, word, 1, 0));
  MUST(cuEventRecord(later, inner));
  linger();
  show("waiting covers it", cuEventQuery(later));
  second.open();
  MUST(cuEventSynchronize(later));

  CUgraph graph;
  for (const bool is_captured : {false, true}) {
    CUevent event = fresh_event();
    MUST(cuStreamBeginCapture(outer, CU_STREAM_CAPTURE_MODE_RELAXED));
    if (is_captured) MUST(cuEventRecord(event, outer));
    show(is_captured ? "wait for a captured event" : "wait during a capture",
         cuCtxWaitEvent(primary, event));
    show("  the capture ends with", cuStreamEndCapture(outer, &graph));
  }
  MUST(cuStreamBeginCapture(inner, CU_STREAM_CAPTURE_MODE_RELAXED));
  show("synchronize while the green context captures", cuCtxSynchronize());
  show("  the capture ends with", cuStreamEndCapture(inner, &graph));
}
