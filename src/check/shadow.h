// The pages of global memory.
#pragma once

#include <algorithm>
#include <mutex>

#include "check/page.h"
#include "check/sparse_table.h"

namespace hostwarp::check {

class Shadow {
 public:
  // Null if it is not tracked.
  Page* pageAt(u64 address) const {
    Page* page = pages_.find(address >> Page::kShift);
    return page && page->tracking.load(std::memory_order_relaxed) != Page::Tracking::None ? page
                                                                                          : nullptr;
  }

  // Visits each tracked page of a range, locked, with the address and length of its part.
  template <class Visit>
  void forEachPart(u64 address, u64 bytes, Visit visit) const {
    for (const u64 end = address + bytes; address < end;) {
      const u32 length = std::min(end - address, Page::kBytes - address % Page::kBytes);
      if (Page* page = pageAt(address)) {
        const std::lock_guard lock(*page);
        visit(*page, address, length);
      }
      address += length;
    }
  }

  void track(u64 address, u64 bytes, Page::Tracking tracking);
  // Defines the bytes, forgets their accesses, and records `write` unless it is empty.
  void reset(u64 address, u64 bytes, Stamp write = {});
  void define(u64 address, u64 bytes);
  void undefine(u64 address, u64 bytes);
  void copyDefinedness(u64 to, u64 from, u64 bytes);

 private:
  static constexpr unsigned kAddressBits = 47;

  SparseTable<Page, kAddressBits - Page::kShift> pages_;
  std::mutex twoPages_;  // Held while locking two pages, to prevent deadlock.
};

}  // namespace hostwarp::check
