// Each of the runtime's public functions takes the address of its own name, to give to profilers,
// and they lie side by side. The unwinding tables say where every function starts. Other code may
// name such a function too, in an error message say, but not in hundreds of functions in a row.
#include "api/redirect/stripped_runtime.h"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <optional>

#include "cpu/instructions.h"

namespace hostwarp::redirect {
namespace {

constexpr size_t kFewestEntryPoints = 200, kMostEntryPoints = 1024;

// A row of .eh_frame_hdr, relative to the start of that section.
struct UnwindEntry {
  int32_t function;
  int32_t description;
};

struct Section {
  Section(const os::ElfFile& file, const char* name)
      : address(file.sectionAddress(name)), bytes(file.section(name)) {}

  std::string_view from(uint64_t start) const {
    return start - address < bytes.size() ? bytes.substr(start - address) : "";
  }

  uint64_t address;
  std::string_view bytes;
};

// A cheap filter: few files but the runtime import all of these.
bool mayHoldRuntime(const os::ElfFile& file) {
  const auto imports = file.symbols(SHT_DYNSYM);
  return imports.find("dlmopen") && imports.find("dlvsym") && imports.find("mkfifo");
}

std::span<const UnwindEntry> sortedFunctions(const Section& index) {
  constexpr std::string_view kUsualEncodings = "\x01\x1b\x03\x3b";
  constexpr size_t kHeaderBytes = 12;
  if (!index.bytes.starts_with(kUsualEncodings) || index.bytes.size() < kHeaderBytes) return {};
  return os::ElfFile::viewAs<UnwindEntry>(index.bytes.substr(kHeaderBytes));
}

bool isApiName(std::string_view text) {
  const auto end =
      std::ranges::find_if(text, [](char c) { return !isalnum(uint8_t(c)) && c != '_'; });
  return end != text.end() && *end == '\0' && text.starts_with("cuda") && isupper(uint8_t(text[4]));
}

// The offset in `strings` of the first API name whose address the code takes.
std::optional<uint32_t> nameIn(std::string_view code, uint64_t address, const Section& strings) {
  for (size_t at = 0; at < code.size(); ++at) {
    const auto target = cpu::addressTakenBy(code.substr(at), address + at);
    if (target && isApiName(strings.from(*target))) return *target - strings.address;
  }
  return std::nullopt;
}

}  // namespace

os::ElfFile::SymbolTable recoverEntryPoints(const os::ElfFile& file) {
  if (!mayHoldRuntime(file)) return {};
  const Section code(file, ".text"), strings(file, ".rodata"), index(file, ".eh_frame_hdr");
  const auto functions = sortedFunctions(index);

  static Elf64_Sym row[kMostEntryPoints];
  size_t length = 0;
  for (size_t next = 1; next < functions.size() && length < kMostEntryPoints; ++next) {
    const uint64_t start = index.address + functions[next - 1].function;
    const uint64_t size = index.address + functions[next].function - start;
    if (const auto name = nameIn(code.from(start).substr(0, size), start, strings)) {
      row[length++] = {.st_name = *name,
                       .st_info = STT_FUNC,
                       .st_shndx = SHN_ABS,
                       .st_value = start,
                       .st_size = size};
    } else if (length >= kFewestEntryPoints) {
      break;
    } else {
      length = 0;
    }
  }
  if (length < kFewestEntryPoints) return {};
  return {{row, length}, strings.bytes.substr(0, strings.bytes.rfind('\0') + 1)};
}

}  // namespace hostwarp::redirect
