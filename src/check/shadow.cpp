#include "check/shadow.h"

namespace hostwarp::check {

void Shadow::track(u64 address, u64 bytes, Page::Tracking tracking) {
  for (u64 page = address >> Page::kShift; page << Page::kShift < address + bytes; ++page) {
    pages_[page].tracking = tracking;
  }
}

void Shadow::reset(u64 address, u64 bytes, Stamp write) {
  forEachPart(address, bytes, [&](Page& page, u64 start, u32 length) {
    page.forgetAccesses(start % Page::kBytes, length, write);
    page.define(start % Page::kBytes, length);
  });
}

void Shadow::define(u64 address, u64 bytes) {
  forEachPart(address, bytes,
              [](Page& page, u64 start, u32 length) { page.define(start % Page::kBytes, length); });
}

void Shadow::undefine(u64 address, u64 bytes) {
  forEachPart(address, bytes, [](Page& page, u64 start, u32 length) {
    page.undefine(start % Page::kBytes, length);
  });
}

void Shadow::copyDefinedness(u64 to, u64 from, u64 bytes) {
  const std::lock_guard lock(twoPages_);
  while (bytes > 0) {
    const u32 offset = to % Page::kBytes, sourceOffset = from % Page::kBytes;
    const u32 length = std::min<u64>(bytes, Page::kBytes - std::max(offset, sourceOffset));
    Page* source = pageAt(from);
    forEachPart(to, length, [&](Page& page, u64, u32) {
      if (!source) return page.define(offset, length);
      std::unique_lock sourceLock(*source, std::defer_lock);
      if (source != &page) sourceLock.lock();
      page.copyDefinedness(offset, *source, sourceOffset, length);
    });
    to += length;
    from += length;
    bytes -= length;
  }
}

}  // namespace hostwarp::check
