#include "image/cubin.h"

#include <algorithm>

#include "image/byte_reader.h"
#include "image/source_lines.h"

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

// Up to this version of NVIDIA's ELF ABI, the header's flags hold both targets.
constexpr unsigned kLastAbiWithoutNotes = 7;

struct TargetNote {
  Elf64_Nhdr header;
  char owner[12];
  uint16_t version;
  uint16_t sourceTarget;
};

// An entry of the section .nv.info. Only with kSized does `size` count bytes that follow.
struct InfoEntry {
  static constexpr uint8_t kSized = 4, kRegisterCount = 0x2f;

  uint8_t format;
  uint8_t kind;
  uint16_t size;
};

struct FunctionValue {
  uint32_t symbol;
  uint32_t value;
};

std::string_view rangeOf(std::string_view bytes, uint64_t offset, uint64_t size) {
  return offset <= bytes.size() ? bytes.substr(offset, size) : std::string_view();
}

}  // namespace

uint64_t cubinSize(const char* cubin) {
  // A cubin names NVIDIA's ABI here. Any other image may end at this byte, so read no further.
  if (cubin[EI_OSABI] == ELFOSABI_NONE) return kCubinMagic.size();
  const auto header = ByteReader({cubin, sizeof(Elf64_Ehdr)}).take<Elf64_Ehdr>();
  const uint64_t size = std::max(header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr),
                                 header.e_phoff + header.e_phnum * sizeof(Elf64_Phdr));
  if (header.e_machine != EM_CUDA || size > kMaxImageBytes)
    throw ImageError(ImageProblem::InvalidImage, "the image is no cubin, or is larger than 1 GiB");
  return size;
}

Cubin::Cubin(std::string_view bytes) : bytes_(bytes) {
  if (bytes.size() >= sizeof header_) header_ = ByteReader(bytes).take<Elf64_Ehdr>();
}

// NVIDIA's tools put the table of sections at any offset, which os::ElfView cannot read in place.
std::vector<std::string_view> Cubin::sectionsStarting(std::string_view prefix) const {
  const std::string_view table =
      rangeOf(bytes_, header_.e_shoff, header_.e_shnum * sizeof(Elf64_Shdr));
  const size_t count = table.size() / sizeof(Elf64_Shdr);
  if (header_.e_shstrndx >= count) return {};
  const auto sectionAt = [&](size_t index) {
    return ByteReader(table.substr(index * sizeof(Elf64_Shdr))).take<Elf64_Shdr>();
  };
  const auto contentsOf = [&](const Elf64_Shdr& section) {
    return rangeOf(bytes_, section.sh_offset, section.sh_size);
  };
  const std::string_view names = contentsOf(sectionAt(header_.e_shstrndx));
  std::vector<std::string_view> found;
  for (size_t index = 0; index < count; ++index)
    if (const Elf64_Shdr section = sectionAt(index);
        rangeOf(names, section.sh_name, prefix.size()) == prefix)
      found.push_back(contentsOf(section));
  return found;
}

std::string_view Cubin::section(std::string_view name) const {
  const std::vector<std::string_view> found = sectionsStarting(std::string(name) + '\0');
  return found.empty() ? std::string_view() : found.front();
}

Cubin::Relocations Cubin::relocationsOf(std::string_view name) const {
  Relocations symbols;
  for (const auto& [prefix, size] :
       {std::pair(".rel", sizeof(Elf64_Rel)), std::pair(".rela", sizeof(Elf64_Rela))}) {
    for (ByteReader table(section(prefix + std::string(name))); !table.atEnd();) {
      const auto entry = ByteReader(table.take(size)).take<Elf64_Rel>();
      symbols[entry.r_offset] = ELF64_R_SYM(entry.r_info);
    }
  }
  return symbols;
}

abi::Capability Cubin::target() const {
  const bool hasNotes = header_.e_ident[EI_ABIVERSION] > kLastAbiWithoutNotes;
  return uint8_t(header_.e_flags >> (hasNotes ? 8 : 0));
}

abi::Capability Cubin::sourceTarget() const {
  if (header_.e_ident[EI_ABIVERSION] <= kLastAbiWithoutNotes) return uint8_t(header_.e_flags >> 16);
  for (const std::string_view note : sectionsStarting(".note.nv.cu"))  // cuver, and later cuinfo.
    if (note.size() >= sizeof(TargetNote)) return ByteReader(note).take<TargetNote>().sourceTarget;
  return 0;
}

std::string_view Cubin::commandLine() const {
  const std::vector<std::string_view> notes = sectionsStarting(".note.nv.tkinfo");
  return notes.empty() ? std::string_view() : notes.front();
}

std::map<std::string, uint32_t, std::less<>> Cubin::registerCounts() const {
  const std::string_view symbols = section(".symtab"), names = section(".strtab");
  std::map<std::string, uint32_t, std::less<>> counts;
  for (ByteReader attributes(section(".nv.info")); !attributes.atEnd();) {
    const auto [format, kind, size] = attributes.take<InfoEntry>();
    if (format != InfoEntry::kSized) continue;
    ByteReader contents(attributes.take(size));
    if (kind != InfoEntry::kRegisterCount) continue;
    const auto [index, count] = contents.take<FunctionValue>();
    const auto symbol = ByteReader(rangeOf(symbols, index * sizeof(Elf64_Sym), sizeof(Elf64_Sym)))
                            .take<Elf64_Sym>();
    const std::string_view name = rangeOf(names, symbol.st_name, names.size());
    counts.emplace(name.substr(0, name.find('\0')), count);
  }
  return counts;
}

bool Cubin::hasPtx() const { return !sectionsStarting(kPtxSection).empty(); }

std::vector<std::string> Cubin::ptx() const {
  std::vector<std::string> units;
  for (const std::string_view lines : sectionsStarting(kPtxSection)) splitIntoUnits(lines, units);
  if (units.size() == 1) restoreSourceLines(units.front(), *this);
  return units;
}

}  // namespace hostwarp::image
