#include "check/page.h"

#include <algorithm>
#include <thread>

namespace hostwarp::check {

void Page::waitForLock() {
  constexpr int kSpinsBeforeYielding = 200;
  for (int spins = 0; isLocked_.test() || isLocked_.test_and_set(std::memory_order_acquire);) {
    if (++spins > kSpinsBeforeYielding) std::this_thread::yield();
  }
}

void Page::forgetAccesses(u32 offset, u32 bytes, Stamp write) {
  saturation.forget();
  accesses.forget(offset, bytes, write);
  if (bytes < kBytes) {
    if (inputs()) inputs()->forget(offset, bytes);
    return;
  }
  if (InputMarks* marks = inputs_.exchange(nullptr)) marks->giveBack();
  releases_ = nullptr;
  areWritersInOrder_ = true;
  latestWriter_ = write.bits ? Lease::of(write.tick()).operation : nullptr;
}

InputMarks* Page::openAsInput(History& reader, unsigned shift) {
  const CheckedOperation& operation = reader.operation();
  if (refusedReader_ == &operation) return nullptr;
  InputMarks* marks = inputs();
  const auto isPast = [&](const CheckedOperation* other) {
    return !other || reader.isAfter(*other);
  };
  if (isOnHost() || !areWritersInOrder_ || !isPast(latestWriter_) ||
      (marks && !isPast(marks->latestReader())) || !isDefined(0, kBytes)) {
    refusedReader_ = &operation;
    return nullptr;
  }
  define(0, kBytes);  // Frees the bitmap of undefined bytes.
  if (marks && marks->shift() > shift) std::exchange(marks, nullptr)->giveBack();
  if (!marks) marks = InputMarks::take(shift);
  marks->open(operation, reader.now());
  inputs_.store(marks, std::memory_order_release);
  return marks;
}

void Page::changeWriter(const History& writer) {
  if (latestWriter_ && !writer.isAfter(*latestWriter_)) areWritersInOrder_ = false;
  latestWriter_ = &writer.operation();
  if (inputs()) inputs()->closeUnlessTo(*latestWriter_);
}

u32 Page::endOfDefined(u32 offset) const {
  if (!undefined_) return isAllUndefined_ ? offset : kBytes;
  for (u32 word = offset / 64; word < undefined_->bits.size(); offset = ++word * 64) {
    if (const u64 later = undefined_->bits[word] >> offset % 64)
      return offset + std::countr_zero(later);
  }
  return kBytes;
}

u32 Page::startOfDefined(u32 offset) const {
  if (!undefined_) return isAllUndefined_ ? offset : 0;
  for (; offset > 0; offset = (offset - 1) / 64 * 64) {
    const u32 last = offset - 1;
    if (const u64 earlier = undefined_->bits[last / 64] << (63 - last % 64))
      return offset - std::countl_zero(earlier);
  }
  return 0;
}

u32 Page::undefinedBytes(u32 offset, u32 bytes) const {
  u32 found = 0;
  for (u32 byte = 0; byte < bytes; ++byte) found |= u32{!isDefined(offset + byte, 1)} << byte;
  return found;
}

Origin Page::originAt(u32 offset) const {
  const bool isKnown = undefined_ && !undefined_->origins.empty();
  return isKnown ? undefined_->origins[offset / kWordBytes] : Origin();
}

Page::Undefined& Page::undefinedInDetail() {
  if (!undefined_) {
    undefined_ = std::make_unique<Undefined>();
    undefined_->bits.fill(isAllUndefined_ ? ~u64{0} : 0);
    isAllUndefined_ = false;
  }
  return *undefined_;
}

void Page::define(u32 offset, u32 bytes) {
  if (bytes == kBytes) {
    isAllUndefined_ = false;
    undefined_ = nullptr;
  } else if (mayBeUndefined()) {
    Undefined& undefined = undefinedInDetail();
    forEachWord(offset, bytes, [&](u32 word, u64 bits) { undefined.bits[word] &= ~bits; });
  }
}

void Page::undefine(u32 offset, u32 bytes, Origin origin) {
  if (tracking != Tracking::AccessesAndDefinedness) return;
  saturation.forget();
  if (bytes == kBytes && !origin.site) {
    isAllUndefined_ = true;
    undefined_ = nullptr;
    return;
  }
  Undefined& undefined = undefinedInDetail();
  forEachWord(offset, bytes, [&](u32 word, u64 bits) { undefined.bits[word] |= bits; });
  if (origin.site) undefined.origins.resize(kBytes / kWordBytes);
  if (undefined.origins.empty()) return;
  std::fill(undefined.origins.begin() + offset / kWordBytes,
            undefined.origins.begin() + (offset + bytes - 1) / kWordBytes + 1, origin);
}

void Page::copyDefinedness(u32 offset, const Page& source, u32 sourceOffset, u32 bytes) {
  if (source.isDefined(sourceOffset, bytes)) return define(offset, bytes);
  if (source.isAllUndefined_) return undefine(offset, bytes);
  define(offset, bytes);
  for (u32 byte = 0; byte < bytes; ++byte) {
    if (!source.isDefined(sourceOffset + byte, 1)) {
      undefine(offset + byte, 1, source.originAt(sourceOffset + byte));
    }
  }
}

Released Page::released(u32 offset) const {
  if (!releases_) return {};
  const auto found = releases_->find(offset / kWordBytes);
  return found == releases_->end() ? Released() : found->second;
}

Released& Page::releasedForWriting(u32 offset) {
  if (!releases_) releases_ = std::make_unique<std::map<u32, Released>>();
  return (*releases_)[offset / kWordBytes];
}

}  // namespace hostwarp::check
