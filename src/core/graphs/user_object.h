// A resource of the program's, which lives as long as the graphs and launches that need it.
#pragma once

#include <cuda.h>

#include <map>
#include <memory>
#include <mutex>

#include "core/handles.h"

namespace hostwarp::core {

class UserObject : public Published<UserObject, CUuserObject> {
 public:
  // The program's destructor is called, on a host thread, when the last Hold is dropped.
  using Hold = std::shared_ptr<const void>;

  static CUuserObject create(CUhostFn destructor, void* data, uint64_t references);

  // The program's own references.
  void retain(uint64_t count);
  void release(uint64_t count);

  Hold hold() const;

 private:
  mutable std::mutex mutex_;
  uint64_t references_ = 0;
  Hold programsHold_;
  std::weak_ptr<const void> anyHold_;
};

// The references that one graph owns.
class UserReferences {
 public:
  void retain(const UserObject& object, uint64_t count);
  void release(const UserObject& object, uint64_t count);

 private:
  struct Entry {
    UserObject::Hold hold;
    uint64_t count = 0;
  };

  std::map<CUuserObject, Entry> entries_;
};

}  // namespace hostwarp::core
