// The opaque handles of a library. A stale, foreign or made-up one is always recognised.
//
//   using Plans = Handles<Plan, cufftHandle, CUFFT_INVALID_PLAN>;
#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include "core/handles.h"
#include "libraries/status.h"

namespace hostwarp::libraries {

namespace detail {
uint64_t newPointerHandle();
int newIntegerHandle();
}  // namespace detail

template <class Object, class Handle, LibraryStatus kIfUnknown>
class Handles {
 public:
  // Makes an Object from the arguments.
  template <class... Arguments>
  static Handle create(Arguments&&... arguments) {
    return Entry::publish(std::make_shared<Entry>(std::forward<Arguments>(arguments)...));
  }

  // Null if the handle is unknown. Work that holds the result may outlive the handle.
  static std::shared_ptr<Object> find(Handle handle) {
    const std::shared_ptr<Entry> entry = Entry::find(handle);
    return {entry, entry ? &entry->object : nullptr};
  }

  static std::shared_ptr<Object> get(Handle handle, LibraryStatus ifUnknown = kIfUnknown) {
    std::shared_ptr<Object> object = find(handle);
    require(object != nullptr, ifUnknown);
    return object;
  }

  static void destroy(Handle handle, LibraryStatus ifUnknown = kIfUnknown) {
    require(Entry::withdraw(handle) != nullptr, ifUnknown);
  }

 private:
  static Handle newHandle() {
    if constexpr (std::is_pointer_v<Handle>) {
      return reinterpret_cast<Handle>(detail::newPointerHandle());
    } else {
      return detail::newIntegerHandle();
    }
  }

  struct Entry : core::Published<Entry, Handle> {
    template <class... Arguments>
    explicit Entry(Arguments&&... arguments)
        : core::Published<Entry, Handle>(newHandle()),
          object{std::forward<Arguments>(arguments)...} {}

    Object object;
  };
};

}  // namespace hostwarp::libraries
