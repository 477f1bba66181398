#include "image/formats.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "image/bundle.h"
#include "image/byte_reader.h"
#include "image/cubin.h"
#include "image/module_text.h"
#include "image/ptx_unit.h"

namespace hostwarp::image {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// Enough of the start of a fatbin or a bundle, and of a container, to tell its length.
constexpr size_t kShortHeaderBytes = 16, kHeaderBytes = 64;

std::array<char, kHeaderBytes> paddedHeader(std::string_view bytes) {
  std::array<char, kHeaderBytes> header{};
  bytes.copy(header.data(), header.size());
  return header;
}

std::string_view ptxTextOf(std::string_view image) {
  const std::string_view text = image.substr(0, image.find('\0'));
  if (text.starts_with(kByteOrderMark))
    throw ImageError(
        ImageProblem::InvalidImage,
        "the PTX starts with a byte order mark, which NVIDIA's driver refuses too; save it "
        "as plain ASCII");
  if (text.find(".version") == std::string_view::npos)
    throw ImageError(ImageProblem::InvalidImage,
                     "the image is not PTX, a fatbin or a Hostwarp module");
  return text;
}

}  // namespace

std::string_view extentAt(const char* image) {
  if (isContainer(image)) return {image, containerSize(image)};
  if (startsWith(image, kCubinMagic)) return {image, cubinSize(image)};
  if (startsWith(image, kFatbinMagic) || startsWith(image, kBundleMagic))
    return {image, binaryImageSize({image, kShortHeaderBytes})};
  return {image, strnlen(image, kMaxImageBytes + 1)};
}

uint64_t binaryImageSize(std::string_view bytes) {
  if (bytes.starts_with(kFatbinMagic)) return fatbinSize(bytes);
  if (bytes.starts_with(kBundleMagic)) return bundleSize(bytes);
  const auto header = paddedHeader(bytes);
  return isContainer(header.data()) ? containerSize(header.data()) : 0;
}

Image::Image(std::string_view bytes) {
  if (bytes.starts_with(kFatbinMagic)) {
    fatbin_.emplace(bytes);
  } else if (bytes.starts_with(kBundleMagic)) {
    for (const Part& part : partsOfBundle(bytes)) add(part);
  } else if (bytes.starts_with(ELFMAG)) {
    const Cubin cubin(bytes.starts_with(kCubinMagic) ? bytes : "");
    if (cubin.hasPtx())
      add({Part::Kind::Cubin, {bytes}, {uint16_t(cubin.target())}});
    else if (cubin.target() != 0)
      codes_.push_back({true, {cubin.target()}});
  } else if (bytes.size() > kMaxImageBytes) {
    throw ImageError(ImageProblem::InvalidImage, "the image is larger than the limit of 1 GiB");
  } else if (const uint64_t size = binaryImageSize(bytes)) {
    add({Part::Kind::Container, {ByteReader(bytes).take(size)}});
  } else if (isModuleText(bytes)) {
    const Part part{Part::Kind::Container, {bytes, PackedCode::Packing::Text}};
    parts_.push_back(part);
    devices_ = devicesOf(part.code.unpack());
  } else {
    add({Part::Kind::UsersPtx, {ptxTextOf(bytes)}});
  }
}

void Image::add(const Part& part) {
  parts_.push_back(part);
  if (part.kind == Part::Kind::Container) return devices_.narrow(devicesOf(part.code.bytes));
  if (part.options.machineTarget != 0) codes_.push_back({true, {part.options.machineTarget}});
  if (part.kind != Part::Kind::Cubin) codes_.push_back({false, targetOfPtx(part.code.bytes)});
}

NearestCubin Image::cubinFor(abi::Capability device) const {
  if (fatbin_) return fatbin_->cubinFor(device);
  if (parts_.empty() || parts_[0].kind != Part::Kind::Cubin) return {};
  return {parts_[0].code, true};
}

Parts Image::partsFor(abi::Capability device) const {
  if (fatbin_) {
    const std::optional<Part> part = fatbin_->partFor(device);
    return part ? Parts{*part} : Parts{};
  }
  const auto runs = [&](const GpuCode& code) { return code.runsOn(device); };
  return devices_.contains(device) && std::ranges::all_of(codes_, runs) ? parts_ : Parts{};
}

}  // namespace hostwarp::image
