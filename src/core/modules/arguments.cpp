#include "core/modules/arguments.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/memory/range.h"
#include "core/status.h"

namespace hostwarp::core {
namespace {

constexpr size_t kLeastAlignment = __STDCPP_DEFAULT_NEW_ALIGNMENT__, kMostAlignment = 256;

// A type's alignment divides both its size and its offset.
size_t alignmentOf(const image::KernelDescription& kernel) {
  size_t alignment = kLeastAlignment;
  for (const auto [offset, size] : kernel.parameters)
    alignment = std::max(alignment, size_t{1} << std::countr_zero(offset | size | kMostAlignment));
  return alignment;
}

}  // namespace

Arguments::Arguments(size_t size, size_t alignment)
    : size_(size), alignment_(alignment), storage_(size + alignment - kLeastAlignment) {}

Arguments::Arguments(const image::KernelDescription& kernel)
    : Arguments(roundUp(kernel.parameterBytes, kLeastAlignment), alignmentOf(kernel)) {}

Arguments::Arguments(const image::KernelDescription& kernel, void* const* pointers)
    : Arguments(kernel) {
  require(pointers || kernel.parameters.empty());
  for (const image::Parameter& parameter : kernel.parameters)
    write(parameter.offset, *pointers++, parameter.size);
}

Arguments::Arguments(const image::KernelDescription& kernel, std::span<const std::byte> packed)
    : Arguments(kernel) {
  require(!packed.empty() || kernel.parameters.empty());
  // A struct of the arguments may end in padding.
  require(packed.size() <= size_, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
  write(0, packed.data(), packed.size());
}

Arguments::Arguments(const Arguments& other) : Arguments(other.size_, other.alignment_) {
  write(0, other.data(), size_);
}

void Arguments::write(size_t offset, const void* bytes, size_t size) {
  if (size == 0) return;
  require(bytes != nullptr);
  std::memcpy(storage_.data() + start() + offset, bytes, size);
}

}  // namespace hostwarp::core
