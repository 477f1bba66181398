#include "image/formats.h"

#include <elf.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "image/byte_reader.h"
#include "image/cubin.h"
#include "image/ptx_unit.h"
#include "ptx/module.h"

namespace hostwarp::image {
namespace {

constexpr std::string_view kWrapperMagic = "\xb1\x43\x62\x46";
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::string_view kBundleMagic = "\177HWB";

// Each unit follows as a UnitHeader and its bytes. Users keep these in files, hence the version.
struct BundleHeader {
  static constexpr uint32_t kVersion = 1;

  std::array<char, 4> magic;
  uint32_t version;
  uint64_t unitsSize;
};

struct UnitHeader {
  uint64_t isPtx;
  uint64_t size;
};

// Enough of the start of any binary image to tell its length.
constexpr size_t kHeaderBytes = 64;

std::array<char, kHeaderBytes> paddedHeader(std::string_view bytes) {
  std::array<char, kHeaderBytes> header{};
  bytes.copy(header.data(), header.size());
  return header;
}

// No magic number holds a NUL, so comparing it as text cannot run past the end of short text.
bool startsWith(const char* image, std::string_view magic) {
  return std::string_view(image, strnlen(image, magic.size())) == magic;
}

std::string_view extentAt(const char* image) {
  if (isContainer(image)) return {image, containerSize(image)};
  if (startsWith(image, kCubinMagic)) return {image, cubinSize(image)};
  if (startsWith(image, kFatbinMagic) || startsWith(image, kBundleMagic))
    return {image, binaryImageSize({image, sizeof(BundleHeader)})};
  return {image, strnlen(image, kMaxImageBytes + 1)};
}

Parts partsOfBundle(std::string_view bundle) {
  ByteReader whole(bundle);
  const auto header = whole.take<BundleHeader>();
  if (header.version > BundleHeader::kVersion)
    throw Error(Problem::InvalidImage, "the module is from a newer Hostwarp; update this one");
  Parts parts;
  for (ByteReader units(whole.take(header.unitsSize)); !units.atEnd();) {
    const auto unit = units.take<UnitHeader>();
    parts.push_back({unit.isPtx ? Format::Ptx : Format::Bitcode, {units.take(unit.size)}});
  }
  return parts;
}

// Empty if the image has only machine code.
Parts runnablePartsOf(std::string_view image) {
  if (image.starts_with(kCubinMagic) && !ptxInCubin(image).empty())
    return {{Format::Ptx, {.bytes = image, .isCubin = true}}};
  if (image.starts_with(ELFMAG)) return {};
  if (image.starts_with(kBundleMagic)) return partsOfBundle(image);
  if (image.starts_with(kFatbinMagic)) {
    const std::optional<PackedCode> ptx = choosePtx(image);
    return ptx ? Parts{{Format::Ptx, *ptx}} : Parts{};
  }
  if (image.size() > kMaxImageBytes)
    throw Error(Problem::InvalidImage, "the image is larger than the limit of 1 GiB");
  if (const uint64_t size = binaryImageSize(image))
    return {{Format::Bitcode, {ByteReader(image).take(size)}}};

  const std::string_view text = image.substr(0, image.find('\0'));
  if (text.starts_with(kByteOrderMark))
    throw Error(Problem::InvalidImage,
                "the PTX starts with a byte order mark, which NVIDIA's driver refuses too; save it "
                "as plain ASCII");
  if (text.find(".version") == std::string_view::npos)
    throw Error(Problem::InvalidImage, "the image is not PTX, a fatbin or a Hostwarp module");
  return {{Format::Ptx, {text}, true}};
}

bool hasNoPtx(std::string_view image) { return runnablePartsOf(image).empty(); }

// nvcc links libcudadevrt into -rdc programs. It talks to the real driver, so ours replaces it.
bool isNvidiasDeviceRuntime(const ptx::Module& module) {
  const ptx::Function* launch = module.findFunction("cudaLaunchDeviceV2");
  return launch && launch->isDefined();
}

void requireTargetOfDevice(const ptx::Module& module) {
  if (module.target > kDeviceTarget)
    throw Error(Problem::InvalidPtx,
                "the PTX is for sm_" + std::to_string(module.target) +
                    ", but the device has compute capability 9.0; build it with -arch=compute_90");
}

void addUnits(const Part& part, Units& units) {
  std::string code = part.code.unpack();
  if (part.format == Format::Bitcode) return units.push_back(readContainerUnit(std::move(code)));
  const auto addPtx = [&](std::string& text) {
    auto unit = readPtxUnit(std::move(text));
    if (part.isFromUser || part.code.isCubin) requireTargetOfDevice(ptxModuleOf(*unit));
    if (!isNvidiasDeviceRuntime(ptxModuleOf(*unit))) units.push_back(std::move(unit));
  };
  if (!part.code.isCubin) return addPtx(code);
  for (std::string& text : ptxInCubin(code)) addPtx(text);
}

}  // namespace

uint64_t binaryImageSize(std::string_view bytes) {
  if (bytes.starts_with(kFatbinMagic)) return fatbinSize(bytes);
  if (bytes.starts_with(kBundleMagic))
    return sizeof(BundleHeader) + ByteReader(bytes).take<BundleHeader>().unitsSize;
  const auto header = paddedHeader(bytes);
  return isContainer(header.data()) ? containerSize(header.data()) : 0;
}

Parts partsAt(const void* image) {
  const auto* start = static_cast<const char*>(image);
  if (!startsWith(start, kWrapperMagic)) return partsOf(extentAt(start));

  const auto wrapper = ByteReader({start, sizeof(Wrapper)}).take<Wrapper>();
  if (wrapper.version != Wrapper::kDeviceLinked) return partsOf(extentAt(wrapper.image));
  std::vector<std::string_view> images;
  for (const auto* linked = wrapper.linkedImages; linked && *linked; ++linked)
    images.push_back(extentAt(*linked));
  // Link-time optimisation makes the only PTX that there is.
  if (std::ranges::all_of(images, hasNoPtx) && wrapper.image)
    return partsOf(extentAt(wrapper.image));
  return partsOfLinked(images);
}

Parts partsOf(std::string_view image) { return partsOfLinked({image}); }

Parts partsOfLinked(const std::vector<std::string_view>& images) {
  Parts parts;
  for (const std::string_view image : images)
    std::ranges::copy(runnablePartsOf(image), std::back_inserter(parts));
  if (parts.empty()) throw noPtxError();
  return parts;
}

Units readParts(const Parts& parts) {
  Units units;
  for (const Part& part : parts) addUnits(part, units);
  if (units.empty()) throw noPtxError();
  return units;
}

Units readRunnableUnits(const std::vector<std::string_view>& images) {
  Units units;
  for (const std::string_view image : images)
    for (const Part& part : runnablePartsOf(image)) addUnits(part, units);
  return units;
}

std::string writeBundle(const Units& units) {
  BundleHeader header{.version = BundleHeader::kVersion, .unitsSize = 0};
  kBundleMagic.copy(header.magic.data(), header.magic.size());
  for (const auto& unit : units) header.unitsSize += sizeof(UnitHeader) + unit->bytes().size();

  std::string bundle(bytesOf(header));
  bundle.reserve(sizeof header + header.unitsSize);
  for (const auto& unit : units) {
    bundle += bytesOf(UnitHeader{unit->format() == Format::Ptx, unit->bytes().size()});
    bundle += unit->bytes();
  }
  return bundle;
}

}  // namespace hostwarp::image
