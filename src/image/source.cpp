#include "image/source.h"

#include <algorithm>
#include <set>

#include "image/byte_reader.h"

namespace hostwarp::image {
namespace {

using abi::DeviceProfile;

// NVIDIA's device runtime has no units, since ours replaces it.
bool isUsable(const Image& image) {
  for (const DeviceProfile& profile : abi::kDeviceProfiles)
    if (const Parts parts = image.partsFor(profile.capability); !parts.empty())
      return !readParts(parts).empty();
  return false;
}

std::set<GpuCode> machineCodesOf(const Image& image) {
  std::set<GpuCode> codes(image.codes().begin(), image.codes().end());
  std::erase_if(codes, [](const GpuCode& code) { return !code.isMachineCode; });
  return codes;
}

// The user's units are those that have exactly the link's targets. NVIDIA's have targets of their
// own.
bool lacksUsersPtx(const std::vector<Image>& units, const Image& linked) {
  const std::set<GpuCode> targets = machineCodesOf(linked);
  bool hasUsersUnit = false;
  for (const Image& unit : units) {
    if (machineCodesOf(unit) != targets) continue;
    if (isUsable(unit)) return false;
    hasUsersUnit = true;
  }
  return hasUsersUnit;
}

// Such as ", built as compute_120, sm_90,".
std::string describeCodes(const std::set<GpuCode>& codes) {
  std::string list;
  for (const GpuCode& code : codes) list += " " + code.name() + ",";
  return list.empty() ? "" : ", built as" + list;
}

}  // namespace

Source::Source(const std::vector<std::string_view>& images, std::string_view linked)
    : images_(images.begin(), images.end()) {
  if (!linked.empty()) linked_.emplace(linked);
}

Source Source::at(const void* image) {
  const auto* start = static_cast<const char*>(image);
  if (!startsWith(start, Wrapper::kMagic)) return Source(extentAt(start));

  const auto wrapper = ByteReader({start, sizeof(Wrapper)}).take<Wrapper>();
  if (wrapper.version != Wrapper::kDeviceLinked) return Source(extentAt(wrapper.image));
  std::vector<std::string_view> images;
  for (const auto* linked = wrapper.linkedImages; linked && *linked; ++linked)
    images.push_back(extentAt(*linked));
  return Source(images, wrapper.image ? extentAt(wrapper.image) : "");
}

Parts Source::partsFor(abi::Capability device) const {
  Parts parts;
  for (const Image& image : images_) {
    const Parts own = image.partsFor(device);
    if (own.empty() && images_.size() > 1 && isUsable(image)) return {};
    parts.insert(parts.end(), own.begin(), own.end());
  }
  // Link-time optimisation makes the only PTX that there is.
  return parts.empty() && linked_ ? linked_->partsFor(device) : parts;
}

NearestCubin Source::cubinFor(abi::Capability device) const {
  if (linked_) return linked_->cubinFor(device);
  return images_.size() == 1 ? images_.front().cubinFor(device) : NearestCubin();
}

bool Source::isOfUseOn(abi::Capability device) const {
  const Parts parts = partsFor(device);
  if (parts.empty() || images_.size() == 1) return !parts.empty();
  if (linked_ && linked_->partsFor(device).empty() && lacksUsersPtx(images_, *linked_))
    return false;
  return std::ranges::any_of(parts, [](const Part& part) {
    return std::ranges::any_of(readParts({part}), [](const auto& unit) {
      return std::ranges::count(unit->definitions(), SymbolKind::Kernel, &Definition::kind) != 0;
    });
  });
}

bool Source::hasUsableCode() const { return std::ranges::any_of(images_, isUsable); }

// With machine code for each device, all depends on whether the cubins have their PTX inside.
bool Source::isAlikeOnAllDevices() const {
  if (images_.size() != 1) return false;
  const std::vector<GpuCode>& codes = images_.front().codes();
  return std::ranges::all_of(codes, &GpuCode::isMachineCode) &&
         std::ranges::all_of(abi::kDeviceProfiles, [&](const DeviceProfile& profile) {
           return chooseCode(codes, profile.capability).has_value();
         });
}

ImageError Source::refusalOn(abi::Capability device) const {
  // The linked image has just the targets that the user chose. NVIDIA's own units have them all.
  std::set<GpuCode> codes;
  if (const Image* named = linked_ ? &*linked_ : images_.empty() ? nullptr : &images_.front())
    codes.insert(named->codes().begin(), named->codes().end());
  const std::string subject = "the device code" + describeCodes(codes);
  const std::string number = std::to_string(device);
  const std::string flag = "-gencode arch=compute_" + number + ",code=compute_" + number;
  const bool isText = !images_.empty() && images_.front().isText();
  const ImageProblem problem = isText ? ImageProblem::InvalidPtx : ImageProblem::NoRunnableCode;

  const auto runsOn = [](abi::Capability gpu) {
    return [=](const GpuCode& code) { return code.isMachineCode && code.runsOn(gpu); };
  };
  const DeviceProfile* other = std::ranges::find_if(abi::kDeviceProfiles, [&](const auto& profile) {
    return profile.capability != device && isOfUseOn(profile.capability);
  });
  if (other != std::end(abi::kDeviceProfiles)) {
    const std::string cure = "; set HOSTWARP_DEVICE=sm_" + std::to_string(other->capability) +
                             ", or build it with -arch=sm_" + number;
    const std::string gpu = "compute capability " + abi::dotted(device);
    if (std::ranges::none_of(codes, runsOn(device)))
      return {problem, subject + " is not for " + gpu + cure};
    return {ImageProblem::PtxForOtherDevice,
            subject + " has no PTX for the machine code that " + gpu + " runs" + cure};
  }
  const bool hasMachineCode = std::ranges::any_of(abi::kDeviceProfiles, [&](const auto& profile) {
    return std::ranges::any_of(codes, runsOn(profile.capability));
  });
  if (hasMachineCode || codes.empty())
    return {problem, subject +
                         " has no PTX for its machine code, which Hostwarp cannot run; build it "
                         "again under `hostwarp run`, or with " +
                         flag};
  return {problem,
          subject + " is for no GPU that Hostwarp emulates; build it with -arch=sm_" + number};
}

}  // namespace hostwarp::image
