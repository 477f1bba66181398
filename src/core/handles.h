// The opaque handles that programs hold. No value is used twice or is a valid address, so a stale,
// foreign or made-up handle is always recognised.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "core/immortal.h"
#include "core/status.h"

namespace hostwarp::core {

inline uint64_t newHandleValue() {
  static constinit std::atomic<uint64_t> next = 0xc0da'0000'0000;
  return next.fetch_add(16, std::memory_order_relaxed);
}

// For the objects whose identity programs can ask for.
inline uint64_t newId() {
  static constinit std::atomic<uint64_t> last = 0;
  return ++last;
}

// A base of each T that programs name by a Handle. Publishing an object keeps it alive.
template <class T, class Handle>
class Published {
 public:
  Published(const Published&) = delete;

  Handle handle() const { return handle_; }

  static Handle publish(std::shared_ptr<T> object) {
    const Handle handle = object->handle();
    const std::lock_guard lock(table().mutex);
    table().objects[handle] = std::move(object);
    return handle;
  }

  static std::shared_ptr<T> find(Handle handle) {
    const std::lock_guard lock(table().mutex);
    const auto found = table().objects.find(handle);
    return found == table().objects.end() ? nullptr : found->second;
  }

  static std::shared_ptr<T> get(Handle handle, Status ifUnknown = CUDA_ERROR_INVALID_HANDLE) {
    std::shared_ptr<T> object = find(handle);
    require(object != nullptr, ifUnknown);
    return object;
  }

  // Returns the object, or null if the handle is unknown.
  static std::shared_ptr<T> withdraw(Handle handle) {
    const std::lock_guard lock(table().mutex);
    auto node = table().objects.extract(handle);
    return node ? std::move(node.mapped()) : nullptr;
  }

  static std::vector<std::shared_ptr<T>> all() {
    std::vector<std::shared_ptr<T>> objects;
    const std::lock_guard lock(table().mutex);
    objects.reserve(table().objects.size());
    for (const auto& entry : table().objects) objects.push_back(entry.second);
    return objects;
  }

 private:
  friend T;

  struct Table {
    std::mutex mutex;
    std::unordered_map<Handle, std::shared_ptr<T>> objects;
  };
  static Table& table() { return immortal<Table>(); }

  explicit Published(Handle handle = Handle(newHandleValue())) : handle_(handle) {}

  const Handle handle_;
};

}  // namespace hostwarp::core
