// The saturated words of a page: those for which another access of one kind need not be recorded,
// since two such accesses by distant threads already are. This is common for input data and for
// atomic updates.
#pragma once

#include <array>
#include <atomic>

#include "check/access_record.h"
#include "check/bitmap.h"

namespace hostwarp::check {

// Queries need no lock on the page. The tag, from History::tagFor, identifies the kind of access
// and the period for which the bits hold.
template <u32 PageBytes>
class Saturation {
 public:
  bool covers(u64 tag, u32 offset, u32 bytes) const {
    if (tag_.load(std::memory_order_acquire) != tag || (offset | bytes) % kWordBytes) return false;
    u64 missing = 0;
    forEachWord(offset / kWordBytes, bytes / kWordBytes, [&](u32 word, u64 bits) {
      missing |= bits & ~bits_[word].load(std::memory_order_relaxed);
    });
    return missing == 0;
  }

  bool coversWord(u64 tag, u32 offset) const {
    const u32 word = offset / kWordBytes;
    return tag_.load(std::memory_order_acquire) == tag &&
           (bits_[word / 64].load(std::memory_order_relaxed) >> word % 64 & 1);
  }

  void add(u64 tag, u32 offset, u32 bytes) {
    if ((offset | bytes) % kWordBytes) return;
    if (tag_.load(std::memory_order_relaxed) != tag) {
      for (std::atomic<u64>& word : bits_) word.store(0, std::memory_order_relaxed);
      tag_.store(tag, std::memory_order_release);
    }
    forEachWord(offset / kWordBytes, bytes / kWordBytes, [&](u32 word, u64 bits) {
      bits_[word].store(bits_[word].load(std::memory_order_relaxed) | bits,
                        std::memory_order_relaxed);
    });
  }

  void forgetUnless(u64 tag) {
    const u64 held = tag_.load(std::memory_order_relaxed);
    if (held != tag && held != kNone) tag_.store(kNone, std::memory_order_relaxed);
  }

  void forget() { forgetUnless(kNone); }

 private:
  static constexpr u64 kNone = ~u64{0};

  std::atomic<u64> tag_ = kNone;
  std::array<std::atomic<u64>, PageBytes / kWordBytes / 64> bits_{};
};

}  // namespace hostwarp::check
