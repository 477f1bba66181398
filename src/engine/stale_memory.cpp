#include "engine/stale_memory.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace hostwarp::engine {
namespace {

// A full table is emptied, which only makes values fresher.
constexpr size_t kMostHiddenSectors = 1 << 16, kMostCachedSectors = 1 << 12;
// The reads, counted by lane, after which a hidden store or a cached sector expires.
constexpr uint32_t kMostStaleReads = 32, kMostCacheHits = 4096;

}  // namespace

StaleMemory::View::Part::Part(Bytes bytes) {
  const auto address = reinterpret_cast<uintptr_t>(bytes.data());
  const size_t offset = address % kSectorBytes;
  sector = address - offset;
  isWhole = offset + bytes.size() <= kSectorBytes;
  first = offset / sizeof(uint32_t);
  last = (std::min(offset + bytes.size(), kSectorBytes) - 1) / sizeof(uint32_t);
}

void StaleMemory::View::restart() {
  batch_ = 0;
  acquire();
}

const std::byte* StaleMemory::View::load(Bytes bytes, bool bypassesCache, uint32_t lane) {
  const Part part(bytes);
  if (!part.isWhole) {
    beforeUpdate(bytes);
    return bytes.data();
  }
  Sector& words = results_[lane].words;
  std::memcpy(&words, reinterpret_cast<const void*>(part.sector), kSectorBytes);
  const auto cached = cache_.find(part.sector);
  if (cached != cache_.end() && !bypassesCache && ++cached->second.hits < kMostCacheHits) {
    words = cached->second.words;
  } else {
    if (cached != cache_.end()) cache_.erase(cached);
    const Sector latest = words;
    applyHiddenStores(part, words);
    if (cache_.size() == kMostCachedSectors) cache_.clear();
    if (!bypassesCache) cache_.emplace(part.sector, Cached{words});
    // Prefer the real address: the host may be writing, and only the kernel's own load cannot tear.
    if (words == latest) return bytes.data();
  }
  return reinterpret_cast<const std::byte*>(&words) +
         (reinterpret_cast<uintptr_t>(bytes.data()) - part.sector);
}

bool StaleMemory::View::isHidden(const HiddenWord& word) const {
  return word.batch != batch_ && !memory_.isReleased_[word.batch];
}

// The words of one access become visible together, so that the access is never torn.
void StaleMemory::View::applyHiddenStores(const Part& part, Sector& words) {
  const auto found = memory_.hidden_.find(part.sector);
  if (found == memory_.hidden_.end()) return;
  const std::span accessed =
      std::span(found->second).subspan(part.first, part.last - part.first + 1);
  bool isOverdue = false;
  for (HiddenWord& word : accessed)
    isOverdue |= isHidden(word) && ++word.staleReads > kMostStaleReads;
  if (isOverdue) std::ranges::fill(accessed, HiddenWord{});
  for (size_t index = 0; index < kSectorWords; ++index)
    if (isHidden(found->second[index])) words[index] = found->second[index].old;
}

void StaleMemory::View::beforeStore(Bytes bytes) {
  const Part part(bytes);
  if (!part.isWhole) return beforeUpdate(bytes);
  Sector words;
  std::memcpy(&words, reinterpret_cast<const void*>(part.sector), kSectorBytes);
  cache_.erase(part.sector);
  if (batch_ == 0) {
    batch_ = memory_.isReleased_.size();
    memory_.isReleased_.push_back(false);
  }
  if (memory_.hidden_.size() == kMostHiddenSectors) memory_.hidden_.clear();
  const std::span stored =
      std::span(memory_.hidden_[part.sector]).subspan(part.first, part.last - part.first + 1);
  if (std::ranges::all_of(stored, [&](const HiddenWord& word) { return word.batch == batch_; }))
    return;
  for (size_t index = 0; index < stored.size(); ++index)
    stored[index] = {.old = words[part.first + index], .batch = batch_};
}

void StaleMemory::View::beforeUpdate(Bytes bytes) {
  const Part part(bytes);
  cache_.erase(part.sector);
  if (const auto found = memory_.hidden_.find(part.sector); found != memory_.hidden_.end())
    std::fill(&found->second[part.first], &found->second[part.last] + 1, HiddenWord{});
  if (!part.isWhole)
    beforeUpdate(
        bytes.subspan(part.sector + kSectorBytes - reinterpret_cast<uintptr_t>(bytes.data())));
}

void StaleMemory::View::acquire() {
  if (!cache_.empty()) cache_.clear();
}

void StaleMemory::View::release() { memory_.isReleased_[std::exchange(batch_, 0)] = true; }

}  // namespace hostwarp::engine
