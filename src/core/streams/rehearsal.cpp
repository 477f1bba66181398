#include "core/streams/rehearsal.h"

#include <algorithm>

#include "core/streams/stream.h"

namespace hostwarp::core {
namespace {

struct RehearsalState {
  bool isOn = false;
  Rehearsal::Outcome outcome = Rehearsal::Outcome::NoWork;
};
[[gnu::tls_model("initial-exec")]] constinit thread_local RehearsalState thread;

}  // namespace

void Rehearsal::begin() { thread = {.isOn = true}; }

Rehearsal::Outcome Rehearsal::end() {
  thread.isOn = false;
  return thread.outcome;
}

bool Rehearsal::isOn() { return thread.isOn; }

void Rehearsal::dropWork(const Stream& stream) {
  if (!stream.isCapturing()) stream.requireRunsWork();
  thread.outcome = std::max(thread.outcome, Outcome::DroppedWork);
}

void Rehearsal::refuseResult(const Stream& stream) {
  stream.requireRunsWork();
  cutShort();
  fail(CUDA_ERROR_NOT_SUPPORTED);
}

void Rehearsal::cutShort() { thread.outcome = Outcome::CutShort; }

}  // namespace hostwarp::core
