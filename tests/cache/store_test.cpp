#include "cache/store.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <fstream>

namespace {
bool diesBeforeRenaming = false;
}

// Takes the place of the C library's, so that a writer can be killed at its last step.
extern "C" int rename(const char* from, const char* to) noexcept {
  if (diesBeforeRenaming) raise(SIGKILL);
  return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

namespace hostwarp::cache {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

class StoreTest : public testing::Test {
 protected:
  static std::string makeFolder() {
    std::string path = fs::temp_directory_path() / "hostwarp-store-XXXXXX";
    return mkdtemp(path.data());
  }
  void TearDown() override { fs::remove_all(parent); }

  std::string pathOf(const image::Hash& entry) const { return store.trustedPath(entry).value(); }

  // As on a full disk.
  void writeWithoutRoom() const {
    const rlimit limit{100, 100};
    setrlimit(RLIMIT_FSIZE, &limit);
    _exit(store.write(key, std::string(1000, 'n')) ? 1 : 0);
  }

  const fs::path parent = makeFolder();
  const fs::path folder = parent / "new" / "cache";
  const Store store{folder};
  const image::Hash key{0, 1};
};

TEST_F(StoreTest, KeepsWhatWasWrittenPrivately) {
  EXPECT_EQ(store.read(key), std::nullopt);
  ASSERT_TRUE(store.write(key, "code"));
  EXPECT_EQ(Store(folder).read(key), "code");
  for (const auto& item : fs::recursive_directory_iterator(parent))
    EXPECT_EQ(item.status().permissions() & ~fs::perms::owner_all, fs::perms::none) << item;
}

TEST_F(StoreTest, AnyDamageIsAMiss) {
  store.write(key, "code");
  const size_t size = fs::file_size(pathOf(key));
  for (size_t place = 0; place < size; ++place) {
    store.write(key, "code");
    std::fstream file(pathOf(key));
    const int old = file.seekg(place).get();
    file.seekp(place).put(char(old ^ 1)).flush();
    EXPECT_EQ(store.read(key), std::nullopt) << place;

    store.write(key, "code");
    fs::resize_file(pathOf(key), place);
    EXPECT_EQ(store.read(key), std::nullopt) << place;
  }
}

TEST_F(StoreTest, AnEntryUnderAnotherKeyIsAMiss) {
  store.write(key, "code");
  fs::rename(pathOf(key), pathOf({0, 2}));
  EXPECT_EQ(store.read({0, 2}), std::nullopt);
}

TEST_F(StoreTest, AWriterKilledMidWayChangesNothing) {
  store.write(key, "old");
  EXPECT_EXIT((diesBeforeRenaming = true, store.write(key, "new")),
              testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(store.read(key), "old");
  store.clear();
  EXPECT_TRUE(fs::is_empty(fs::path(pathOf(key)).parent_path()));
}

TEST_F(StoreTest, AFailedWriteLeavesNothing) {
  EXPECT_EXIT(writeWithoutRoom(), testing::ExitedWithCode(0), "");
  EXPECT_EQ(store.usage().entries, 0U);
}

TEST_F(StoreTest, WhatOthersCanWriteIsNotUsed) {
  store.write(key, "code");
  fs::permissions(pathOf(key), fs::perms::others_write, fs::perm_options::add);
  EXPECT_EQ(store.read(key), std::nullopt);

  store.write(key, "code");
  fs::permissions(parent, fs::perms::others_write, fs::perm_options::add);
  EXPECT_EQ(Store(folder).read(key), "code");
  EXPECT_EQ(Store(folder).trustedPath(key), std::nullopt);

  fs::permissions(folder, fs::perms::group_write, fs::perm_options::add);
  const Store shared(folder);
  EXPECT_TRUE(shared.isUnsafe());
  EXPECT_EQ(shared.read(key), std::nullopt);
  EXPECT_FALSE(shared.write(key, "code"));
}

TEST_F(StoreTest, StaysUnderItsLimit) {
  const Store small(folder, 1 << 20);
  for (unsigned number = 0; number < 300; ++number)
    small.write(image::hashOf(std::to_string(number)), std::string(10'000, 'x'));
  EXPECT_LE(small.usage().bytes, small.limit());
  EXPECT_GT(small.usage().bytes, small.limit() / 2);
}

TEST_F(StoreTest, DropsTheLeastRecentlyUsed) {
  const Store small(folder, 1 << 20);
  const std::string halfAShard(30'000, 'x');
  const image::Hash used{0, 1}, unused{0, 2};
  small.write(used, halfAShard);
  small.write(unused, halfAShard);
  fs::last_write_time(pathOf(used), fs::file_time_type::clock::now() - 48h);
  fs::last_write_time(pathOf(unused), fs::file_time_type::clock::now() - 24h);
  small.read(used);
  small.write({0, 3}, halfAShard);
  EXPECT_TRUE(small.read(used));
  EXPECT_FALSE(small.read(unused));
}

TEST_F(StoreTest, ClearingSparesOtherFiles) {
  store.write(key, "code");
  const fs::path foreign = fs::path(pathOf(key)).parent_path() / "notes.txt";
  std::ofstream(foreign) << "mine";
  store.clear();
  EXPECT_EQ(store.read(key), std::nullopt);
  EXPECT_TRUE(fs::exists(foreign));
}

}  // namespace
}  // namespace hostwarp::cache
