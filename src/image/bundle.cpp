#include "image/bundle.h"

#include <array>

#include "image/byte_reader.h"

namespace hostwarp::image {
namespace {

// Each unit follows as a UnitHeader and its bytes. Users keep these in files, hence the version.
struct BundleHeader {
  static constexpr uint32_t kVersion = 1;

  std::array<char, 4> magic;
  uint32_t version;
  uint64_t unitsSize;
};

struct UnitHeader {
  uint16_t isPtx;
  AssemblerOptions options;
  uint64_t size;
};
static_assert(sizeof(UnitHeader) == 16, "this layout is stored");

}  // namespace

uint64_t bundleSize(std::string_view bytes) {
  return sizeof(BundleHeader) + ByteReader(bytes).take<BundleHeader>().unitsSize;
}

Parts partsOfBundle(std::string_view bundle) {
  ByteReader whole(bundle);
  const auto header = whole.take<BundleHeader>();
  if (header.version > BundleHeader::kVersion)
    throw ImageError(ImageProblem::InvalidImage,
                     "the module is from a newer Hostwarp; update this one");
  Parts parts;
  for (ByteReader units(whole.take(header.unitsSize)); !units.atEnd();) {
    const auto unit = units.take<UnitHeader>();
    parts.push_back({unit.isPtx ? Part::Kind::Ptx : Part::Kind::Container,
                     {units.take(unit.size)},
                     unit.options});
  }
  return parts;
}

std::string writeBundle(const Units& units) {
  BundleHeader header{.version = BundleHeader::kVersion, .unitsSize = 0};
  kBundleMagic.copy(header.magic.data(), header.magic.size());
  for (const auto& unit : units) header.unitsSize += sizeof(UnitHeader) + unit->bytes().size();

  std::string bundle(bytesOf(header));
  bundle.reserve(sizeof header + header.unitsSize);
  for (const auto& unit : units) {
    bundle += bytesOf(
        UnitHeader{unit->format() == UnitFormat::Ptx, unit->options(), unit->bytes().size()});
    bundle += unit->bytes();
  }
  return bundle;
}

}  // namespace hostwarp::image
