#include "image/cubin.h"

#include <algorithm>

#include "image/byte_reader.h"
#include "image/hash.h"
#include "os/elf_file.h"

namespace hostwarp::image {
namespace {

// A relocatable unit adds a hash of its text to this name. Each line ends in a NUL.
constexpr std::string_view kPtxSection = ".nv_debug_ptx_txt";

// The linker joins sections of the same name.
void splitIntoUnits(std::string_view lines, std::vector<std::string>& units) {
  constexpr std::string_view kStart("\0.version", 9);
  while (!lines.empty()) {
    const size_t first = lines.starts_with(kStart.substr(1)) ? 0 : lines.find(kStart);
    if (first == std::string_view::npos) return;
    std::string& text = units.emplace_back(lines.substr(0, lines.find(kStart, first + 1)));
    lines.remove_prefix(text.size());
    std::ranges::replace(text, '\0', '\n');
  }
}

// NVIDIA's tools put the table at any offset, so it is copied to the end.
std::string withAlignedSectionTable(std::string_view cubin) {
  auto header = ByteReader(cubin).take<Elf64_Ehdr>();
  if (header.e_shoff > cubin.size()) return {};
  const std::string_view table = cubin.substr(header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
  std::string copy(cubin);
  copy.resize(copy.size() + -copy.size() % alignof(Elf64_Shdr));
  header.e_shoff = copy.size();
  return copy.replace(0, sizeof header, bytesOf(header)).append(table);
}

}  // namespace

uint64_t cubinSize(const char* cubin) {
  // NVIDIA's have an ABI of their own here. Anything else may end at this byte.
  if (cubin[EI_OSABI] == ELFOSABI_NONE) return kCubinMagic.size();
  const auto header = ByteReader({cubin, sizeof(Elf64_Ehdr)}).take<Elf64_Ehdr>();
  const uint64_t size = std::max(header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr),
                                 header.e_phoff + header.e_phnum * sizeof(Elf64_Phdr));
  if (header.e_machine != EM_CUDA || size > kMaxImageBytes)
    throw Error(Problem::InvalidImage, "the image is no cubin, or is larger than 1 GiB");
  return size;
}

std::vector<std::string> ptxInCubin(std::string_view cubin) {
  if (cubin.size() < sizeof(Elf64_Ehdr)) return {};
  const std::string aligned = withAlignedSectionTable(cubin);
  std::vector<std::string> units;
  os::ElfView(aligned).forEachSection([&](std::string_view name, std::string_view contents) {
    if (name.starts_with(kPtxSection)) splitIntoUnits(contents, units);
  });
  return units;
}

}  // namespace hostwarp::image
