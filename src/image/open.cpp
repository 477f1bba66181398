#include "image/open.h"

#include <fcntl.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <mutex>

#include "image/bundle.h"
#include "image/cubin.h"
#include "os/descriptor.h"

namespace hostwarp::image {
namespace {

// Task runtimes unload a module and load it again for every task.
class RecentPrograms {
 public:
  std::shared_ptr<const Program> find(const Hash& hash) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find(programs_, hash, &Entry::first);
    return found == programs_.end() ? nullptr : found->second;
  }

  void add(const Hash& hash, std::shared_ptr<const Program> program) {
    const std::lock_guard lock(mutex_);
    bytes_ += sizeOf(*program);
    programs_.emplace_front(hash, std::move(program));
    while (programs_.size() > kCapacity || (bytes_ > kMostBytes && programs_.size() > 1)) {
      bytes_ -= sizeOf(*programs_.back().second);
      programs_.pop_back();
    }
  }

 private:
  using Entry = std::pair<Hash, std::shared_ptr<const Program>>;
  static constexpr size_t kCapacity = 64;
  static constexpr size_t kMostBytes = size_t{64} << 20;

  static size_t sizeOf(const Program& program) {
    size_t bytes = 0;
    for (const auto& unit : program.units()) bytes += unit->bytes().size();
    return bytes;
  }

  std::mutex mutex_;
  size_t bytes_ = 0;
  std::deque<Entry> programs_;
};

Units readOrRefuse(const Parts& parts, const Source& source, abi::Capability device,
                   const AssemblerOptions& options) {
  Units units = readParts(parts, options);
  if (units.empty()) throw source.refusalOn(device);
  return units;
}

RegisterCounts registerCountsIn(const NearestCubin& cubin) {
  return {Cubin(cubin.code.unpack()).registerCounts(), cubin.isRun};
}

}  // namespace

std::shared_ptr<const Program> open(const Source& source, const abi::DeviceProfile& device,
                                    const AssemblerOptions& options) {
  static auto& recent = *new RecentPrograms;  // Exit handlers may still load modules.
  const Parts parts = source.partsFor(device.capability);
  const bool isFromUser = std::ranges::count(parts, Part::Kind::UsersPtx, &Part::kind) != 0;
  Hash hash = hashOf(bytesOf(options), {isFromUser, device.capability});
  for (const Part& part : parts)
    for (const std::string_view bytes : {part.code.bytes, bytesOf(part.options), part.commandLine})
      hash = hashOf(bytes, hash);
  const NearestCubin cubin = source.cubinFor(device.capability);
  hash = hashOf(cubin.code.bytes, hash);
  if (auto program = recent.find(hash)) return program;

  auto program = std::make_shared<const Program>(
      readOrRefuse(parts, source, device.capability, options), device, registerCountsIn(cubin));
  if (isFromUser) program->validate();
  recent.add(hash, program);
  return program;
}

std::string readFile(const std::string& path) {
  const os::Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::optional<std::string> bytes = file ? os::readAll(file, kMaxImageBytes) : std::nullopt;
  if (bytes) return std::move(*bytes);
  if (errno == EFBIG)
    throw ImageError(ImageProblem::InvalidImage, path + " is larger than the limit of 1 GiB");
  throw ImageError(ImageProblem::FileNotFound, "cannot read " + path + ": " + strerror(errno));
}

Units readUnits(const Source& source, abi::Capability device, const AssemblerOptions& options) {
  return readOrRefuse(source.partsFor(device), source, device, options);
}

std::string linkImage(Units units) {
  const Program program(std::move(units));
  program.validate();
  return writeImage(program);
}

std::string writeImage(const Program& program) { return writeBundle(program.units()); }

}  // namespace hostwarp::image
