// Copies that a thread starts, and waits for later. Freestanding: the device library includes it.
#pragma once

namespace hostwarp::abi {

// How a thread learns that a copy has ended.
enum class Completion : unsigned {
  Group,        // cp.async: it commits its copies in groups, and waits for all but the latest few.
  BulkGroup,    // The same for bulk copies, whose groups are counted separately.
  Barrier,      // It waits for the phase of an mbarrier.
  MatrixGroup,  // The groups of wgmma, which only reads.
};

}  // namespace hostwarp::abi
