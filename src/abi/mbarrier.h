// An mbarrier is one word of counters, so that a whole warp updates it with one atomic addition.
// The phase is its lowest bit. The bytes still to come are on top, where they may be negative.
// Whoever leaves neither arrivals nor bytes outstanding starts the next phase.
#pragma once

namespace hostwarp::abi::mbarrier {

constexpr unsigned kCountBits = 20;
constexpr unsigned kExpectedShift = 1;
constexpr unsigned kPendingShift = kExpectedShift + kCountBits;
constexpr unsigned kBytesShift = kPendingShift + kCountBits;

}  // namespace hostwarp::abi::mbarrier
