// A translation unit of device code. Each format implements Unit; Program does the linking.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "abi/architecture.h"
#include "image/assembler_options.h"
#include "image/description.h"

namespace hostwarp::image {

enum class UnitFormat {
  Ptx,
  Bitcode,  // hostwarp-cc's container.
};

enum class Linkage { Local, Weak, Visible };
enum class SymbolKind { Kernel, Function, Variable };

struct Definition {
  std::string_view name;
  SymbolKind kind;
  Linkage linkage;
};

// What one function or kernel needs by itself, without its callees.
struct Needs {
  std::vector<std::string> symbols;  // The functions and variables that it names.
  uint64_t sharedBytes = 0;          // Of variables that are its own, and so no Definition.
  uint64_t localBytes = 0;
};

// Names are the unit's own. Every method may throw image::ImageError, and may be called from any
// thread.
class Unit {
 public:
  virtual ~Unit() = default;

  virtual UnitFormat format() const = 0;
  // PTX text, or the whole container.
  virtual std::string_view bytes() const = 0;
  virtual AssemblerOptions options() const { return {}; }

  virtual const std::vector<Definition>& definitions() const = 0;
  // Each takes a position in definitions(), of the kind that it describes.
  virtual KernelDescription kernel(
      size_t definition) const = 0;  // Leaves sharedBytes and localBytes at 0.
  virtual Variable variable(size_t definition) const = 0;
  virtual Needs needs(size_t definition) const = 0;  // Of a kernel or function.

  // Finds the faults that the lazy methods above would find only later.
  virtual void validate() const = 0;
};

std::shared_ptr<const Unit> readPtxUnit(std::string text, const AssemblerOptions& options = {});

// The compute capabilities on which nvcc's build would have run the same code as a container's.
struct DeviceRange {
  uint16_t first = 0, last = UINT16_MAX;

  bool contains(abi::Capability device) const { return first <= device && device <= last; }
  void narrow(const DeviceRange& other) {
    first = std::max(first, other.first);
    last = std::min(last, other.last);
  }
};

// The container starts with these bytes, and says how long it is.
bool isContainer(const void* start);
size_t containerSize(const void* start);
DeviceRange devicesOf(std::string_view container);
std::shared_ptr<const Unit> readContainerUnit(std::string bytes);

}  // namespace hostwarp::image
