#include "image/hash.h"

#include <xxhash.h>

namespace hostwarp::image {

Hash hashOf(std::string_view bytes, const Hash& before) {
  const XXH128_hash_t own = XXH3_128bits(bytes.data(), bytes.size());
  const uint64_t both[] = {before.low, before.high, own.low64, own.high64};
  const XXH128_hash_t joined = XXH3_128bits(both, sizeof both);
  return {joined.low64, joined.high64};
}

}  // namespace hostwarp::image
