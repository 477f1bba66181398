// The cache on disk. It is disposable: a failure to read or write it is a miss, never an error.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "image/hash.h"

namespace hostwarp::cache {

// An entry is a file with the contents and then a checksum, which dlopen and gdb ignore.
class Store {
 public:
  static constexpr uint64_t kDefaultLimit = uint64_t{512} << 20;
  // Each shard has an equal part of the limit, so a write need only scan its own shard.
  static constexpr unsigned kShards = 16;

  struct Usage {
    uint64_t entries = 0;
    uint64_t bytes = 0;
  };

  // Makes the folder if need be.
  explicit Store(const std::string& folder, uint64_t limit = kDefaultLimit);
  // HOSTWARP_CACHE_DIR, or else the user's cache folder.
  static std::string configuredFolder();

  const std::string& folder() const { return folder_; }
  uint64_t limit() const { return limit_; }
  // Why nothing is read or written, or empty.
  const std::string& problem() const { return problem_; }
  // Whether the problem is that others could plant code in it.
  bool isUnsafe() const { return isUnsafe_; }

  // Finds only entries that are intact, and were written under this key by this user.
  std::optional<std::string> read(const image::Hash& key) const;
  // Writes the entry atomically, and evicts the least recently used entries.
  bool write(const image::Hash& key, std::string_view contents) const;
  // The entry's path, or nothing if another user could replace a folder in that path.
  std::optional<std::string> trustedPath(const image::Hash& key) const;

  Usage usage() const;
  void clear() const;

 private:
  std::string shardPath(unsigned shard) const;
  std::string entryPath(const image::Hash& key) const;

  std::string folder_;
  uint64_t limit_;
  std::string problem_;
  bool isUnsafe_ = false;
  bool hasTrustedParents_ = false;
  mutable std::array<int64_t, kShards> bytesUntilTrim_{};
};

}  // namespace hostwarp::cache
