// The calls that compilers emit to register device code. They run before main, and must start
// nothing, so that a program may still fork.
#include "api/registration.h"

#include <unordered_map>

#include "api/current.h"
#include "api/entry.h"
#include "api/stand_in_kernels.h"
#include "core/contexts/context.h"
#include "core/device_profile.h"
#include "core/streams/rehearsal.h"

namespace hostwarp::api {
namespace {

using core::Library;

struct NamedVariable {
  std::shared_ptr<Library> library;
  std::string name;
};

// One fatbin. The compiler's code keeps its address as an opaque handle.
struct Binary {
  const void* image;  // nvcc's code expects the image at the handle's address.
  std::shared_ptr<Library> library;
  std::vector<const void*> symbols;
  std::vector<std::pair<void**, std::string>> managedPointers;
};

// A weak symbol, such as a template kernel's stub, is registered by each binary that defines it.
struct Registry {
  std::mutex mutex;
  std::unordered_multimap<const void*, std::shared_ptr<core::LibraryKernel>> kernels;
  std::unordered_multimap<const void*, NamedVariable> variables;
};

Registry& registry() { return core::immortal<Registry>(); }
Binary& binaryOf(void** handle) { return *reinterpret_cast<Binary*>(handle); }

const Library& libraryOf(const NamedVariable& variable) { return *variable.library; }
const Library& libraryOf(const std::shared_ptr<core::LibraryKernel>& kernel) {
  return kernel->library();
}

template <class Map>
void erase(Map& map, const void* symbol, const Library& library) {
  auto [entry, end] = map.equal_range(symbol);
  while (entry != end) entry = &libraryOf(entry->second) == &library ? map.erase(entry) : ++entry;
}

template <class Map>
typename Map::mapped_type lookUp(const Map& map, const void* symbol) {
  const std::lock_guard lock(registry().mutex);
  const auto found = map.find(symbol);
  return found == map.end() ? typename Map::mapped_type{} : found->second;
}

// The first registration stays in front, so that a symbol keeps its meaning when a library loads.
template <class Map>
void add(Map& map, Binary& binary, const void* symbol, typename Map::mapped_type value) {
  const std::lock_guard lock(registry().mutex);
  map.emplace_hint(map.find(symbol), symbol, std::move(value));
  binary.symbols.push_back(symbol);
}

core::Range locate(const NamedVariable& variable) {
  const std::optional<core::Range> range =
      variable.library->moduleIn(context())->variable(variable.name);
  require(range.has_value(), cudaErrorInvalidSymbol);
  return *range;
}

}  // namespace

std::shared_ptr<core::LibraryKernel> findKernel(const void* name) {
  std::shared_ptr<core::LibraryKernel> kernel =
      core::LibraryKernel::find(static_cast<CUkernel>(const_cast<void*>(name)));
  return kernel ? kernel : lookUp(registry().kernels, name);
}

std::shared_ptr<core::Function> function(const void* name, core::Context& context) {
  require(name || !isRuntimeCall(), cudaErrorInvalidDeviceFunction);
  if (const std::shared_ptr<core::LibraryKernel> kernel = findKernel(name))
    return (core::Rehearsal::isOn() ? standInFor(kernel.get()) : kernel)->functionIn(context);
  return core::Function::get(static_cast<CUfunction>(const_cast<void*>(name)));
}

std::shared_ptr<core::Function> function(const void* name) {
  std::shared_ptr<core::Function> bound =
      core::Function::find(static_cast<CUfunction>(const_cast<void*>(name)));
  return bound ? bound : function(name, context());
}

core::Range variable(const void* symbol) {
  context();
  if (const NamedVariable named = lookUp(registry().variables, symbol); named.library)
    return locate(named);
  // The host knows a managed variable by its real address.
  const std::shared_ptr<core::Allocation> managed = core::allocations().find(addressOf(symbol));
  require(managed && managed->isVariable && managed->isVisibleToHost() &&
              managed->range.begin == addressOf(symbol),
          cudaErrorInvalidSymbol);
  return managed->range;
}

HOSTWARP_API_RETURNING(void**, Always, __cudaRegisterFatBinary, void* image) {
  // An image that is loaded in a rehearsal never runs, so must not affect the device's profile.
  if (!core::Rehearsal::isOn()) core::expectModule(image);
  return reinterpret_cast<void**>(new Binary{image, std::make_shared<Library>(image)});
}

HOSTWARP_API_RETURNING(void, Always, __cudaRegisterFatBinaryEnd, void**) {}

HOSTWARP_API_RETURNING(void, Always, __cudaUnregisterFatBinary, void** handle) {
  // Another thread may have held a lock at the fork, and the child has no use for the library.
  if (isForkedChild()) return;
  const std::unique_ptr<Binary> binary(&binaryOf(handle));
  core::forgetModule(binary->image);
  binary->library->unload();
  const std::lock_guard lock(registry().mutex);
  for (const void* symbol : binary->symbols) {
    erase(registry().kernels, symbol, *binary->library);
    erase(registry().variables, symbol, *binary->library);
  }
}

HOSTWARP_API_RETURNING(void, Always, __cudaRegisterFunction, void** handle, const void* stub, char*,
                       const char* name) {
  Binary& binary = binaryOf(handle);
  const std::shared_ptr<core::LibraryKernel> kernel = binary.library->kernel(name);
  kernel->hostStub = stub;
  add(registry().kernels, binary, stub, kernel);
}

HOSTWARP_API_RETURNING(void, Always, __cudaRegisterVar, void** handle, void* shadow, char*,
                       const char* name) {
  Binary& binary = binaryOf(handle);
  add(registry().variables, binary, shadow, {binary.library, name});
}

HOSTWARP_API_RETURNING(void, Always, __cudaRegisterManagedVar, void** handle, void** pointer, char*,
                       const char* name) {
  Binary& binary = binaryOf(handle);
  add(registry().variables, binary, pointer, {binary.library, name});
  binary.managedPointers.emplace_back(pointer, name);
}

// The compiler's code calls this before the host first uses a managed variable.
HOSTWARP_API_RETURNING(char, Initialized, __cudaInitModule, void** handle) {
  const Binary& binary = binaryOf(handle);
  for (const auto& [pointer, name] : binary.managedPointers)
    *pointer = pointerTo(locate({binary.library, name}).begin);
  return 1;
}

HOSTWARP_API_RETURNING(void, Always, cudaGetKernel, cudaKernel_t* handle, const void* stub) {
  const std::shared_ptr<core::LibraryKernel> kernel = findKernel(stub);
  require(kernel != nullptr, cudaErrorInvalidDeviceFunction);
  out(handle) = kernel->handle();
}
HOSTWARP_OLD_NAME(__cudaGetKernel, cudaGetKernel);

HOSTWARP_API(cudaGetFuncBySymbol, cudaFunction_t* handle, const void* stub) {
  out(handle) = function(stub)->handle();
}

}  // namespace hostwarp::api
