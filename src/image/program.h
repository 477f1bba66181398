// A module's device code: linked units, and what they define. Immutable, and safe to share between
// threads. Whatever can fail throws image::ImageError.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "abi/device_profile.h"
#include "image/description.h"
#include "image/error.h"
#include "image/hash.h"
#include "image/unit.h"

namespace hostwarp::image {

using Units = std::vector<std::shared_ptr<const Unit>>;

// A definition that won the linking.
struct Symbol {
  // Unique in the program. File-local names of every unit but the first get a suffix.
  std::string name;
  SymbolKind kind;
  size_t unit;        // A position in Program::units(),
  size_t definition;  // and in that unit's definitions().
};

// What a cubin of the program says of each kernel.
struct RegisterCounts {
  std::map<std::string, uint32_t, std::less<>> byName;
  bool areExact = false;
};

class Program {
 public:
  // Fails if a symbol is defined twice. An undefined one fails only the kernels that reach it.
  explicit Program(Units units, const abi::DeviceProfile& device = abi::kDefaultProfile,
                   RegisterCounts registers = {});
  ~Program();

  const Units& units() const;
  const abi::DeviceProfile& device() const;
  // Covers the units, their options and the device.
  const Hash& hash() const;

  const std::vector<Symbol>& symbols() const;
  // By its unique name or, failing that, as a file-local name of the first unit that has it.
  const Symbol* find(std::string_view name) const;
  // What a name means inside one unit, or null if nothing defines it.
  const Symbol* resolve(size_t unit, std::string_view name) const;

  std::vector<std::string_view> kernelNames() const;
  // Null if there is no such kernel. Described on first use, and valid as long as the program.
  const KernelDescription* kernel(std::string_view name) const;
  // The global and constant ones.
  const std::vector<Variable>& variables() const;
  // What stands for a function's or kernel's address in device code. Never 0, and no other
  // program has it, so a pointer that strays into another module calls nothing there.
  std::optional<uint64_t> functionAddress(std::string_view name) const;
  // Null if the address is not one of those.
  const Symbol* functionAt(uint64_t address) const;

  // Reads every function now, and fails if one is malformed or names an undefined symbol.
  void validate() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
  uint64_t firstFunctionAddress_;
};

}  // namespace hostwarp::image
