#include "core/work/transfer.h"

#include <algorithm>
#include <cstring>
#include <cwchar>
#include <initializer_list>
#include <utility>

#include "check/transfer.h"
#include "core/contexts/context.h"
#include "core/memory/checking.h"
#include "core/settings.h"
#include "engine/fault_guard.h"

namespace hostwarp::core {
namespace {

// The unit in which workers share a transfer. A smaller one is not worth waking them for.
constexpr uint64_t kPieceBytes = 128 * 1024;
constexpr uint64_t kLargeShareBytes = 8 << 20;

// From the first byte of a box to just after its last.
uint64_t spanOf(const BoxLayout& layout, const Extent& extent) {
  using Wide = unsigned __int128;
  const Wide rows = Wide{extent.rows - 1} * layout.rowPitch;
  const Wide slices = Wide{extent.slices - 1} * layout.slicePitch;
  require(rows >> 62 == 0 && slices >> 62 == 0 && extent.rowBytes >> 62 == 0);
  return rows + slices + extent.rowBytes;
}

Range rangeOf(const BoxLayout& layout, const Extent& extent) {
  require(extent.rows == 1 || layout.rowPitch >= extent.rowBytes);
  require(extent.slices == 1 ||
          layout.slicePitch >= spanOf(layout, {extent.rowBytes, extent.rows}));
  return {layout.address, spanOf(layout, extent)};
}

// Joins the rows that follow each other in all the layouts.
Extent flattened(const Extent& extent, std::initializer_list<BoxLayout> layouts) {
  const bool isDense = std::ranges::all_of(
      layouts, [&](const BoxLayout& layout) { return spanOf(layout, extent) == extent.bytes(); });
  return isDense ? Extent{extent.bytes()} : extent;
}

struct BoxPosition {
  uint64_t slice, row, column;

  std::byte* in(const TransferBox& operand) const {
    return operand.bytes() + slice * operand.slicePitch + row * operand.rowPitch + column;
  }
};

// Visits bytes [first, last) of a box, counted in order, as runs that lie within a row.
template <class Visit>
void forEachRun(const Extent& extent, uint64_t first, uint64_t last, Visit visit) {
  const uint64_t row = first / extent.rowBytes;
  BoxPosition place{row / extent.rows, row % extent.rows, first % extent.rowBytes};
  while (first < last) {
    const uint64_t length = std::min(extent.rowBytes - place.column, last - first);
    visit(place, length);
    first += length;
    place = ++place.row < extent.rows ? BoxPosition{place.slice, place.row}
                                      : BoxPosition{place.slice + 1};
  }
}

void transfer(const Copy& copy, uint64_t first, uint64_t last) {
  forEachRun(copy.extent, first, last, [&](const BoxPosition& place, uint64_t length) {
    std::memmove(place.in(copy.to), place.in(copy.from), length);
  });
}

void transfer(const Fill& fill, uint64_t first, uint64_t last) {
  forEachRun(fill.extent, first, last, [&](const BoxPosition& place, uint64_t length) {
    std::byte* to = place.in(fill.to);
    if (fill.elementBytes == 1 || fill.value == 0) {
      std::memset(to, static_cast<int>(fill.value), length);
    } else if (fill.elementBytes == 2) {
      std::fill_n(reinterpret_cast<uint16_t*>(to), length / 2, fill.value);
    } else {
      std::wmemset(reinterpret_cast<wchar_t*>(to), static_cast<wchar_t>(fill.value), length / 4);
    }
  });
}

// The checker knows ordinary host memory as address 0.
Address checkedAddress(const BoxPosition& place, const TransferBox& operand) {
  return operand.isPageable() ? 0 : operand.address + (place.in(operand)-operand.bytes());
}

void tellChecker(const Copy& copy, const check::CallStack& caller) {
  using Type = check::CheckedOperation::Type;
  check::CheckedTransfer checked(*checker(), copy.outlastsCall ? Type::Upload : Type::Transfer,
                                 "cudaMemcpy", caller);
  forEachRun(copy.extent, 0, copy.extent.bytes(), [&](const BoxPosition& place, uint64_t length) {
    checked.copy(checkedAddress(place, copy.to), checkedAddress(place, copy.from), length);
  });
}

void tellChecker(const Fill& fill, const check::CallStack& caller) {
  check::CheckedTransfer checked(*checker(), check::CheckedOperation::Type::Transfer, "cudaMemset",
                                 caller);
  forEachRun(fill.extent, 0, fill.extent.bytes(), [&](const BoxPosition& place, uint64_t length) {
    checked.fill(checkedAddress(place, fill.to), length);
  });
}

check::Box boxOf(const BoxLayout& layout, const Extent& extent) {
  return {layout.address,  layout.rowPitch, layout.slicePitch,
          extent.rowBytes, extent.rows,     extent.slices};
}

template <class Transfer>
class TransferTask final : public scheduler::Task, scheduler::Grid {
 public:
  TransferTask(Transfer transfer, uint64_t pieceBytes, Context& context)
      : transfer_(std::move(transfer)), pieceBytes_(pieceBytes), context_(context) {}

