// What the checker knows of 4 KiB of memory.
#pragma once

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <vector>

#include "check/bitmap.h"
#include "check/history.h"
#include "check/input_marks.h"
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

// Offsets and lengths must lie within the page. Threads that share a Page must lock it.
class Page {
 public:
  static constexpr unsigned kShift = kPageShift;
  static constexpr u32 kBytes = kPageBytes;

  void lock() {
    if (isLocked_.test_and_set(std::memory_order_acquire)) [[unlikely]]
      waitForLock();
  }
  void unlock() { isLocked_.clear(std::memory_order_release); }

  // ---- Earlier accesses ----

  AccessRecord accesses;
  // Forgets the range's accesses, and records `write` in their place unless it is empty.
  void forgetAccesses(u32 offset, u32 bytes, Stamp write = {});

  Saturation<kBytes> saturation;

  // ---- Launches that only read the page ----

  // Null until such a launch reads the page. Needs no lock.
  InputMarks* inputs() const { return inputs_.load(std::memory_order_acquire); }
  // Null if the launch's reads must be recorded in full, since they could lead to a finding.
  InputMarks* openAsInput(History& reader, unsigned shift);
  // Whether noteWriter() has seen this writer, and the writer is ordered after all marked reads.
  bool isOpenToWrites(const History& writer) const {
    return &writer.operation() == latestWriter_ &&
           (!inputs() || writer.isAfter(*inputs()->latestReader()));
  }
  void noteWriter(const History& writer) {
    if (&writer.operation() != latestWriter_) [[unlikely]]
      changeWriter(writer);
  }

  // ---- What the latest launch has used, if the host can touch it ----

  struct Use {
    const CheckedOperation* operation = nullptr;
    uint16_t begin = 0, end = 0;
    bool writes = false;
  } use;

  // ---- Definedness ----

  bool mayBeUndefined() const { return isAllUndefined_ || undefined_; }
  bool isDefined(u32 offset, u32 bytes) const {
    if (!undefined_) return !isAllUndefined_;
    u64 found = 0;
    forEachWord(offset, bytes, [&](u32 word, u64 bits) { found |= undefined_->bits[word] & bits; });
    return found == 0;
  }
  // `words` is a mask of the words in a line.
  bool areWordsDefined(u32 line, u32 words) const {
    if (!undefined_) return !isAllUndefined_;
    return !((undefined_->bits[2 * line] & bytesOfWords(words)) |
             (undefined_->bits[2 * line + 1] & bytesOfWords(words >> 16)));
  }
  void defineWords(u32 line, u32 words) {
    if (!mayBeUndefined()) return;
    Undefined& undefined = undefined_ ? *undefined_ : undefinedInDetail();
    undefined.bits[2 * line] &= ~bytesOfWords(words);
    undefined.bits[2 * line + 1] &= ~bytesOfWords(words >> 16);
  }
  // A mask of the undefined bytes in a range of at most 16.
  u32 undefinedBytes(u32 offset, u32 bytes) const;
  Origin originAt(u32 offset) const;
  void define(u32 offset, u32 bytes);
  // Where the run of defined bytes that starts at `offset` ends, and where the run that ends at
  // `offset` starts.
  u32 endOfDefined(u32 offset) const;
  u32 startOfDefined(u32 offset) const;
  void undefine(u32 offset, u32 bytes, Origin origin = {});
  void copyDefinedness(u32 offset, const Page& source, u32 sourceOffset, u32 bytes);

  // ---- What atomic and volatile writes have released, by word ----

  Released released(u32 offset) const;
  Released& releasedForWriting(u32 offset);
  void forgetReleases() { releases_ = nullptr; }

  // None is for pages that were never allocated. A page that the host can write directly counts as
  // defined. So does a page that is shared with other processes, which are treated like the host.
  enum class Tracking : uint8_t {
    None,
    Accesses,
    AccessesAndDefinedness,
    AccessesOnHost,
    AccessesShared
  };
  std::atomic<Tracking> tracking = Tracking::None;
  bool isOnHost() const {
    return tracking.load(std::memory_order_relaxed) >= Tracking::AccessesOnHost;
  }

 private:
  struct Undefined {
    std::array<u64, kBytes / 64> bits{};
    std::vector<Origin> origins;  // By word. Empty until some word has an origin.
  };

  // Expands a mask of 16 words into a mask of their 64 bytes.
  static u64 bytesOfWords(u32 words) {
    static constexpr auto kSpread = [] {
      std::array<u32, 256> table{};
      for (u32 bit = 0; bit < 8 * table.size(); ++bit)
        table[bit / 8] |= (bit / 8 >> bit % 8 & 1) * 0xfU << bit % 8 * 4;
      return table;
    }();
    return kSpread[words & 0xff] | u64{kSpread[words >> 8 & 0xff]} << 32;
  }

  void waitForLock();
  void changeWriter(const History& writer);
  Undefined& undefinedInDetail();

  std::atomic_flag isLocked_;
  bool isAllUndefined_ = false;
  bool areWritersInOrder_ = true;  // Being ordered after latestWriter_ implies all writers.
  const CheckedOperation* latestWriter_ = nullptr;
  const CheckedOperation* refusedReader_ = nullptr;
  std::atomic<InputMarks*> inputs_ = nullptr;
  std::unique_ptr<Undefined> undefined_;
  std::unique_ptr<std::map<u32, Released>> releases_;
};

}  // namespace hostwarp::check
