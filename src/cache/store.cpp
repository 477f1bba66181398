#include "cache/store.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <vector>

#include "os/descriptor.h"

namespace hostwarp::cache {
namespace {

namespace fs = std::filesystem;

constexpr const char* kEntryPrefix = "kernel-";
constexpr time_t kUseResolutionSeconds = 3600;

bool othersCanWrite(const struct stat& status) { return status.st_mode & (S_IWGRP | S_IWOTH); }
bool isPrivate(const struct stat& status) {
  return status.st_uid == geteuid() && !othersCanWrite(status);
}

bool isPrivateFolder(const std::string& path) {
  struct stat status;
  return lstat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && isPrivate(status);
}

bool hasTrustedParents(fs::path path) {
  while (path.has_relative_path()) {
    path = path.parent_path();
    struct stat status;
    if (stat(path.c_str(), &status) != 0) return false;
    if (status.st_uid != 0 && status.st_uid != geteuid()) return false;
    if (othersCanWrite(status) && !(status.st_mode & S_ISVTX)) return false;
  }
  return true;
}

void makePrivateFolders(const fs::path& path) {
  if (mkdir(path.c_str(), S_IRWXU) == 0 || errno != ENOENT || !path.has_parent_path()) return;
  makePrivateFolders(path.parent_path());
  mkdir(path.c_str(), S_IRWXU);
}

struct File {
  fs::path path;
  uint64_t bytes;
  std::pair<time_t, long> used;
};

// Also lists what killed writers left behind, and nothing that is not ours.
std::vector<File> filesIn(const std::string& shard) {
  std::vector<File> files;
  if (!isPrivateFolder(shard)) return files;
  std::error_code error;
  for (fs::directory_iterator item(shard, error), end; item != end; item.increment(error)) {
    struct stat status;
    if (item->path().filename().native().starts_with(kEntryPrefix) &&
        lstat(item->path().c_str(), &status) == 0)
      files.push_back({item->path(),
                       std::max<uint64_t>(status.st_size, status.st_blksize),
                       {status.st_mtim.tv_sec, status.st_mtim.tv_nsec}});
  }
  return files;
}

void trim(const std::string& shard, uint64_t limit) {
  std::vector<File> files = filesIn(shard);
  std::ranges::sort(files, std::greater(), &File::used);
  uint64_t total = 0;
  for (const File& file : files) {
    total += file.bytes;
    if (total > limit) unlink(file.path.c_str());
  }
}

os::Descriptor createUnique(std::string& pattern) {
  const os::StandardNumbersTaken taken;
  return os::Descriptor(mkostemp(pattern.data(), O_CLOEXEC));
}

unsigned shardOf(const image::Hash& key) { return key.low % Store::kShards; }

std::string setting(const char* name) {
  const char* value = getenv(name);
  return value ? value : "";
}

}  // namespace

std::string Store::configuredFolder() {
  if (auto own = setting("HOSTWARP_CACHE_DIR"); !own.empty()) return own;
  if (auto caches = setting("XDG_CACHE_HOME"); caches.starts_with('/')) return caches + "/hostwarp";
  if (auto home = setting("HOME"); !home.empty()) return home + "/.cache/hostwarp";
  return "";
}

Store::Store(const std::string& folder, uint64_t limit) : folder_(folder), limit_(limit) {
  if (folder.empty()) {
    problem_ = "kernels are not cached, since neither HOME nor HOSTWARP_CACHE_DIR is set";
    return;
  }
  makePrivateFolders(folder);
  std::error_code error;
  const fs::path real = fs::canonical(folder, error);
  if (error || !fs::is_directory(real, error)) {
    problem_ =
        "kernels are not cached, since " + folder + " cannot be made; set HOSTWARP_CACHE_DIR";
    return;
  }
  folder_ = real;
  isUnsafe_ = !isPrivateFolder(folder_);
  if (isUnsafe_)
    problem_ = "kernels are not cached, since other users can write to " + folder +
               "; run `chmod go-w` on it, or set HOSTWARP_CACHE_DIR to a folder of your own";
  hasTrustedParents_ = hasTrustedParents(real);
}

std::optional<std::string> Store::read(const image::Hash& key) const {
  if (!problem_.empty()) return std::nullopt;
  const os::Descriptor file(
      open(entryPath(key).c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  struct stat status;
  if (!file || fstat(file.get(), &status) != 0 || !isPrivate(status)) return std::nullopt;

  std::optional<std::string> bytes = os::readAll(file, limit_);
  if (!bytes || bytes->size() < sizeof key) return std::nullopt;
  const size_t size = bytes->size() - sizeof key;
  if (!bytes->ends_with(image::bytesOf(image::hashOf({bytes->data(), size}, key))))
    return std::nullopt;

  if (time(nullptr) - status.st_mtime > kUseResolutionSeconds) futimens(file.get(), nullptr);
  bytes->resize(size);
  return bytes;
}

bool Store::write(const image::Hash& key, std::string_view contents) const {
  if (!problem_.empty()) return false;
  const std::string shard = shardPath(shardOf(key)), path = entryPath(key);
  makePrivateFolders(shard);
  if (!isPrivateFolder(shard)) return false;

  // No fsync: if a power cut tears the entry, its checksum shows that.
  std::string draft = path + ".XXXXXX";
  const os::Descriptor file = createUnique(draft);
  if (!file) return false;
  const bool isWritten = os::writeAll(file, contents) &&
                         os::writeAll(file, image::bytesOf(image::hashOf(contents, key))) &&
                         rename(draft.c_str(), path.c_str()) == 0;
  if (!isWritten) unlink(draft.c_str());

  // Scanning the shard at every write would take quadratic time.
  constexpr unsigned kTrimsToFillShard = 64;
  const std::atomic_ref allowance(bytesUntilTrim_[shardOf(key)]);
  if ((allowance -= std::ssize(contents)) <= 0) {
    allowance = static_cast<int64_t>(limit_ / kShards / kTrimsToFillShard);
    trim(shard, limit_ / kShards);
  }
  return isWritten;
}

std::optional<std::string> Store::trustedPath(const image::Hash& key) const {
  if (!hasTrustedParents_ || !isPrivateFolder(shardPath(shardOf(key)))) return std::nullopt;
  return entryPath(key);
}

Store::Usage Store::usage() const {
  Usage usage;
  for (unsigned shard = 0; problem_.empty() && shard < kShards; ++shard) {
    for (const File& file : filesIn(shardPath(shard))) {
      ++usage.entries;
      usage.bytes += file.bytes;
    }
  }
  return usage;
}

void Store::clear() const {
  for (unsigned shard = 0; problem_.empty() && shard < kShards; ++shard) trim(shardPath(shard), 0);
}

std::string Store::shardPath(unsigned shard) const { return folder_ + "/" + std::to_string(shard); }

std::string Store::entryPath(const image::Hash& key) const {
  char digits[2 * sizeof key + 1];
  snprintf(digits, sizeof digits, "%016lx%016lx", key.high, key.low);
  return shardPath(shardOf(key)) + "/" + kEntryPrefix + digits + ".so";
}

}  // namespace hostwarp::cache
