#include "os/segment.h"

#include <sys/mman.h>
#include <sys/shm.h>
#include <unistd.h>

#include <random>
#include <utility>

#include "os/limits.h"

namespace hostwarp::os {
namespace {

constexpr uint64_t kTokenPageBytes = 4096;

char* attach(int64_t id, uint64_t size) {
  void* start = shmat(static_cast<int>(id), nullptr, 0);
  if (start == MAP_FAILED) throw failure("cannot map shared memory");
  madvise(start, size + kTokenPageBytes, MADV_DONTFORK);  // Or a child would keep it alive.
  return static_cast<char*>(start);
}

}  // namespace

uint64_t randomToken() {
  std::random_device device;
  return std::uniform_int_distribution<uint64_t>(1)(device);
}

Segment::Segment(Name name, uint64_t size)
    : Pages(size), name_(name), start_(attach(name.id, size)) {}

std::unique_ptr<Segment> Segment::create(uint64_t size, uint64_t token) {
  // Marks the segment for removal on return, which frees it at once if attaching has failed.
  struct Removal {
    ~Removal() { shmctl(id, IPC_RMID, nullptr); }
    int id;
  };
  const int id = shmget(IPC_PRIVATE, size + kTokenPageBytes, SHM_R | SHM_W | SHM_NORESERVE);
  if (id < 0) {
    throw failure(errno == ENOSPC || errno == EINVAL
                      ? "cannot share more memory until the sysctl kernel.shmmni, kernel.shmmax or "
                        "kernel.shmall is raised"
                      : "cannot make a shared memory segment");
  }
  const Removal removal{id};
  std::unique_ptr<Segment> segment(new Segment({id, token}, size));
  segment->isOwn_ = true;
  segment->storedToken() = token;
  return segment;
}

std::unique_ptr<Segment> Segment::open(Name name) try {
  shmid_ds status{};
  // The mode keeps other users out, but not root.
  if (name.token == 0 || !std::in_range<int>(name.id) ||
      shmctl(static_cast<int>(name.id), IPC_STAT, &status) != 0 ||
      status.shm_perm.cuid != geteuid() || status.shm_segsz <= kTokenPageBytes ||
      status.shm_segsz % kTokenPageBytes != 0)
    return nullptr;
  std::unique_ptr<Segment> segment(new Segment(name, status.shm_segsz - kTokenPageBytes));
  return segment->storedToken() == name.token ? std::move(segment) : nullptr;
} catch (const std::system_error& error) {
  if (error.code().value() == ENOMEM) throw;
  return nullptr;
}

std::vector<std::unique_ptr<Segment>> Segment::openAll(uint64_t token, uint64_t size) {
  std::vector<std::unique_ptr<Segment>> found;
  shmid_ds status{};
  static_assert(sizeof(shm_info) <= sizeof status);
  for (int index = shmctl(0, SHM_INFO, &status); index >= 0; --index) {
    const int id = shmctl(index, SHM_STAT, &status);
    if (id < 0 || status.shm_segsz != size + kTokenPageBytes) continue;
    if (std::unique_ptr<Segment> segment = open({id, token})) found.push_back(std::move(segment));
  }
  return found;
}

bool Segment::exists(int id) {
  shmid_ds status{};
  return shmctl(id, IPC_STAT, &status) == 0;
}

Segment::~Segment() {
  if (isOwn_) storedToken() = 0;
  shmdt(start_);
}

std::atomic_ref<uint64_t> Segment::storedToken() const {
  return std::atomic_ref(*reinterpret_cast<uint64_t*>(start_ + size()));
}

// A segment can only be attached whole, but a part of that can be moved.
void Segment::mapAt(void* address) const {
  char* whole = attach(name_.id, size());
  munmap(whole + size(), kTokenPageBytes);
  if (mremap(whole, size(), size(), MREMAP_MAYMOVE | MREMAP_FIXED, address) == address) return;
  const int error = errno;
  munmap(whole, size());
  throw failure("cannot map shared memory", error);
}

}  // namespace hostwarp::os
