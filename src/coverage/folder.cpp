#include "coverage/folder.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <cstdlib>
#include <cstring>

#include "image/byte_reader.h"
#include "image/open.h"
#include "image/ptx_unit.h"
#include "os/descriptor.h"
#include "os/limits.h"
#include "os/message.h"
#include "ptx/module.h"

namespace hostwarp::coverage {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFolderVariable = "HOSTWARP_COVERAGE_FOLDER";
// The device's capability, and an image.
constexpr const char* kProgramSuffix = ".program";
// The number of counters, the counters, the kernel's name with a NUL, and its map.
constexpr const char* kCountsSuffix = ".counts";

const std::string& folderOfRun() {
  static const auto& path =
      *new std::string(getenv(kFolderVariable) ? getenv(kFolderVariable) : "");
  return path;
}

// If several processes make the same file at once, the first one wins, and none sees it half
// written.
template <class Contents>
std::string createOnce(const image::Hash& hash, const char* suffix, Contents contents) {
  std::string path =
      folderOfRun() + "/" + std::to_string(hash.high) + "-" + std::to_string(hash.low) + suffix;
  if (access(path.c_str(), F_OK) == 0) return path;
  const std::string bytes = contents();
  std::string draft = folderOfRun() + "/XXXXXX";
  const os::StandardNumbersTaken taken;
  const os::Descriptor file(mkostemp(draft.data(), O_CLOEXEC));
  if (!file || !os::writeAll(file, bytes) ||
      (link(draft.c_str(), path.c_str()) != 0 && errno != EEXIST))
    throw os::failure("cannot write to " + folderOfRun());
  unlink(draft.c_str());
  return path;
}

bool mayHaveLines(const std::shared_ptr<const image::Unit>& unit) {
  return unit->format() != image::UnitFormat::Ptx || !image::ptxModuleOf(*unit).files.empty();
}

std::vector<std::string> readFiles(const fs::path& folder, const char* suffix) {
  std::vector<std::string> contents;
  for (const fs::path& path : fs::directory_iterator(folder))
    if (path.extension() == suffix) contents.push_back(image::readFile(path));
  return contents;
}

}  // namespace

bool isWanted() { return !folderOfRun().empty(); }

void saveProgram(const image::Program& program) try {
  if (std::ranges::none_of(program.units(), mayHaveLines)) return;
  createOnce(program.hash(), kProgramSuffix, [&] {
    return std::string(image::bytesOf(program.device().capability)) + image::writeImage(program);
  });
} catch (const std::system_error& error) {
  os::say({"a module is missing from the coverage: ", error.what()});
}

std::shared_ptr<abi::u64> openCounters(const std::string& name,
                                       const abi::LoadedKernel& kernel) try {
  const abi::u64 count = kernel.counterCount;
  const size_t bytes = (1 + count) * sizeof count;
  const std::string text = name + '\0' + kernel.coverageMap;
  const std::string path = createOnce(image::hashOf(text), kCountsSuffix, [&] {
    return std::string(image::bytesOf(count)).append(count * sizeof count, '\0') + text;
  });
  const os::StandardNumbersTaken taken;
  const os::Descriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC));
  void* start =
      file ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0) : MAP_FAILED;
  if (start == MAP_FAILED) throw os::failure("cannot map " + path);
  return {static_cast<abi::u64*>(start) + 1, [=](abi::u64*) { munmap(start, bytes); }};
} catch (const std::system_error& error) {
  os::say({"kernel ", image::demangled(name), " is missing from the coverage: ", error.what()});
  const auto unread = std::make_shared<std::vector<abi::u64>>(kernel.counterCount);
  return {unread, unread->data()};
}

Folder::Folder() {
  std::string path = fs::absolute(fs::temp_directory_path() / "hostwarp-coverage-XXXXXX");
  if (!mkdtemp(path.data())) throw os::failure("cannot make " + path);
  path_ = path;
  setenv(kFolderVariable, path.c_str(), 1);
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::vector<std::shared_ptr<const image::Program>> Folder::programs() const {
  std::vector<std::shared_ptr<const image::Program>> programs;
  for (const std::string& contents : readFiles(path_, kProgramSuffix)) {
    image::ByteReader reader(contents);
    const abi::DeviceProfile* device = abi::findProfile(reader.take<abi::Capability>());
    if (!device) throw std::runtime_error("a module is for no device");
    programs.push_back(image::open(image::Source(reader.rest()), *device));
  }
  return programs;
}

std::vector<KernelCounts> Folder::kernels() const {
  std::vector<KernelCounts> kernels;
  for (const std::string& contents : readFiles(path_, kCountsSuffix)) {
    image::ByteReader reader(contents);
    KernelCounts& kernel = kernels.emplace_back();
    for (auto left = reader.take<uint64_t>(); left > 0; --left)
      kernel.counts.push_back(reader.take<uint64_t>());
    kernel.name = reader.take(reader.rest().find('\0'));
    kernel.map = Map::parse(reader.rest().substr(1));
  }
  return kernels;
}

}  // namespace hostwarp::coverage
