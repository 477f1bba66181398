// A sparse A lists two of every four units of a row. The metadata has their places, in a nibble for
// each four. A unit is 16 bits, or 8 for narrower elements.
#include "tiles/operands.h"

namespace hostwarp::tiles::HOSTWARP_UNIT {

void expandSparse(const TileOperation& operation, WarpRegisters a, const TileRegister& metadata,
                  Expanded& expanded) {
  const bool hasBytes = bitsOf(operation.a) < 16;
  const u32 unitBits = hasBytes ? 8 : 16, unitMask = (1U << unitBits) - 1;
  const u32 firstHolder = operation.selector * operation.depth * 8 / unitBits;
  for (u32 step = 0; step < operation.depth; ++step) {
    for (u32 block = 0; block < operation.rowBlocks; ++block) {
      const u32 index = operation.indexInA(block, step);
      const TileRegister& held = a[operation.indexInA(block, step / 2)];
      const u32 holder = firstHolder + (hasBytes ? step / 2 * 2 + block : step / 2);
      for (u32 lane = 0; lane < kWarpSize; ++lane) {
        // One listed register covers two dense ones, of neighbouring lanes.
        const u32 quad = lane / kQuadLanes * kQuadLanes, half = lane % 2;
        const u32 source = lane / 2 % 2 + step % 2 * 2;
        const u32 units = held.lanes[quad + source] >> (hasBytes ? 16 * half : 0);
        const u32 nibble = hasBytes ? 2 * source + half : source + 4 * block;
        const u32 places = metadata.lanes[quad + holder] >> 4 * nibble;

        u32 values = 0, listed = 0;
        for (u32 i = 0; i < 2; ++i) {
          const u32 position = (places >> 2 * i & 3) * unitBits;
          const u32 mask = hasBytes || position / 32 == half ? unitMask : 0;
          values |= (units >> i * unitBits & mask) << position % 32;
          listed |= mask << position % 32;
        }
        expanded.values[index].lanes[lane] = values;
        expanded.listed[index].lanes[lane] = listed;
      }
    }
  }
}

}  // namespace hostwarp::tiles::HOSTWARP_UNIT
