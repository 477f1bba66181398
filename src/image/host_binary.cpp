#include "image/host_binary.h"

#include <ar.h>

#include <algorithm>
#include <charconv>

#include "image/byte_reader.h"
#include "os/elf_file.h"

namespace hostwarp::image {
namespace {

constexpr const char* kRelocatableSection = "__nv_relfatbin";

std::vector<std::string_view> imagesIn(std::string_view section) {
  std::vector<std::string_view> images;
  while (!section.empty()) {
    const size_t size = binaryImageSize(section);
    if (size != 0) images.push_back(section.substr(0, size));
    section.remove_prefix(size != 0 ? images.back().size() : 1);  // Or else padding.
  }
  return images;
}

// Each adds a fatbin of machine code alone: empty, or made from the -rdc units.
size_t countDeviceLinks(const os::ElfFile& file) {
  size_t count = 0;
  for (ByteReader wrappers(file.section(".nvFatBinSegment")); !wrappers.atEnd();)
    count += wrappers.take<Wrapper>().version == Wrapper::kDeviceLinked;
  return count;
}

std::vector<std::string_view> membersOf(std::string_view archive) {
  std::vector<std::string_view> members;
  for (ByteReader reader(archive.substr(SARMAG)); !reader.atEnd();) {
    const auto header = reader.take<ar_hdr>();
    uint64_t size = UINT64_MAX;
    std::from_chars(std::begin(header.ar_size), std::end(header.ar_size), size);
    members.push_back(reader.take(size));
    if (!reader.atEnd()) reader.take(size % 2);
  }
  return members;
}

}  // namespace

std::vector<std::vector<std::string_view>> findModules(const os::ElfFile& file) {
  std::vector<std::vector<std::string_view>> modules;
  std::vector<std::string_view> withoutPtx;
  for (const std::string_view image : imagesIn(file.section(".nv_fatbin"))) {
    if (image.starts_with(kFatbinMagic) && !choosePtx(image))
      withoutPtx.push_back(image);
    else
      modules.push_back({image});
  }
  if (auto linked = imagesIn(file.section(kRelocatableSection)); !linked.empty())
    modules.push_back(std::move(linked));
  if (withoutPtx.size() > countDeviceLinks(file)) modules.push_back(std::move(withoutPtx));
  return modules;
}

bool isObjectOrLibrary(std::string_view bytes) {
  if (bytes.starts_with(ARMAG)) return true;
  return bytes.starts_with(ELFMAG) && bytes.size() >= sizeof(Elf64_Ehdr) &&
         ByteReader(bytes).take<Elf64_Ehdr>().e_machine != EM_CUDA;
}

Units readRelocatableUnits(std::string_view bytes) {
  Units units;
  for (const auto member : bytes.starts_with(ARMAG) ? membersOf(bytes) : std::vector{bytes}) {
    const std::string aligned(member);
    const auto images = imagesIn(os::ElfView(aligned).section(kRelocatableSection));
    std::ranges::move(readRunnableUnits(images), std::back_inserter(units));
  }
  return units;
}

}  // namespace hostwarp::image
