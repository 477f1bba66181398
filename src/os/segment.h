// Zeroed pages that the user's other processes can open by a name. They are a System V segment
// that is marked for removal at once: Linux lets it be opened until its last mapping has gone, and
// then frees it, however its processes end. It needs no descriptor, file or server.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "os/pages.h"

namespace hostwarp::os {

// Never 0.
uint64_t randomToken();

class Segment final : public Pages {
 public:
  // Ids are reused, and recur on other machines, so a random token confirms the segment's identity.
  struct Name {
    int64_t id = 0;
    uint64_t token = 0;
  };

  // The size is whole pages. Throws std::system_error.
  static std::unique_ptr<Segment> create(uint64_t size, uint64_t token = randomToken());
  // Null if it has gone, has been withdrawn, or is another user's. Throws std::system_error.
  static std::unique_ptr<Segment> open(Name name);
  // All of this user's that were created with this token and size. Throws std::system_error.
  static std::vector<std::unique_ptr<Segment>> openAll(uint64_t token, uint64_t size);
  static bool exists(int id);
  // If this process created it, the name stops working.
  ~Segment() override;

  Name name() const { return name_; }
  void* start() const { return start_; }
  void mapAt(void* address) const override;

 private:
  Segment(Name name, uint64_t size);
  // Stored in an extra page at the end, which mapAt() leaves out.
  std::atomic_ref<uint64_t> storedToken() const;

  const Name name_;
  char* const start_;
  bool isOwn_ = false;
};

}  // namespace hostwarp::os
