// From PTX to kernel IR.
#pragma once

#include <memory>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include "abi/device_profile.h"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace hostwarp::coverage {
class MapBuilder;
}

namespace hostwarp::ptx {
struct ParsedModule;
}

namespace hostwarp::compiler {

struct PtxOptions {
  // Gives each instruction its .loc, or else its line in a file called kPtxFileName.
  bool debugLocations = false;
  bool isChecked = false;  // For linkDeviceLibrary.
  const abi::DeviceProfile* device = &abi::kDefaultProfile;
  coverage::MapBuilder* coverage = nullptr;  // If set, the functions get counters.
};

// Lowers one kernel and all that it can reach, and links the device library. `kernel` is a
// ptx::linkedName, and names the kernel's function in the result. Of the units that define a
// visible name, the first strong definition wins, or else the first weak one.
llvm::Expected<std::unique_ptr<llvm::Module>> lowerPtxKernel(
    llvm::LLVMContext& context, llvm::ArrayRef<const ptx::ParsedModule*> units,
    llvm::StringRef kernel, const PtxOptions& options = {});

// Adds every function of the unit, whether we can run it or not. Throws ptx::PtxError.
void mapPtxCoverage(const ptx::ParsedModule& unit, coverage::MapBuilder& map);

}  // namespace hostwarp::compiler
