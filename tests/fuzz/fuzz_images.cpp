// Whatever the bytes, an image is either refused with an image::ImageError or described soundly.
#include <cassert>

#include "image/device_choice.h"
#include "image/open.h"

namespace {

using namespace hostwarp::image;

// The runtime copies by these numbers without checking them again.
void requireSound(const Program& program) {
  for (const Variable& variable : program.variables()) {
    assert(variable.initialBytes.size() <= variable.size);
    assert(variable.alignment != 0 && (variable.alignment & (variable.alignment - 1)) == 0);
    for (const Relocation& relocation : variable.relocations)
      assert(relocation.offset + relocation.size <= variable.size && relocation.shift < 64);
  }
  for (const std::string_view name : program.kernelNames()) {
    const KernelDescription& kernel = *program.kernel(name);
    for (const Parameter& parameter : kernel.parameters)
      assert(uint64_t{parameter.offset} + parameter.size <= kernel.parameterBytes);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  const Source source(std::string_view(reinterpret_cast<const char*>(data), size));
  DeviceChoice choice;
  choice.consider(source);
  const Program program(readUnits(source, choice.best().capability), choice.best());
  requireSound(program);
  program.validate();
  return 0;
} catch (const ImageError&) {
  return 0;
}
