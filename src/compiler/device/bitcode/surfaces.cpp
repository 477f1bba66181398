// Where suld, sust and sured find their bytes. `x` counts bytes.
#include "compiler/device/bitcode/texels.h"

namespace hostwarp::device {

using abi::Boundary;

extern "C" {

// Whether an access takes place. It has a depth or a layer, and a cube's faces are layers.
bool surfaceAdmits(const Texture& surface, TexelWords at, u32 layer, u32 bytes, Boundary boundary) {
  if (at.x & (bytes - 1)) __hw_fault(abi::Fault::MisalignedAddress);
  const u32 rowBytes = (surface.axes[0].size << surface.texelBytesLog2) & -bytes;
  if (boundary == Boundary::Clamp) return rowBytes != 0;
  const bool isInside = (at.x < rowBytes) & (at.y < surface.axes[1].size) &
                        (at.z < surface.axes[2].size) & (layer < surface.layers);
  if (boundary == Boundary::Zero) return isInside;
  if (!isInside) __hw_fault(abi::Fault::OutsideSurface);
  return true;
}

u64 surfaceAddress(const Texture& surface, TexelWords at, u32 layer, u32 bytes, Boundary boundary) {
  const u32 rowBytes = surface.axes[0].size << surface.texelBytesLog2;
  if (boundary == Boundary::Clamp) {
    at.x = clamp<s32>(at.x, 0, (rowBytes & -bytes) - bytes);
    at.y = clamp<s32>(at.y, 0, surface.axes[1].size - 1);
    at.z = clamp<s32>(at.z, 0, surface.axes[2].size - 1);
    layer = atMost(layer, surface.layers - 1);
  }
  const u64 row = (at.z + layer) * surface.axes[1].size + at.y;
  const u64 start = u64{surface.firstTexel[0]} << surface.texelBytesLog2;
  return surface.texels + start + row * rowBytes + at.x;
}
}

}  // namespace hostwarp::device
