#include "check/library_call.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace hostwarp::check {
namespace {

using abi::Footprint;
using abi::MemoryUse;

// The first row of a column that is used, and the one after the last.
std::pair<int64_t, int64_t> rowsUsed(const Footprint& footprint, int64_t column) {
  switch (footprint.part) {
    case Footprint::Part::Upper:
      return {0, std::min(footprint.rows, column + 1)};
    case Footprint::Part::StrictUpper:
      return {0, std::min(footprint.rows, column)};
    case Footprint::Part::Lower:
      return {column, footprint.rows};
    case Footprint::Part::StrictLower:
      return {column + 1, footprint.rows};
    case Footprint::Part::All:
      break;
  }
  return {0, footprint.rows};
}

// Visits the address and length of each run of bytes.
template <class Visit>
void forEachRun(u64 address, Footprint footprint, Visit visit) {
  if (footprint.matrixStride == 0) footprint.matrices = 1;
  if (footprint.part == Footprint::Part::All && footprint.columnStride == footprint.rows)
    footprint.rows *= std::exchange(footprint.columns, 1);
  for (int64_t matrix = 0; matrix < footprint.matrices; ++matrix) {
    for (int64_t column = 0; column < footprint.columns; ++column) {
      const auto [first, last] = rowsUsed(footprint, column);
      const int64_t offset = matrix * footprint.matrixStride + column * footprint.columnStride;
      if (first < last)
        visit(address + (offset + first) * footprint.elementBytes,
              (last - first) * footprint.elementBytes);
    }
  }
}

bool writes(MemoryUse use) { return use == MemoryUse::Write || use == MemoryUse::Update; }
bool needsValues(MemoryUse use) { return use == MemoryUse::Read || use == MemoryUse::Update; }

const char* actionOf(MemoryUse use) {
  return use == MemoryUse::None ? "access" : writes(use) ? "write" : "read";
}

}  // namespace

CheckedLibraryCall::CheckedLibraryCall(Checker& checker, const char* name, const CallStack& caller)
    : checker_(checker),
      name_(name),
      caller_(caller),
      accesses_(checker, CheckedOperation::Type::Transfer, name, caller) {}

// `describe` returns the headline, without the call's name, and a description of the memory.
template <class Describe>
void CheckedLibraryCall::report(FindingKind kind, const char* action, Describe describe) {
  checker_.findings.report(kind, &caller_, name_, [&] {
    const auto [headline, memory] = describe();
    return Finding{kind,
                   fmt::format("{} {}", name_, headline),
                   {Party{action, &accesses_.operation()}},
                   memory};
  });
}

void CheckedLibraryCall::use(u64 address, const Footprint& footprint, MemoryUse use) {
  const std::lock_guard lock(mutex_);
  if (!isInBounds(address, footprint, use) || use == MemoryUse::None || !checker_.hasShadow())
    return;
  std::optional<u64> undefined;
  forEachRun(address, footprint, [&](u64 start, u64 bytes) {
    if (needsValues(use) && !undefined) undefined = firstUndefined(start, bytes);
    writes(use) ? accesses_.write(start, bytes) : accesses_.read(start, bytes);
  });
  if (!undefined) return;
  report(FindingKind::Uninitialized, "read", [&, at = *undefined] {
    return std::pair("reads memory that was never written", checker_.regions.describe(at));
  });
}

bool CheckedLibraryCall::isInBounds(u64 address, const Footprint& footprint, MemoryUse use) {
  const auto [begin, bytes] = footprint.spanAt(address);
  const MemoryRegions::Pointer home = checker_.regions.find(address);
  u64 reached = begin;
  for (MemoryRegions::Pointer part = home && home->joinsOthers() ? checker_.regions.find(begin)
                                                                 : home;
       part && !part->isFreed && part->holds(reached);) {
    reached = part->end();
    if (reached - begin >= bytes) return true;
    const MemoryRegions::Pointer next = checker_.regions.find(reached);
    part = part->joinsOthers() && next && next->joinsOthers() ? next : nullptr;
  }
  hasStrayed_ = true;
  const bool isFreed = home && home->isFreed;
  report(isFreed ? FindingKind::UseAfterFree : FindingKind::OutOfBounds, actionOf(use),
         [&, begin, bytes] {
           if (!home) {
             return std::pair<std::string, std::string>(
                 "uses an address that is not in device memory",
                 checker_.regions.describe(address));
           }
           return std::pair<std::string, std::string>(
               isFreed ? "uses memory that has been freed"
                       : fmt::format("uses an array of {} that leaves its allocation",
                                     counted(bytes, "byte")),
               home->describe(isFreed            ? address
                              : reached == begin ? begin
                                                 : begin + bytes - 1));
         });
  // Define the in-bounds part, so that this bug does not also cause `uninitialized` findings.
  if (home && !isFreed && (writes(use) || use == MemoryUse::None) && checker_.hasShadow())
    checker_.shadow.define(address, home->end() - address);
  return false;
}

std::optional<u64> CheckedLibraryCall::firstUndefined(u64 address, u64 bytes) const {
  std::optional<u64> found;
  checker_.shadow.forEachPart(address, bytes, [&](const Page& page, u64 start, u32 length) {
    const u32 offset = start % Page::kBytes;
    if (!found && !page.isDefined(offset, length))
      found = start - offset + page.endOfDefined(offset);
  });
  return found;
}

void CheckedLibraryCall::onIllegalAddress(const std::string& cause) {
  const std::lock_guard lock(mutex_);
  if (hasStrayed_) return;
  report(FindingKind::OutOfBounds, "access", [&] { return std::pair(cause, std::string()); });
}

}  // namespace hostwarp::check