  scheduler::Step next() noexcept override {
    if (std::exchange(started_, true) || !context_.fault().ok()) return scheduler::Done{};
    if (caller_) tellChecker(transfer_, *caller_);
    if (transfer_.extent.bytes() > kPieceBytes) return static_cast<Grid*>(this);
    run(0, 1);
    return scheduler::Done{};
  }

 private:
  uint64_t size() const override { return (transfer_.extent.bytes() - 1) / pieceBytes_ + 1; }
  bool mayPark() const override { return false; }

  Progress run(uint64_t first, uint64_t last) override {
    engine::unblockFaultSignals();  // An export may be moving the pages.
    transfer(transfer_, first * pieceBytes_,
             std::min(last * pieceBytes_, transfer_.extent.bytes()));
    return {last, nullptr};
  }

  const Transfer transfer_;
  const uint64_t pieceBytes_;
  Context& context_;
  const check::CallStack* const caller_ =
      checker() && checker()->hasShadow() ? &check::CallStack::here().kept() : nullptr;
  bool started_ = false;
};

}  // namespace

TransferBox TransferBox::locate(const BoxLayout& layout, const Extent& extent,
                                AccessRights access) {
  return {layout, allocations().findForAccess(rangeOf(layout, extent), access)};
}

TransferBox TransferBox::within(std::shared_ptr<const Allocation> allocation,
                                const BoxLayout& layout, const Extent& extent) {
  require(allocation->range.contains(rangeOf(layout, extent)));
  return {layout, std::move(allocation)};
}

std::byte* TransferBox::bytes() const {
  // The checker may protect pinned and managed memory at the address that the program uses.
  const bool usesOwnAddress = isVisibleToHost() && !(checker() && window().contains(address));
  return usesOwnAddress ? reinterpret_cast<std::byte*>(address) : window().bytesAt(address);
}

void Copy::stageSource() {
  std::shared_ptr<std::byte[]> buffer = std::make_unique_for_overwrite<std::byte[]>(extent.bytes());
  const TransferBox staged{
      {reinterpret_cast<Address>(buffer.get()), extent.rowBytes, extent.rowBytes * extent.rows}};
  transfer(Copy{staged, from, extent}, 0, extent.bytes());
  from = staged;
  staging = std::move(buffer);
}

Copy Copy::splitOffTail(uint64_t bytes) {
  extent = flattened(extent, {to, from});
  const auto outermost = extent.slices > 1 ? &Extent::slices
                         : extent.rows > 1 ? &Extent::rows
                                           : &Extent::rowBytes;
  const uint64_t count = extent.*outermost;
  Copy tail = *this;
  tail.extent.*outermost = std::clamp<uint64_t>(bytes / (extent.bytes() / count), 1, count / 2);
  extent.*outermost -= tail.extent.*outermost;
  for (TransferBox* operand : {&tail.to, &tail.from}) {
    const uint64_t pitch = outermost == &Extent::slices ? operand->slicePitch
                           : outermost == &Extent::rows ? operand->rowPitch
                                                        : 1;
    operand->address += extent.*outermost * pitch;
  }
  return tail;
}

std::unique_ptr<scheduler::Task> taskFor(Copy copy, Context& context) {
  copy.extent = flattened(copy.extent, {copy.to, copy.from});
  if (checker())
    check::checkOverlap(*checker(), boxOf(copy.to, copy.extent), boxOf(copy.from, copy.extent));
  // Pieces of an overlapping copy would race.
  const bool overlaps = copy.extent.rows == 1 &&
                        (Range{copy.to.address, copy.extent.rowBytes}.contains(copy.from.address) ||
                         Range{copy.from.address, copy.extent.rowBytes}.contains(copy.to.address));
  // Use large pieces where possible: memcpy bypasses the caches only for a size that exceeds them.
  const uint64_t share = copy.extent.bytes() / settings().workers + 1;
  const uint64_t pieceBytes = overlaps                    ? copy.extent.bytes()
                              : share >= kLargeShareBytes ? share
                                                          : kPieceBytes;
  return std::make_unique<TransferTask<Copy>>(std::move(copy), pieceBytes, context);
}

std::unique_ptr<scheduler::Task> taskFor(Fill fill, Context& context) {
  fill.extent = flattened(fill.extent, {fill.to});
  return std::make_unique<TransferTask<Fill>>(std::move(fill), kPieceBytes, context);
}

}  // namespace hostwarp::core
