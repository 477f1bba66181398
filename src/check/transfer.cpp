#include "check/transfer.h"

#include "check/conflicts.h"

namespace hostwarp::check {

CheckedTransfer::CheckedTransfer(Checker& checker, CheckedOperation::Type type,
                                 const std::string& name, const CallStack& caller)
    : checker_(checker),
      history_(
          CheckedOperation::begin({type, caller == CallStack() ? nullptr : &caller.kept()}, name),
          Turn::clockOfCurrent()) {
  history_.startBlock({0, 0, 0});
}

CheckedTransfer::~CheckedTransfer() {
  for (const auto& ranges : used_) checker_.host.guard(history_.operation(), ranges);
}

bool CheckedTransfer::isOnHost(u64 address) const {
  const Page* page = checker_.shadow.pageAt(address);
  return page && page->isOnHost();
}

Stamp CheckedTransfer::record(u64 address, u64 bytes, u64 flags) {
  const Stamp stamp(history_.now(), 0, flags, 0);
  std::vector<Conflict> conflicts;
  checker_.shadow.forEachPart(address, bytes, [&](Page& page, u64 start, u32 length) {
    const u32 offset = start % Page::kBytes;
    recordRun(page, {offset, length, AccessRun::kOneThread, stamp}, history_, false, conflicts);
    for (const Conflict& conflict : std::exchange(conflicts, {})) {
      reportConflict(checker_.findings, conflict,
                     [&] { return checker_.regions.describe(start - offset + conflict.offset); });
    }
  });
  const bool writes = stamp.has(Stamp::kWrites);
  if (isOnHost(address)) HostAccesses::append(used_[writes], {address, address + bytes, writes});
  return stamp;
}

void CheckedTransfer::release(u64 address) {
  const Clock clock = history_.release(0, 1);
  checker_.shadow.forEachPart(address, 1, [&](Page& page, u64, u32) {
    page.releasedForWriting(address % Page::kBytes).accesses.join(clock);
  });
}

void CheckedTransfer::copy(u64 to, u64 from, u64 bytes) {
  if (from) record(from, bytes, 0);
  if (!to) return;
  if (!from) return fill(to, bytes);
  record(to, bytes, Stamp::kWrites);
  checker_.shadow.copyDefinedness(to, from, bytes);
}

void CheckedTransfer::write(u64 address, u64 bytes) {
  record(address, bytes, Stamp::kWrites);
  checker_.shadow.define(address, bytes);
}

void CheckedTransfer::fill(u64 to, u64 bytes) {
  write(to, bytes);
  // A write this small may set a flag that a kernel is polling.
  if (bytes <= sizeof(u64)) release(to);
}

void CheckedTransfer::free(const MemoryRegion& region) {
  checker_.shadow.reset(region.begin, region.bytes,
                        record(region.begin, region.bytes, Stamp::kWrites));
}

void CheckedTransfer::signal(u64 address, u64 bytes) {
  record(address, bytes, Stamp::kWrites | Stamp::kStrong);
  checker_.shadow.define(address, bytes);
  release(address);
  if (isOnHost(address)) checker_.host.reach(turn_ ? turn_->before : Clock(), history_.operation());
}

void CheckedTransfer::acquire(u64 address) {
  checker_.shadow.forEachPart(address, 1, [&](Page& page, u64, u32) {
    Clock released = page.released(address % Page::kBytes).accesses;
    if (page.isOnHost()) released.join(checker_.host.poll());
    history_.acquire(0, 1, released);
    if (turn_) turn_->before.join(released);
  });
}

void checkOverlap(Checker& checker, const Box& to, const Box& from) {
  const auto startOf = [](const Box& box, u64 row) {
    return box.address + row / box.rows * box.slicePitch + row % box.rows * box.rowPitch;
  };
  const u64 rows = to.rows * to.slices, last = rows - 1;
  if (startOf(to, 0) == startOf(from, 0) && startOf(to, last) == startOf(from, last)) return;
  for (u64 target = 0, source = 0; target < rows && source < rows;) {
    const u64 written = startOf(to, target), read = startOf(from, source);
    if (std::max(written, read) < std::min(written, read) + to.rowBytes) {
      return checker.findings.report({FindingKind::Overlap,
                                      "the source and the target of a copy overlap",
                                      {},
                                      checker.regions.describe(std::max(written, read)),
                                      CallStack::here()});
    }
    ++(written < read ? target : source);
  }
}

}  // namespace hostwarp::check
