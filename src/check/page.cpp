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

void Page::refine(unsigned shift) {
  const size_t count = std::size(Cells().slots) * (kBytes >> shift);
  auto finer = std::make_unique<Stamp[]>(count);
  for (size_t index = 0; stamps_ && index < count; ++index) {
    finer[index] = stamps_[index >> (shift_ - shift)];
  }
  stamps_ = std::move(finer);
  shift_ = shift;
}

void Page::forgetAccesses(u32 offset, u32 bytes, Stamp write) {
  saturation.forget();
  if (bytes == kBytes) {
    stamps_ = nullptr;
    releases_ = nullptr;
  }
  if (!stamps_ && write.bits == 0) return;
  const auto [shift, slots] = cells(grainOf(offset, bytes));
  for (Stamp* slot : slots) {
    std::fill_n(slot + (offset >> shift), bytes >> shift, slot == slots[0] ? write : Stamp());
  }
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
