// The reads of a page by launches that cannot write to it. Their threads cannot race with each
// other, so it is enough to mark which launch and site have read each word, for other streams.
#pragma once

#include <array>
#include <atomic>
#include <memory>

#include "check/access_record.h"

namespace hostwarp::check {

class InputMarks {
 public:
  static constexpr u32 kSites = 1 << 13;  // The number of sites that a mark can encode.

  // Instances are pooled and never freed, since a faulty program may free memory while a kernel is
  // still marking it.
  static InputMarks* take(unsigned shift);
  void giveBack();

  unsigned shift() const { return shift_; }  // Each mark covers 2^shift bytes.

  // isOpenTo() and mark() need no lock. If threads mark one word at once, either value will do.
  bool isOpenTo(const CheckedOperation& reader) const {
    return open_.load(std::memory_order_acquire) == &reader;
  }
  [[gnu::always_inline]] void mark(u32 offset, u32 bytes, u32 site) {
    uint16_t* marks = &marks_[offset >> shift_];
    const size_t count = bytes >> shift_;
    const uint16_t mark = readerCount_ * kSites + site;
    if (count == 1) return markEach(marks, 1, mark);
    if (count % kChunk) return markEach(marks, count, mark);
    for (size_t index = 0; index < count; index += kChunk) markEach(marks + index, kChunk, mark);
  }

  // `reader` must be ordered after the previous reader. `now` is any of its ticks.
  void open(const CheckedOperation& reader, Tick now);
  void closeUnlessTo(const CheckedOperation& reader) {
    if (!isOpenTo(reader)) open_.store(nullptr, std::memory_order_relaxed);
  }
  const CheckedOperation* latestReader() const { return latest_; }

  // The latest read of the byte, with no thread. All zeros if there is none.
  Stamp readAt(u32 offset) const {
    const uint16_t mark = marks_[offset >> shift_];
    return mark < kSites ? Stamp() : Stamp(ticks_[mark / kSites], 0, 0, mark % kSites);
  }
  void forget(u32 offset, u32 bytes);

 private:
  static constexpr u32 kMostReaders = (1 << 16) / kSites - 1;

  static constexpr size_t kChunk = 16;  // Marks per vector operation.

  // Skips the store if this reader has marked them all. Workers share their inputs, so a needless
  // store would evict the line from another core's cache.
  [[gnu::always_inline]] static void markEach(uint16_t* marks, size_t count, uint16_t mark) {
    uint16_t difference = 0;
    for (size_t index = 0; index < count; ++index) difference |= marks[index] ^ mark;
    if (difference >= kSites) std::fill_n(marks, count, mark);
  }

  explicit InputMarks(unsigned shift)
      : shift_(shift), marks_(std::make_unique<uint16_t[]>(kPageBytes >> shift)) {}

  std::atomic<const CheckedOperation*> open_ = nullptr;
  u32 readerCount_ = 0;
  const unsigned shift_;
  const std::unique_ptr<uint16_t[]> marks_;
  const CheckedOperation* latest_ = nullptr;
  std::array<Tick, kMostReaders + 1> ticks_{};
};

}  // namespace hostwarp::check
