#include "core/streams/event_waits.h"

#include "core/contexts/context.h"
#include "core/streams/capture.h"
#include "core/streams/stream.h"

namespace hostwarp::core {
namespace {

Event::Record recordToAwait(const Event& event) {
  Event::Record record = event.latest();
  if (record.captured) captures().refuse(*record.captured, /*spoils=*/true);
  captures().requireUnsafeCallAllowed();
  return record;
}

}  // namespace

bool query(const Event& event) {
  const Event::Record record = recordToAwait(event);
  const bool reached = record.point.poll();
  if (reached) noteHostHasReached(record.milestone);
  event.context().printf().flush();
  event.context().requireUsable();
  return reached;
}

void synchronize(const Event& event) {
  const Event::Record record = recordToAwait(event);
  record.point.wait();
  noteHostHasReached(record.milestone);
  event.context().finishWait();
}

Status millisecondsBetween(const Event& start, const Event& end, float& milliseconds) {
  const Event::Record from = start.latest(), to = end.latest();
  for (const Event::Record* record : {&from, &to})
    if (record->captured) captures().refuse(*record->captured, /*spoils=*/false);
  require(from.time && to.time && &start.context() == &end.context(), CUDA_ERROR_INVALID_HANDLE);
  const bool reached = from.point.poll() && to.point.poll();
  end.context().requireUsable();
  if (!reached) return CUDA_ERROR_NOT_READY;
  milliseconds = std::chrono::duration<float, std::milli>(*to.time - *from.time).count();
  return CUDA_SUCCESS;
}

// Records the event in a temporary stream that waits for all the others.
void recordAllWork(Context& context, Event& event) {
  captures().requireNoneIn(context);
  Stream join(context.shared_from_this(), StreamQueue::Kind::NonBlocking);
  for (const scheduler::Point& point : context.pendingWork()) join.enqueue(nullptr, point);
  context.visitWithGreenContexts([&](Context& each) {
    join.enqueue(nullptr, {}, {.awaited = each.order().history().everything()});
  });
  join.record(event);
}

void holdBackAllWork(Context& context, const Event& event) {
  const Event::Record record = event.latest();
  if (record.captured)
    captures().refuse(*record.captured, /*spoils=*/true, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  captures().requireNoneIn(context);
  context.visitWithGreenContexts(
      [&](Context& each) { each.order().waitEverywhere(record.point, record.milestone); });
}

}  // namespace hostwarp::core
