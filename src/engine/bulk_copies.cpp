#include "engine/bulk_copies.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "abi/mbarrier.h"
#include "engine/fault_guard.h"
#include "engine/grid_run.h"

namespace hostwarp::engine {
namespace {

using abi::BulkCopy;
using abi::BulkForm;
using abi::kBulkUnit;
using abi::u32;
using abi::u64;
using abi::Use;

u32 inBlock(u32 shared, u32 rank) {
  return shared % (1U << abi::kClusterRankShift) | rank << abi::kClusterRankShift;
}

void moveRounded(std::byte* target, const std::byte* source, u32 bytes) {
  for (u32 done = 0; done < bytes; done += kBulkUnit) {
    u32 unit[kBulkUnit / sizeof(u32)];
    std::memcpy(unit, source + done, sizeof unit);
    for (u32& element : unit) element = roundToTf32(element);
    std::memcpy(target + done, unit, sizeof unit);
  }
}

bool isStore(const BulkCopy& copy) { return copy.form.direction == BulkForm::Store; }

}  // namespace

void BulkCopies::issue(const BulkCopy& copy, const abi::Block& block, u32 thread) {
  Delivery delivery{copy, reinterpret_cast<std::byte*>(block.shared), copy.shared, copy.mbarrier,
                    block.rank * abi::kMaxBlockThreads + thread};
  if (copy.form.layout == BulkForm::Linear) {
    rows_.listLinear(copy);
  } else {
    rows_.listBox(copy, readMap(delivery));
  }
  if (copy.form.direction == BulkForm::Prefetch) return;
  if (!copy.form.isMulticast) return deliver(delivery);
  for (u32 left = copy.blocks; left; left &= left - 1) {
    delivery.shared = inBlock(copy.shared, std::countr_zero(left));
    delivery.mbarrier = inBlock(copy.mbarrier, std::countr_zero(left));
    deliver(delivery);
  }
}

std::byte* BulkCopies::bytesAt(u64 address, Use use) const {
  return reinterpret_cast<std::byte*>(address + (launch_.registeredCount
                                                     ? hostOffsetOf(&launch_, address, use)
                                                     : launch_.hostOffset));
}

abi::TensorMap BulkCopies::readMap(const Delivery& delivery) {
  const BulkCopy& copy = delivery.copy;
  abi::TensorMap map;
  if (copy.address % map.kAlignment)
    raiseFaultBecause(abi::Fault::MisalignedAddress, "a tensor map must be aligned to 64 bytes");
  const std::byte* bytes = bytesAt(copy.address, Use::Read);
  if (workspace_.contains(bytes)) {
    raiseFaultBecause(abi::Fault::IllegalAddress,
                      "a tensor map is in shared or local memory (declare a parameter that holds "
                      "one const __grid_constant__)");
  }
  if (copy.firstSite) {
    observer_->onRange(copy.firstSite + BulkCopy::kMap, delivery.thread,
                       {copy.address, sizeof map});
  }
  std::memcpy(&map, bytes, sizeof map);
  return map;
}

void BulkCopies::deliver(const Delivery& delivery) {
  const BulkCopy& copy = delivery.copy;
  if (copy.firstSite) announce(delivery);
  if (copy.form.isLate) {
    for (const CopyRow& row : rows_.list) {
      forEachPiece(delivery, row, [&](const Piece& piece) {
        late_->issue(delivery.thread, piece, copy.form.completion(), delivery.mbarrier);
      });
    }
  } else if (isStore(copy)) {
    moveAtOnce</*Stores=*/true, /*Rounds=*/false>(delivery);
  } else if (rows_.treatment.roundsToTf32) {
    moveAtOnce</*Stores=*/false, /*Rounds=*/true>(delivery);
  } else {
    moveAtOnce</*Stores=*/false, /*Rounds=*/false>(delivery);
  }
  if (!isStore(copy)) completeBytes(delivery);
}

// Calls visit(offset in row, shared address, bytes) for each part that is contiguous after
// swizzling.
template <class Visit>
void BulkCopies::forEachPart(const Delivery& delivery, const CopyRow& row, Visit visit) const {
  const u32 start = delivery.shared + row.offset;
  if (!rows_.swizzle) return visit(0, start, row.bytes);
  for (u32 done = 0; done < row.bytes;) {
    const u32 bytes = std::min(kBulkUnit - (start + done) % kBulkUnit, row.bytes - done);
    visit(done, rows_.swizzle(start + done), bytes);
    done += bytes;
  }
}

template <class Visit>
void BulkCopies::forEachPiece(const Delivery& delivery, const CopyRow& row, Visit visit) const {
  const bool stores = isStore(delivery.copy);
  std::byte* other = bytesAt(row.address, stores ? Use::Write : Use::Read);
  forEachPart(delivery, row, [&](u32 offset, u32 address, u32 bytes) {
    std::byte* shared = delivery.sharedMemory + static_cast<int>(address);
    visit(stores ? Piece{other + offset, shared, bytes, rows_.treatment}
                 : Piece{shared, row.isOutside ? nullptr : other + offset, bytes, rows_.treatment});
  });
}

// Has a fast path for rows of whole units with no reduction, which hold nearly all bytes.
template <bool Stores, bool Rounds>
void BulkCopies::moveAtOnce(const Delivery& delivery) const {
  // Local copies, so that the compiler need not reload them after each store.
  const bool reduces = rows_.treatment.reduction != abi::BulkReduction::None;
  const Swizzle swizzle = rows_.swizzle;
  std::byte* const memory = delivery.sharedMemory;
  const u32 start = delivery.shared;
  for (const CopyRow row : rows_.list) {
    if (reduces || row.isOutside || (row.offset | row.bytes) % kBulkUnit) [[unlikely]] {
      forEachPiece(delivery, row, moveBytes);
      continue;
    }
    std::byte* other = bytesAt(row.address, Stores ? Use::Write : Use::Read);
    const auto move = [&](u32 offset, u32 bytes) {
      std::byte* shared = memory + static_cast<int>(swizzle(start + row.offset + offset));
      if (Rounds) return moveRounded(shared, other + offset, bytes);
      std::memmove(Stores ? other + offset : shared, Stores ? shared : other + offset, bytes);
    };
    if (!swizzle) {
      move(0, row.bytes);
    } else if (row.bytes == Swizzle::kLineBytes) {
#pragma GCC unroll 8
      for (u32 offset = 0; offset < Swizzle::kLineBytes; offset += kBulkUnit)
        move(offset, kBulkUnit);
    } else {
      for (u32 offset = 0; offset < row.bytes; offset += kBulkUnit) move(offset, kBulkUnit);
    }
  }
}

void BulkCopies::announce(const Delivery& delivery) {
  const u64 sharedBase = reinterpret_cast<u64>(delivery.sharedMemory) - launch_.hostOffset;
  moves_.clear();
  for (const CopyRow& row : rows_.list) {
    forEachPart(delivery, row, [&](u32 offset, u32 address, u32 bytes) {
      const u64 shared = sharedBase + address, other = row.address + offset;
      moves_.push_back(isStore(delivery.copy)
                           ? BulkEvent::Move{other, shared, bytes, false}
                           : BulkEvent::Move{shared, other, bytes, row.isOutside != 0});
    });
  }
  observer_->onBulkCopy({static_cast<u32>(delivery.copy.firstSite), delivery.thread,
                         delivery.mbarrier, rows_.origin, moves_});
}

// One thread runs the whole cluster, so this need not be atomic.
void BulkCopies::completeBytes(const Delivery& delivery) {
  using namespace abi::mbarrier;
  if (delivery.mbarrier % sizeof(u64)) raiseFault(abi::Fault::MisalignedAddress);
  if (!rows_.countedBytes) return;
  u64& state = *reinterpret_cast<u64*>(delivery.sharedMemory + static_cast<int>(delivery.mbarrier));
  state -= u64{rows_.countedBytes} << kBytesShift;
  if (state >> kPendingShift == 0) state = (state ^ 1) + (state >> kExpectedShift << kPendingShift);
}

}  // namespace hostwarp::engine
