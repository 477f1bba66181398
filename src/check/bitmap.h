// Ranges of bits in an array of 64-bit words.
#pragma once

#include <algorithm>

#include "check/lanes.h"

namespace hostwarp::check {

// Visits the words that a range overlaps, each with the bits that are in the range.
template <class Visit>
void forEachWord(u32 first, u32 count, Visit visit) {
  for (const u32 end = first + count; first < end;) {
    const u32 length = std::min(end - first, 64 - first % 64);
    visit(first / 64, (~u64{0} >> (64 - length)) << first % 64);
    first += length;
  }
}

}  // namespace hostwarp::check
