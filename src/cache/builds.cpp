#include "cache/builds.h"

#include <dlfcn.h>

#include <atomic>
#include <cstring>
#include <filesystem>
#include <system_error>

#include "cache/background.h"
#include "cache/identity.h"
#include "cache/lookahead.h"
#include "os/descriptor.h"
#include "os/message.h"

namespace hostwarp::cache {
namespace {

using image::bytesOf;
using image::Hash;
using image::hashOf;

Hash keyOfVariant(const image::Program& program, std::string_view name,
                  const abi::Variant& variant) {
  // Naming every field makes a new one a compile error here, rather than a stale kernel.
  const auto& [block, clustered, registeredMemory, hugeGrid, arraysMayOverlap, countsCoverage,
               shuffled, width, checks, strides] = variant;
  const uint32_t settings[] = {block.x,
                               block.y,
                               block.z,
                               clustered,
                               registeredMemory,
                               hugeGrid,
                               arraysMayOverlap,
                               countsCoverage,
                               shuffled,
                               width,
                               static_cast<uint32_t>(checks)};
  const Hash source = hashOf(bytesOf(strides), hashOf(name, program.hash()));
  return hashOf(bytesOf(source), hashOf(bytesOf(settings), toolchainIdentity()));
}

using Loaded = std::shared_ptr<const abi::LoadedKernel>;

Loaded openKernel(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) return nullptr;
  return {std::shared_ptr<void>(library, dlclose),
          static_cast<const abi::LoadedKernel*>(dlsym(library, abi::kKernelSymbol))};
}

// dlopen returns the loaded library for a path that it has seen, and descriptor numbers are reused.
// So make each path unique, with a serial number encoded as "/." and "//.".
std::string unusedPathOf(const os::Descriptor& file) {
  static std::atomic<uint64_t> serial = 0;
  std::string path = std::filesystem::canonical("/proc/self/fd");  // With our pid, for debuggers.
  for (uint64_t bits = ++serial; bits != 0; bits >>= 1) path += bits & 1 ? "/." : "//.";
  return path + "/" + std::to_string(file.get());
}

// Loads the cache's own file if possible, so that gdb and perf find the symbols.
Loaded load(const Hash& key, std::string_view sharedObject, bool isStored) {
  if (const auto path = isStored ? store().trustedPath(key) : std::nullopt)
    if (Loaded kernel = openKernel(*path)) return kernel;
  const os::Descriptor file = os::memoryFile(sharedObject);
  if (Loaded kernel = openKernel(unusedPathOf(file))) return kernel;
  throw CompileError(std::string("its code cannot be loaded: ") + dlerror());
}

// Stored as a separate entry, so that the code's entry is identical each time it is built.
struct Facts {
  compiler::Prospects prospects;
  int64_t nanoseconds = 0;
};

Hash factsKeyOf(const Hash& key) { return hashOf("facts", key); }

std::optional<Facts> readFacts(const Hash& key) {
  const std::optional<std::string> bytes = store().read(factsKeyOf(key));
  if (!bytes || bytes->size() != sizeof(Facts)) return std::nullopt;
  Facts facts;
  std::memcpy(&facts, bytes->data(), sizeof facts);
  return facts;
}

compiler::Reply compile(const SharedProgram& program, const Subject& subject,
                        const compiler::Recipe& recipe, Urgency urgency) {
  std::optional<Lookahead> lookahead;
  if (urgency == Urgency::Awaited) {
    if (auto reply = lookahead.emplace(program, subject, recipe).claim()) return std::move(*reply);
  }
  return askCompiler(compiler::Request::Task::Compile, *program, subject.kernel, subject.variant,
                     recipe, urgency);
}

}  // namespace

// Never destroyed: exit handlers may still launch kernels.
const Store& store() {
  static const Store& store = []() -> Store& {
    auto* opened = new Store(Store::configuredFolder());
    if (opened->isUnsafe()) os::say(opened->problem());
    return *opened;
  }();
  return store;
}

Subject::Subject(const image::Program& program, std::string_view kernel,
                 const abi::Variant& variant)
    : kernel(kernel), variant(variant), key(keyOfVariant(program, kernel, variant)) {}

Hash Subject::keyOf(const compiler::Recipe& recipe) const { return hashOf(bytesOf(recipe), key); }

bool isStored(const Subject& subject, const compiler::Recipe& recipe) {
  return readFacts(subject.keyOf(recipe)).has_value();
}

Build loadBuild(const SharedProgram& program, const Subject& subject,
                const compiler::Recipe& recipe, Urgency urgency) try {
  const Hash key = subject.keyOf(recipe);
  const auto open = [&](std::string_view sharedObject, bool isStored, const Facts& facts) {
    std::optional<ForkDelay> delay;
    if (urgency == Urgency::Background) delay.emplace();
    return Build{load(key, sharedObject, isStored), facts.prospects,
                 std::chrono::nanoseconds(facts.nanoseconds)};
  };
  if (const std::optional<Facts> facts = readFacts(key))
    if (const auto stored = store().read(key)) return open(*stored, true, *facts);

  const compiler::Reply reply = compile(program, subject, recipe, urgency);
  if (!reply.error.empty()) throw CompileError(reply.error);
  const Facts facts{reply.prospects, reply.time.count()};
  store().write(factsKeyOf(key), bytesOf(facts));
  return open(reply.sharedObject, store().write(key, reply.sharedObject), facts);
} catch (const std::system_error& error) {
  throw CompileError(error.what());
}

}  // namespace hostwarp::cache
