// Events.
#include "api/current.h"
#include "api/entry.h"
#include "core/contexts/context.h"
#include "core/streams/capture.h"
#include "core/streams/event_waits.h"
#include "core/streams/stream.h"

namespace hostwarp::api {

using core::Event;

HOSTWARP_API(cuEventCreate, CUevent* event, unsigned flags) {
  CUevent& result = out(event);
  result = Event::publish(std::make_shared<Event>(context().shared_from_this(), flags));
}
HOSTWARP_ALIAS(cudaEventCreateWithFlags, cuEventCreate);

HOSTWARP_API(cudaEventCreate, cudaEvent_t* event) { body::cuEventCreate(event, CU_EVENT_DEFAULT); }

HOSTWARP_API(cuEventDestroy, CUevent handle) {
  require(Event::withdraw(event(handle)->handle()) != nullptr, CUDA_ERROR_INVALID_HANDLE);
}
HOSTWARP_ALIAS(cudaEventDestroy, cuEventDestroy);
HOSTWARP_OLD_NAME(cuEventDestroy, cuEventDestroy);

HOSTWARP_API(cuEventRecordWithFlags, CUevent handle, CUstream into, unsigned flags) {
  require(flags <= CU_EVENT_RECORD_EXTERNAL);
  if (flags == CU_EVENT_RECORD_EXTERNAL)
    return core::captures().add(*stream(into), core::actions::RecordEvent{event(handle)});
  stream(into)->record(*event(handle));
}
HOSTWARP_ALIAS(cudaEventRecordWithFlags, cuEventRecordWithFlags);

HOSTWARP_API(cuEventRecord, CUevent handle, CUstream into) {
  body::cuEventRecordWithFlags(handle, into, CU_EVENT_RECORD_DEFAULT);
}
HOSTWARP_ALIAS(cudaEventRecord, cuEventRecord);

HOSTWARP_API_RETURNING(Status, Initialized, cuEventQuery, CUevent handle) {
  return core::query(*event(handle)) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}
HOSTWARP_ALIAS(cudaEventQuery, cuEventQuery);

HOSTWARP_API(cuEventSynchronize, CUevent handle) { core::synchronize(*event(handle)); }
HOSTWARP_ALIAS(cudaEventSynchronize, cuEventSynchronize);

HOSTWARP_API_RETURNING(Status, Initialized, cuEventElapsedTime, float* milliseconds, CUevent start,
                       CUevent end) {
  float& result = out(milliseconds);
  return core::millisecondsBetween(*event(start), *event(end), result);
}
HOSTWARP_ALIAS(cudaEventElapsedTime, cuEventElapsedTime);
HOSTWARP_OLD_NAME(cudaEventElapsedTime_v2, cuEventElapsedTime);
HOSTWARP_OLD_NAME(cuEventElapsedTime, cuEventElapsedTime);

HOSTWARP_API(cuCtxRecordEvent, CUcontext handle, CUevent recorded) {
  const std::shared_ptr<core::Context> owner = contextOrCurrent(handle);
  core::recordAllWork(*owner, *event(recorded));
}
HOSTWARP_ALIAS(cuGreenCtxRecordEvent, cuCtxRecordEvent);

HOSTWARP_API(cuCtxWaitEvent, CUcontext handle, CUevent awaited) {
  const std::shared_ptr<core::Context> owner = contextOrCurrent(handle);
  core::holdBackAllWork(*owner, *event(awaited));
}
HOSTWARP_ALIAS(cuGreenCtxWaitEvent, cuCtxWaitEvent);

}  // namespace hostwarp::api
