#include <fmt/core.h>

#include <stdexcept>

#include "cache/store.h"
#include "os/message.h"
#include "tools/hostwarp/commands.h"

namespace hostwarp::tool {
namespace {

cache::Store openStore() {
  cache::Store store(cache::Store::configuredFolder());
  if (!store.problem().empty()) throw std::runtime_error(store.problem());
  return store;
}

double mebibytes(uint64_t bytes) { return double(bytes) / (1 << 20); }

}  // namespace

int showCache() {
  const cache::Store store = openStore();
  const auto [entries, bytes] = store.usage();
  fmt::print("folder   {}\nentries  {}\nsize     {:.1f} MiB of {:.0f} MiB\n",
             os::printable(store.folder()), entries, mebibytes(bytes), mebibytes(store.limit()));
  return 0;
}

int clearCache() {
  const cache::Store store = openStore();
  const uint64_t entries = store.usage().entries;
  store.clear();
  if (const uint64_t left = store.usage().entries)
    throw std::runtime_error(fmt::format("{} entries remain in {}", left, store.folder()));
  fmt::print("removed {} entries from {}\n", entries, os::printable(store.folder()));
  return 0;
}

}  // namespace hostwarp::tool
