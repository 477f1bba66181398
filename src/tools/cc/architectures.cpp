#include "tools/cc/architectures.h"

#include <set>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "image/device_choice.h"
#include "tools/cc/options.h"

namespace hostwarp::cc {
namespace {

constexpr const char* kDefaultArchitecture = "sm_75";  // As with nvcc.

bool isShorthand(const std::string& name) {
  return name == "native" || name == "all" || name == "all-major";
}

image::GpuCode codeNamed(llvm::StringRef name) {
  llvm::SmallVector<llvm::StringRef> parts;
  if (!llvm::Regex("^(sm|compute|lto)_([0-9]{2,3}[af]?)$").match(name, &parts))
    throw CcFailure("'" + name.str() + "' is not an architecture such as sm_90");
  return {parts[1] == "sm", *abi::Architecture::parse(parts[2])};
}

}  // namespace

void Architectures::addArchitecture(const std::string& name) {
  if (!isShorthand(name)) codeNamed(name);
  architectures_.push_back(name);
}

void Architectures::addCode(const std::string& name) {
  codes_.push_back(codeNamed(llvm::StringRef(name).trim("[]\"")));
}

void Architectures::addPair(const std::string& pair) {
  llvm::SmallVector<llvm::StringRef> architecture, codes;
  if (!llvm::Regex("arch=\"?([a-z0-9_]+)").match(pair, &architecture))
    throw CcFailure("'" + pair + "' is not like arch=compute_90,code=sm_90");
  if (!llvm::Regex("code=(.*)").match(pair, &codes))
    return pairs_.addShorthand(architecture[1].str());
  for (const llvm::StringRef name : llvm::split(codes[1], ','))
    if (!name.starts_with("arch="))
      pairs_.add(codeNamed(name.trim("[]\"'\\ ")), codeNamed(architecture[1]).target);
}

void Architectures::Fatbin::add(const image::GpuCode& code, const abi::Architecture& source) {
  codes.push_back(code);
  sources.push_back(source);
}

void Architectures::Fatbin::addShorthand(const std::string& name) {
  const auto addOwn = [&](bool isMachineCode, const abi::Architecture& target) {
    add({isMachineCode, target}, target);
  };
  if (name == "native") return addOwn(true, {image::DeviceChoice().best().capability});
  if (isShorthand(name)) {
    const std::set<abi::Capability> all = image::emulatedCapabilities();
    for (const abi::Capability capability : all)
      if (name == "all" || capability % 10 == 0 || capability == *all.begin())
        addOwn(true, {capability});
    return;
  }
  const image::GpuCode code = codeNamed(name);
  addOwn(code.isMachineCode, code.target);
  if (code.isMachineCode) addOwn(false, {code.target.capability});
}

std::optional<abi::Architecture> Architectures::Fatbin::sourceFor(abi::Capability device) const {
  const std::optional<size_t> chosen = image::chooseCode(codes, device);
  return chosen ? std::optional(sources[*chosen]) : std::nullopt;
}

std::optional<BuildTarget> Architectures::Fatbin::choose() const {
  const abi::DeviceProfile* device = image::profileInEnvironment();
  if (!device || !sourceFor(device->capability))
    device = llvm::find_if(abi::kDeviceProfiles, [&](const abi::DeviceProfile& profile) {
      return sourceFor(profile.capability).has_value();
    });
  if (device == std::end(abi::kDeviceProfiles)) return std::nullopt;

  // It serves the neighbouring devices too, up to the first that would run other code.
  BuildTarget target{*sourceFor(device->capability)};
  for (const abi::Capability other : image::emulatedCapabilities()) {
    if (sourceFor(other) == target.architecture) continue;
    target.devices.narrow(other < device->capability
                              ? image::DeviceRange{.first = uint16_t(other + 1)}
                              : image::DeviceRange{.last = uint16_t(other - 1)});
  }
  target.devices.narrow({.first = uint16_t(target.architecture.capability)});
  return target;
}

BuildTarget Architectures::choose() const {
  Fatbin fatbin = pairs_;
  for (const std::string& name : architectures_) {
    if (codes_.empty() || isShorthand(name))
      fatbin.addShorthand(name);
    else
      for (const image::GpuCode& code : codes_) fatbin.add(code, codeNamed(name).target);
  }
  if (fatbin.codes.empty() && codes_.empty()) fatbin.addShorthand(kDefaultArchitecture);
  if (fatbin.codes.empty())
    for (const image::GpuCode& code : codes_) fatbin.add(code, code.target);
  if (const std::optional<BuildTarget> target = fatbin.choose()) return *target;

  // Machine code for GPUs that we do not emulate, such as sm_70, stands for its PTX.
  for (const abi::Architecture& source : std::vector(fatbin.sources))
    fatbin.add({false, source}, source);
  if (const std::optional<BuildTarget> target = fatbin.choose()) return *target;
  throw CcFailure("no GPU that Hostwarp emulates runs " + fatbin.codes.front().name() +
                  "; add one of the architectures that --list-gpu-code shows");
}

}  // namespace hostwarp::cc
