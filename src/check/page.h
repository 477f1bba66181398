// What the checker knows of 4 KiB of memory.
#pragma once

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <vector>

#include "check/bitmap.h"
#include "check/operation.h"
#include "check/saturation.h"

namespace hostwarp::check {

// Where undefined bytes were first read, if they have been copied since.
struct Origin {
  const abi::Site* site = nullptr;
  bool isComputed = false;
};

// What the reader of an atomic or volatile write is ordered after.
struct Released {
  Clock accesses;
  Clock reads;  // See History::finishedReads.
};

// Offsets and lengths lie within the page. It is a lock, which threads that share it must hold.
class Page {
 public:
  static constexpr unsigned kShift = 12;
  static constexpr u32 kBytes = 1 << kShift;

  void lock() {
    if (isLocked_.test_and_set(std::memory_order_acquire)) [[unlikely]]
      waitForLock();
  }
  void unlock() { isLocked_.clear(std::memory_order_release); }

  // ---- Earlier accesses ----

  // Each cell stands for the bytes that have always been accessed together. It keeps the last plain
  // write, and two of the accesses since.
  struct Cells {
    unsigned shift;
    std::array<Stamp*, 3> slots;
  };
  // With cells no larger than 2 to that power.
  Cells cells(unsigned shift) {
    if (!stamps_ || shift < shift_) [[unlikely]]
      refine(shift);
    const size_t count = kBytes >> shift_;
    return {shift_, {&stamps_[0], &stamps_[count], &stamps_[2 * count]}};
  }
  // Leaves only that write.
  void forgetAccesses(u32 offset, u32 bytes, Stamp write = {});

  Saturation<kBytes> saturation;

  // ---- Definedness ----

  bool mayBeUndefined() const { return isAllUndefined_ || undefined_; }
  bool isDefined(u32 offset, u32 bytes) const {
    if (!undefined_) return !isAllUndefined_;
    u64 found = 0;
    forEachWord(offset, bytes, [&](u32 word, u64 bits) { found |= undefined_->bits[word] & bits; });
    return found == 0;
  }
  // A bit for each byte. At most 16 bytes.
  u32 undefinedBytes(u32 offset, u32 bytes) const;
  Origin originAt(u32 offset) const;
  void define(u32 offset, u32 bytes);
  void undefine(u32 offset, u32 bytes, Origin origin = {});
  void copyDefinedness(u32 offset, const Page& source, u32 sourceOffset, u32 bytes);

  // ---- What atomic and volatile writes have released, by word ----

  Released released(u32 offset) const;
  Released& releasedForWriting(u32 offset);
  void forgetReleases() { releases_ = nullptr; }

  // Nothing is known of a page that has never been allocated. One that the host can write to
  // directly counts as defined.
  enum class Tracking : uint8_t { None, Accesses, AccessesAndDefinedness };
  std::atomic<Tracking> tracking = Tracking::None;

 private:
  static constexpr u32 kWordBytes = 4;

  struct Undefined {
    std::array<u64, kBytes / 64> bits{};
    std::vector<Origin> origins;  // Of each word, once any has one.
  };

  void waitForLock();
  void refine(unsigned shift);
  Undefined& undefinedInDetail();

  std::atomic_flag isLocked_;
  bool isAllUndefined_ = false;
  uint8_t shift_ = kShift;
  std::unique_ptr<Stamp[]> stamps_;
  std::unique_ptr<Undefined> undefined_;
  std::unique_ptr<std::map<u32, Released>> releases_;
};

// The largest power of two that divides both, as a shift, for a part of a page.
inline unsigned grainOf(u32 offset, u32 bytes) {
  constexpr unsigned kWordShift = 2;
  const unsigned shift = std::countr_zero(offset | bytes);
  return shift >= Page::kShift ? Page::kShift : std::min(shift, kWordShift);
}

}  // namespace hostwarp::check
