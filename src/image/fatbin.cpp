#include "image/fatbin.h"

#include <lz4.h>
#include <zstd.h>

#include <memory>
#include <tuple>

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
  static constexpr uint64_t kLz4 = 0x2000, kZstd = 0x8000, kOneArchitectureOnly = 0x100000;

  uint16_t kind;
  uint16_t version;
  uint32_t headerSize;
  uint64_t paddedSize;
  uint32_t packedSize;
  uint32_t optionsOffset;
  uint32_t codeVersion;
  uint32_t target;
  uint32_t nameOffset;
  uint32_t nameSize;
  uint64_t flags;
  uint64_t reserved;
  uint64_t unpackedSize;
};

struct Entry {
  EntryHeader header;
  std::string_view payload;

  bool isNewerThanDevice() const { return header.target > kDeviceTarget; }

  // Higher is better: the newest that is not above our device, or else the oldest above it.
  auto preference() const {
    const bool isSpecific = header.flags & EntryHeader::kOneArchitectureOnly;
    const int64_t target = header.target;
    return isNewerThanDevice() ? std::tuple(0, -target, !isSpecific)
                               : std::tuple(1, target, isSpecific);
  }

  PackedCode code() const {
    using enum PackedCode::Packing;
    const bool isCubin = header.kind == EntryHeader::kMachineCode;
    if (!(header.flags & (EntryHeader::kZstd | EntryHeader::kLz4)))
      return {.bytes = payload, .isCubin = isCubin};
    return {ByteReader(payload).take(header.packedSize),
            header.flags & EntryHeader::kZstd ? Zstd : Lz4, header.unpackedSize, isCubin};
  }
};

// Headers may be longer than the part that we know.
template <class Header>
Header takeHeader(ByteReader& reader) {
  const auto header = reader.take<Header>();
  reader.take(uint64_t{header.headerSize} - sizeof header);
  return header;
}

}  // namespace

std::string PackedCode::unpack() const {
  if (packing == Packing::None) return std::string(bytes);
  if (unpackedSize > kMaxImageBytes || bytes.size() > kMaxImageBytes)
    throw Error(Problem::InvalidImage, "the fatbin's code is larger than the limit of 1 GiB");

  // Left untouched, so that a false size costs no memory.
  const auto text = std::make_unique_for_overwrite<char[]>(unpackedSize);
  const size_t size =
      packing == Packing::Zstd
          ? ZSTD_decompress(text.get(), unpackedSize, bytes.data(), bytes.size())
          : LZ4_decompress_safe(bytes.data(), text.get(), int(bytes.size()), int(unpackedSize));
  if (size != unpackedSize)
    throw Error(Problem::InvalidImage, "the fatbin's compressed code is damaged");
  return {text.get(), size};
}

uint64_t fatbinSize(std::string_view bytes) {
  const auto header = ByteReader(bytes).take<FatbinHeader>();
  return header.headerSize + header.entriesSize;
}

std::optional<PackedCode> choosePtx(std::string_view fatbin) {
  ByteReader whole(fatbin);
  ByteReader entries(whole.take(takeHeader<FatbinHeader>(whole).entriesSize));
  std::optional<Entry> ptx, cubin;
  while (!entries.atEnd()) {
    const auto header = takeHeader<EntryHeader>(entries);
    const Entry entry{header, entries.take(header.paddedSize)};
    if (header.kind != EntryHeader::kPtx && header.kind != EntryHeader::kMachineCode) continue;
    std::optional<Entry>& best = header.kind == EntryHeader::kPtx ? ptx : cubin;
    if (!best || entry.preference() > best->preference()) best = entry;
  }
  if (ptx && !ptx->isNewerThanDevice()) return ptx->code();
  if (!cubin || cubin->isNewerThanDevice()) return std::nullopt;
  if (ptx && cubin->header.target == kDeviceTarget) return ptx->code();
  return ptxInCubin(cubin->code().unpack()).empty() ? std::nullopt : std::optional(cubin->code());
}

Error noPtxError() {
  return {Problem::NoRunnableCode,
          "the device code has no PTX for compute capability 9.0 or older, and Hostwarp cannot run "
          "GPU machine code; build it again under `hostwarp run`, or with -gencode "
          "arch=compute_90,code=compute_90"};
}

}  // namespace hostwarp::image
