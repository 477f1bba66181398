#include "image/host_binary.h"

#include <ar.h>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <map>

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

// The version of each wrapper, by the address of its image. A device link leaves a fatbin in every
// program that nvcc links, which the wrapper marks as such, if the optimiser has kept that at all.
std::map<uint64_t, uint32_t> findWrappers(const os::ElfFile& file) {
  constexpr const char* kSection = ".nvFatBinSegment";
  std::vector<Wrapper> wrappers;
  for (ByteReader reader(file.section(kSection)); !reader.atEnd();)
    wrappers.push_back(reader.take<Wrapper>());
  if (wrappers.empty()) return {};

  std::vector<uint64_t> addresses;
  for (const Wrapper& wrapper : wrappers)
    addresses.push_back(reinterpret_cast<uint64_t>(wrapper.image));
  const bool isObject = file.header()->e_type == ET_REL;
  const auto symbols = file.symbols(isObject ? SHT_SYMTAB : SHT_DYNSYM).symbols;
  const uint64_t first = file.sectionAddress(kSection) + offsetof(Wrapper, image);
  for (const Elf64_Rela& relocation : os::ElfView::viewAs<Elf64_Rela>(
           file.section(isObject ? ".rela.nvFatBinSegment" : ".rela.dyn"))) {
    const uint64_t offset = relocation.r_offset - first, symbol = ELF64_R_SYM(relocation.r_info);
    if (offset % sizeof(Wrapper) == 0 && offset / sizeof(Wrapper) < addresses.size())
      addresses[offset / sizeof(Wrapper)] =
          relocation.r_addend + (symbol < symbols.size() ? symbols[symbol].st_value : 0);
  }

  std::map<uint64_t, uint32_t> versions;
  for (size_t index = 0; index < wrappers.size(); ++index)
    versions[addresses[index]] = wrappers[index].version;
  return versions;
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

std::vector<Source> findModules(const os::ElfFile& file) {
  constexpr const char* kSection = ".nv_fatbin";
  const std::string_view section = file.section(kSection);
  const uint64_t start = file.sectionAddress(kSection);
  const std::map<uint64_t, uint32_t> wrappers = findWrappers(file);
  std::vector<Source> modules;
  std::string_view linked;
  for (const std::string_view image : imagesIn(section)) {
    const auto wrapper = wrappers.find(start + (image.data() - section.data()));
    if (wrapper != wrappers.end() && wrapper->second == Wrapper::kDeviceLinked)
      linked = image;
    else if (wrapper != wrappers.end() || !image.starts_with(kFatbinMagic))
      modules.emplace_back(image);
  }
  if (const auto units = imagesIn(file.section(kRelocatableSection)); !units.empty())
    modules.emplace_back(units, linked);
  return modules;
}

bool isObjectOrLibrary(std::string_view bytes) {
  if (bytes.starts_with(ARMAG)) return true;
  return bytes.starts_with(ELFMAG) && bytes.size() >= sizeof(Elf64_Ehdr) &&
         ByteReader(bytes).take<Elf64_Ehdr>().e_machine != EM_CUDA;
}

Source findRelocatableUnits(std::string_view bytes) {
  std::vector<std::string_view> images;
  for (const auto member : bytes.starts_with(ARMAG) ? membersOf(bytes) : std::vector{bytes}) {
    const std::string aligned(member);
    for (const std::string_view image : imagesIn(os::ElfView(aligned).section(kRelocatableSection)))
      images.push_back(member.substr(image.data() - aligned.data(), image.size()));
  }
  return Source(images);
}

}  // namespace hostwarp::image
