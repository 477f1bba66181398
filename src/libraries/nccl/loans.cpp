#include "libraries/nccl/loans.h"

#include <mutex>

namespace hostwarp::libraries::nccl {
namespace {

bool holds(std::string_view buffer, const RemoteBytes& place) {
  const uint64_t offset = place.address - reinterpret_cast<uint64_t>(buffer.data());
  return offset <= buffer.size() && place.bytes <= buffer.size() - offset;
}

}  // namespace

uint64_t Loans::lend(std::vector<Buffers> operations) {
  const std::lock_guard lock(mutex_);
  lent_ = std::move(operations);
  return seal_.firstLent;
}

void Loans::recall() {
  const std::lock_guard lock(mutex_);
  seal_.firstLent += lent_.size();
  lent_.clear();
}

std::shared_lock<std::shared_mutex> Loans::borrow(const RemoteBytes& place) const {
  std::shared_lock lock(mutex_);
  const uint64_t index = place.operation - seal_.firstLent;
  if (index >= lent_.size()) return {};
  if (!holds(lent_[index].sent, place) && !holds(lent_[index].received, place)) return {};
  return lock;
}

}  // namespace hostwarp::libraries::nccl
