#include "image/fatbin.h"

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "image/byte_reader.h"
#include "image/cubin.h"

namespace hostwarp::image {
namespace {

struct FatbinHeader {
  uint32_t magic;
  uint16_t version;
  uint16_t headerSize;
  uint64_t entriesSize;
};

struct EntryHeader {
  static constexpr uint16_t kPtx = 1, kMachineCode = 2;
  static constexpr uint64_t kLz4 = 0x2000, kZstd = 0x8000;
  static constexpr uint64_t kExactTarget = 0x100000, kFamilyTarget = 0x200000;

  uint16_t kind;
  uint16_t version;
  uint32_t headerSize;
  uint64_t paddedSize;
  uint32_t packedSize;
  uint32_t optionsOffset;  // Of the offset and size of the options. Both count from the header.
  uint32_t codeVersion;
  uint32_t target;
  uint32_t nameOffset;
  uint32_t nameSize;
  uint64_t flags;
  uint64_t reserved;
  uint64_t unpackedSize;

  abi::Architecture architecture() const {
    using enum abi::Architecture::Reach;
    return {target, flags & kExactTarget ? Exact : flags & kFamilyTarget ? Family : Portable};
  }

  PackedCode codeIn(std::string_view payload) const {
    using enum PackedCode::Packing;
    if (!(flags & (kZstd | kLz4))) return {payload};
    return {ByteReader(payload).take(packedSize), flags & kZstd ? Zstd : Lz4, unpackedSize};
  }

  // `entry` starts with this header.
  std::string_view optionsIn(std::string_view entry) const {
    if (kind != kPtx || optionsOffset == 0) return {};
    ByteReader place(entry), text(entry);
    place.take(optionsOffset);
    text.take(place.take<uint32_t>());
    return text.take(place.take<uint32_t>());
  }
};

// Headers may be longer than the part that we know.
template <class Header>
Header takeHeader(ByteReader& reader) {
  const auto header = reader.take<Header>();
  reader.take(uint64_t{header.headerSize} - sizeof header);
  return header;
}

// NVIDIA's driver then ignores the machine code in fatbins.
bool isJitForced() {
  const char* setting = std::getenv("CUDA_FORCE_PTX_JIT");
  return setting && std::string_view(setting) == "1";
}

}  // namespace

uint64_t fatbinSize(std::string_view bytes) {
  const auto header = ByteReader(bytes).take<FatbinHeader>();
  return header.headerSize + header.entriesSize;
}

Fatbin::Fatbin(std::string_view bytes) {
  const bool takesMachineCode = !isJitForced();
  ByteReader whole(bytes);
  ByteReader entries(whole.take(takeHeader<FatbinHeader>(whole).entriesSize));
  while (!entries.atEnd()) {
    const std::string_view entry = entries.rest();
    const auto header = takeHeader<EntryHeader>(entries);
    const std::string_view payload = entries.take(header.paddedSize);
    const bool isMachineCode = header.kind == EntryHeader::kMachineCode;
    if (isMachineCode ? !takesMachineCode : header.kind != EntryHeader::kPtx) continue;
    codes_.push_back({isMachineCode, header.architecture()});
    entries_.push_back({header.codeIn(payload), header.optionsIn(entry)});
  }
}

// Decompressing is slow and a program may register hundreds of fatbins, so it is the last resort.
std::optional<size_t> Fatbin::findSourceOf(size_t cubin) const {
  const abi::Architecture& target = codes_[cubin].target;
  const auto findPtx = [&](const abi::Architecture& wanted) -> std::optional<size_t> {
    const auto found = std::ranges::find(codes_, GpuCode{false, wanted});
    return found == codes_.end() ? std::nullopt : std::optional(found - codes_.begin());
  };
  // A family's code may be assembled from plain PTX, and nothing tells whether it was.
  std::optional<size_t> own = findPtx(target);
  if (!own && target.reach == abi::Architecture::Reach::Family) own = findPtx({target.capability});
  const auto isOlderPtx = [&](const GpuCode& code) {
    return !code.isMachineCode && code.target.capability < target.capability;
  };

  const PackedCode& code = entries_[cubin].code;
  abi::Capability source = 0;
  if (code.packing == PackedCode::Packing::None)
    source = Cubin(code.bytes).sourceTarget();
  else if (!own && std::ranges::any_of(codes_, isOlderPtx))
    source = Cubin(code.unpack()).sourceTarget();
  const bool isFromOlderPtx = source != 0 && source < target.capability;
  return isFromOlderPtx ? findPtx({source}) : own;
}

// One command built all the fatbin's cubins, so if one has its PTX inside, they all do.
bool Fatbin::hasPtxInside(size_t cubin) const {
  if (!cubinsHavePtx_) cubinsHavePtx_ = Cubin(entries_[cubin].code.unpack()).hasPtx();
  return *cubinsHavePtx_;
}

NearestCubin Fatbin::cubinFor(abi::Capability device) const {
  const std::optional<size_t> chosen = chooseCode(codes_, device);
  if (chosen && codes_[*chosen].isMachineCode) return {entries_[*chosen].code, true};
  const auto distance = [&](const GpuCode& code) {
    return code.isMachineCode ? std::abs(int(code.target.capability - device)) : INT_MAX;
  };
  const auto nearest = std::ranges::min_element(codes_, {}, distance);
  if (nearest == codes_.end() || !nearest->isMachineCode) return {};
  return {entries_[nearest - codes_.begin()].code};
}

std::optional<Part> Fatbin::partFor(abi::Capability device) const {
  const std::optional<size_t> chosen = chooseCode(codes_, device);
  if (!chosen) return std::nullopt;
  const GpuCode& code = codes_[*chosen];
  const AssemblerOptions options{uint16_t(code.isMachineCode ? code.target.capability : 0)};
  if (const std::optional<size_t> ptx = code.isMachineCode ? findSourceOf(*chosen) : chosen) {
    // A cubin's own record is complete, but nvcc leaves some of its options off the PTX.
    const PackedCode& packed = entries_[*chosen].code;
    const bool isOpen = code.isMachineCode && packed.packing == PackedCode::Packing::None;
    const std::string_view own = isOpen ? Cubin(packed.bytes).commandLine() : "";
    return Part{Part::Kind::Ptx, entries_[*ptx].code, options,
                own.empty() ? entries_[*ptx].commandLine : own};
  }
  if (hasPtxInside(*chosen)) return Part{Part::Kind::Cubin, entries_[*chosen].code, options};
  return std::nullopt;
}

}  // namespace hostwarp::image
