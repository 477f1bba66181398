#include "image/line_table.h"

#include "image/byte_reader.h"

namespace hostwarp::image {
namespace {

enum LineOpcode : uint8_t {
  kExtended,
  kCopy,
  kAdvanceAddress,
  kAdvanceLine,
  kSetFile,
  kAddConstant = 8,
  kAddFixed
};
enum ExtendedOpcode : uint8_t { kEndSequence = 1, kSetAddress, kNvidiaInlinedCall = 0x90 };

struct LineEncoding {
  uint8_t instructionBytes, startsAsStatement;
  int8_t lineBase;
  uint8_t lineRange, firstSpecialOpcode;
};

uint64_t takeLeb128(ByteReader& reader, bool isSigned = false) {
  uint64_t value = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    const auto byte = reader.take<uint8_t>();
    value |= uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return isSigned && (byte & 0x40) ? value | ~uint64_t{0x7f} << shift : value;
  }
  return value;
}

std::string_view takeName(ByteReader& reader) {
  const std::string_view name = reader.take(reader.rest().find('\0'));
  reader.take(1);
  return name;
}

// The assembler also splits a path at a backslash, even between the escapes of one character.
std::string pathOf(std::string_view folder, std::string_view name) {
  if (folder.empty() || name.starts_with('/')) return std::string(name);
  const bool endsInEscape = folder.size() >= 4 && folder[folder.size() - 4] == '\\';
  return std::string(folder) + (endsInEscape ? '\\' : '/') + std::string(name);
}

std::vector<std::string> takeFiles(ByteReader& header) {
  std::vector<std::string_view> folders(1);
  for (std::string_view name; !(name = takeName(header)).empty();) folders.push_back(name);
  std::vector<std::string> files;
  for (std::string_view name; !(name = takeName(header)).empty();) {
    const uint64_t folder = takeLeb128(header);
    files.push_back(pathOf(folders[folder < folders.size() ? folder : 0], name));
    takeLeb128(header);  // Its time,
    takeLeb128(header);  // and its size.
  }
  return files;
}

}  // namespace

LineTable::LineTable(std::string_view section) {
  if (section.empty()) return;
  ByteReader whole(section);
  ByteReader program(whole.take(whole.take<uint32_t>()));
  if (program.take<uint16_t>() > 3) return;
  ByteReader header(program.take(program.take<uint32_t>()));
  const auto encoding = header.take<LineEncoding>();
  if (encoding.lineRange == 0) return;
  const std::string_view operandCounts = header.take(encoding.firstSpecialOpcode - uint64_t{1});
  files = takeFiles(header);

  LineRow row;
  uint64_t function = 0;
  const auto advance = [&](uint64_t steps) { row.address += steps * encoding.instructionBytes; };
  while (!program.atEnd()) {
    const auto opcode = program.take<uint8_t>();
    if (const int special = opcode - encoding.firstSpecialOpcode; special >= 0) {
      advance(special / encoding.lineRange);
      row.line += encoding.lineBase + special % encoding.lineRange;
      functions[function].push_back(row);
      continue;
    }
    switch (opcode) {
      case kCopy:
        functions[function].push_back(row);
        break;
      case kAdvanceAddress:
        advance(takeLeb128(program));
        break;
      case kAdvanceLine:
        row.line += takeLeb128(program, /*isSigned=*/true);
        break;
      case kSetFile:
        row.file = takeLeb128(program);
        break;
      case kAddConstant:
        advance((UINT8_MAX - encoding.firstSpecialOpcode) / encoding.lineRange);
        break;
      case kAddFixed:
        row.address += program.take<uint16_t>();
        break;
      case kExtended: {
        ByteReader operands(program.take(takeLeb128(program)));
        const auto extended = operands.take<uint8_t>();
        if (extended == kEndSequence) row = {};
        if (extended == kSetAddress) function = operands.rest().data() - section.data();
        if (extended == kNvidiaInlinedCall) row.caller = takeLeb128(operands);
        break;
      }
      default:
        for (char count = operandCounts[opcode - 1]; count > 0; --count) takeLeb128(program);
    }
  }
}

}  // namespace hostwarp::image
