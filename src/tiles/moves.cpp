// Turns each lane's run of words into blocks of a matrix, and back.
#include <bit>
#include <type_traits>

#include "tiles/operands.h"

namespace hostwarp::tiles::HOSTWARP_UNIT {
namespace {

// From a row of elements for each k, to a row for each line. For 16 bits it is its own reverse.
template <class Unit>
void transpose(TileRegister& block) {
  constexpr size_t kCount = sizeof block / sizeof(Unit), kDepth = kCount / kBlockLines;
  constexpr auto kSource = [](size_t i) { return i % kDepth * kBlockLines + i / kDepth; };
  block = as<TileRegister>(permute<kCount, kSource>(as<Vector<Unit, kCount>>(block)));
}

void transposeIfAsked(const TileOperation& operation, TileRegister& block) {
  if (operation.transposedBytes == 2) transpose<uint16_t>(block);
  if (operation.transposedBytes == 1) transpose<uint8_t>(block);
  if (operation.transposedBytes == 4) transpose<uint32_t>(block);
}

// Calls body(count, addressOf), with the number of words as a constant.
template <class Body>
void withLayout(const TileOperation& operation, const TileRegister* addresses, Body body) {
  const auto withCount = [&](auto addressOf) {
    if (operation.words == 4) return body(std::integral_constant<u32, 4>(), addressOf);
    if (operation.words == 2) return body(std::integral_constant<u32, 2>(), addressOf);
    body(std::integral_constant<u32, 1>(), addressOf);
  };
  const auto* bytes = reinterpret_cast<const char*>(addresses);
  if (operation.has(TileOperation::kInShared))
    withCount([=](size_t lane) { return load<int32_t>(bytes + 4 * lane); });
  else
    withCount([=](size_t lane) { return load<int64_t>(bytes + 8 * lane); });
}

}  // namespace

void move(const TileOperation& operation, WarpRegisters outputs, WarpRegisters inputs) {
  const u32 words = operation.words;
  const bool spreads = operation.kind == TileOperation::kSpread;
  for (u32 index = 0; index < words; ++index) {
    TileRegister block = spreads ? TileRegister{} : inputs[index];
    if (!spreads) transposeIfAsked(operation, block);
    for (u32 i = 0; i < kWarpSize; ++i) {
      const u32 place = index * kWarpSize + i, word = place & (words - 1);
      const u32 lane = place >> std::countr_zero(words);
      if (spreads)
        block.lanes[i] = inputs[word].lanes[lane];
      else
        outputs[word].lanes[lane] = block.lanes[i];
    }
    if (spreads) transposeIfAsked(operation, outputs[index] = block);
  }
}

void spreadFromMemory(const TileOperation& operation, WarpRegisters outputs,
                      const TileRegister* addresses, u32 lanes, const char* base) {
  withLayout(operation, addresses, [&](auto words, auto addressOf) {
    constexpr u32 kSources = kWarpSize / words;
    for (u32 index = 0; index < words; ++index) {
      TileRegister& block = outputs[index];
      const auto fetch = [&](u32 i) {
        std::memcpy(&block.lanes[size_t{i} * words], base + addressOf(index * kSources + i),
                    4 * words);
      };
      if (lanes == ~0U) {
        forEach<kSources>(fetch);
      } else {
        block = {};
        for (u32 i = 0; i < kSources; ++i)
          if (lanes >> (index * kSources + i) & 1) fetch(i);
      }
    }
    // Afterwards, since a wide load has to wait for the narrow stores that it reads.
    for (u32 index = 0; operation.transposedBytes && index < words; ++index)
      transposeIfAsked(operation, outputs[index]);
  });
}

void collectInMemory(const TileOperation& operation, WarpRegisters inputs,
                     const TileRegister* addresses, u32 lanes, char* base) {
  withLayout(operation, addresses, [&](auto words, auto addressOf) {
    constexpr u32 kTargets = kWarpSize / words;
    for (u32 index = 0; index < words; ++index) {
      TileRegister block = inputs[index];
      transposeIfAsked(operation, block);
      // As on the GPU, the first lane of the last block wins an address that several have.
      forEach<kTargets>([&](u32 turn) {
        const u32 i = kTargets - 1 - turn, lane = index * kTargets + i;
        if (lanes >> lane & 1)
          std::memcpy(base + addressOf(lane), &block.lanes[size_t{i} * words], 4 * words);
      });
    }
  });
}

}  // namespace hostwarp::tiles::HOSTWARP_UNIT
