#include "os/page_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "os/limits.h"

namespace hostwarp::os {
namespace {

// If a peer could shorten the file, an access to its pages would kill the process.
constexpr int kSeals = F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL;

Descriptor duplicate(int descriptor) {
  Descriptor copy(fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  if (!copy) throw failure("cannot get a descriptor for shared memory");
  return copy;
}

}  // namespace

PageFile::PageFile(Descriptor file, uint64_t size, Label label)
    : Pages(size), file_(std::move(file)), label_(label) {}

std::unique_ptr<PageFile> PageFile::create(uint64_t size, Label label) {
  const StandardNumbersTaken taken;
  Descriptor file(memfd_create("hostwarp-shared", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (!file || fchmod(file.get(), S_IRUSR | S_IWUSR) != 0 ||
      lseek(file.get(), static_cast<off_t>(size), SEEK_SET) < 0 ||
      !writeAll(file, {reinterpret_cast<const char*>(&label), sizeof label}) ||
      fcntl(file.get(), F_ADD_SEALS, kSeals) != 0)
    throw failure("cannot make a file for shared memory");
  return std::unique_ptr<PageFile>(new PageFile(std::move(file), size, label));
}

std::unique_ptr<PageFile> PageFile::open(int descriptor) {
  struct stat status;
  const int seals = fcntl(descriptor, F_GET_SEALS);
  if (seals < 0 || (seals & kSeals) != kSeals || fstat(descriptor, &status) != 0 ||
      status.st_uid != geteuid())
    return nullptr;
  Label label;
  const off_t size = status.st_size - off_t{sizeof label};
  if (pread(descriptor, &label, sizeof label, size) != sizeof label) return nullptr;
  return std::unique_ptr<PageFile>(new PageFile(duplicate(descriptor), size, label));
}

Descriptor PageFile::newDescriptor() const { return duplicate(file_.get()); }

void PageFile::mapAt(void* address) const {
  if (mmap(address, size(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file_.get(), 0) !=
      address)
    throw failure("cannot map shared memory");
}

}  // namespace hostwarp::os
