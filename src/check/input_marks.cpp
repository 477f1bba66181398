#include "check/input_marks.h"

#include <mutex>
#include <vector>

namespace hostwarp::check {
namespace {

struct SpareMarks {
  std::mutex mutex;
  std::array<std::vector<InputMarks*>, kWordShift + 1> byShift;
};

SpareMarks& spares() {
  static SpareMarks& all = *new SpareMarks;
  return all;
}

}  // namespace

InputMarks* InputMarks::take(unsigned shift) {
  const std::lock_guard lock(spares().mutex);
  std::vector<InputMarks*>& spare = spares().byShift[shift];
  if (spare.empty()) return new InputMarks(shift);
  InputMarks* marks = spare.back();
  spare.pop_back();
  return marks;
}

void InputMarks::giveBack() {
  open_ = latest_ = nullptr;
  readerCount_ = 0;
  forget(0, kPageBytes);
  const std::lock_guard lock(spares().mutex);
  spares().byShift[shift_].push_back(this);
}

void InputMarks::open(const CheckedOperation& reader, Tick now) {
  if (std::exchange(latest_, &reader) != &reader) {
    if (readerCount_ == kMostReaders) forget(0, kPageBytes);
    readerCount_ = readerCount_ % kMostReaders + 1;
    ticks_[readerCount_] = now;
  }
  open_.store(&reader, std::memory_order_release);
}

void InputMarks::forget(u32 offset, u32 bytes) {
  std::fill(&marks_[offset >> shift_], &marks_[(offset + bytes - 1) >> shift_] + 1, 0);
}

}  // namespace hostwarp::check
