// What the driver accepts as a tensor map. Each line gives the status for several values.
// libs: -lcuda
#include <thread>

#include "tensor_maps.h"

static const char* start;

template <class Change>
static void vary(const char* label, Tensor tensor, std::vector<s64> values, Change change) {
  std::printf("%s:", label);
  for (const s64 value : values) {
    Tensor changed = tensor;
    const char* address = start;
    CUtensorMap map;
    change(changed, address, value);
    std::printf(" %lld>%d", value, changed.encode(&map, address));
  }
  std::printf("\n");
}

#define VARY(label, tensor, change, ...) vary(label, tensor, {__VA_ARGS__}, [](Tensor& t, const char*& address, s64 v) { change; })

static int encode_wide(Tensor t, int mode = 0) {
  CUtensorMap map;
  return cuTensorMapEncodeIm2colWide(&map, CUtensorMapDataType(t.type), t.rank, const_cast<char*>(start), t.sizes, t.strides, t.lower[0],
                                     t.upper[0], t.box[0], t.pixels, t.steps, CUtensorMapInterleave(t.interleave), CUtensorMapIm2ColWideMode(mode),
                                     CUtensorMapSwizzle(t.swizzle), CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
}

#define WIDE(label, change, ...)                                     \
  std::printf("wide, " label ":");                                   \
  for (const int v : {__VA_ARGS__}) {                                \
    Tensor t = images();                                             \
    int mode = 0;                                                    \
    t.swizzle = 3;                                                   \
    change;                                                          \
    std::printf(" %d>%d", v, encode_wide(t, mode));                  \
  }                                                                  \
  std::printf("\n")

int main() {
  CUtensorMap map;
  show("before cuInit", int(Tensor().encode(&map, nullptr)));
  cuInit(0);
  show("without a context", int(Tensor().encode(&map, nullptr)));
  show("new address without a context", int(cuTensorMapReplaceAddress(&map, &map)));
  const DeviceArray<char> memory(4096);
  start = memory;
  int is_supported = 0;
  cuDeviceGetAttribute(&is_supported, CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED, 0);
  show("supported", is_supported);

  Tensor tile{CU_TENSOR_MAP_DATA_TYPE_UINT32, 3, {40, 20, 3, 1, 1, 1}, {160, 3200}, {16, 4, 1, 1, 1, 1}};
  VARY("type", tile, t.type = v, -1, 0, 5, 12, 13, 14, 15, 16);
  VARY("rank", tile, t.rank = v, 0, 1, 5, 6);
  VARY("address plus", tile, address += v, 8, 16);
  VARY("address", tile, address = reinterpret_cast<char*>(v), 0, 32, (1ll << 57) - 16, 1ll << 57);
  VARY("size", tile, t.sizes[1] = v, 0, 1ll << 32, (1ll << 32) + 1);
  VARY("stride", tile, t.strides[1] = v, 0, 8, 16, (1ll << 40) - 16, 1ll << 40, -16);
  VARY("row of the box", tile, t.box[0] = v, 0, 2, 4, 6, 256, 260);
  VARY("rows of the box", tile, t.box[1] = v, 0, 256, 257);
  VARY("rows of 1024 bytes", tile, (t.box[0] = 256, t.box[1] = v), 228, 229);
  VARY("the same by a step of 2", tile, (t.box[0] = 256, t.box[1] = v, t.box[2] = 3, t.steps[2] = 2), 228, 229);
  VARY("step", tile, t.steps[0] = v, 0, 8, 9);
  VARY("swizzle", tile, t.swizzle = v, 1, 2, 3, 4, 5, 6, 7);
  VARY("promotion", tile, t.promotion = v, 3, 4);
  VARY("fill of integers", tile, t.fill = v, 1);
  VARY("fill of floats", tile, (t.type = 7, t.fill = v), 1, 2);
  VARY("interleave", tile, t.interleave = v, 1, 2, 3);
  tile.interleave = 2;
  VARY("interleaved, rank", tile, t.rank = v, 2, 4);
  VARY("interleaved, address plus", tile, address += v, 16, 32);
  VARY("interleaved, stride", tile, t.strides[0] = v, 176, 192);
  VARY("interleaved, swizzle", tile, t.swizzle = v, 0, 1, 2, 3);
  VARY("interleaved, row of the box", tile, t.box[0] = v, 2, 4);

  Tensor image = images();
  VARY("im2col, rank", image, t.rank = v, 2, 3, 5, 6);
  VARY("im2col, channels", image, t.box[0] = v, 0, 2, 256, 260);
  VARY("im2col, channels with a swizzle", image, (t.swizzle = 1, t.box[0] = v), 8, 12);
  VARY("im2col, pixels", image, t.pixels = v, 1024, 1025);
  VARY("im2col, pixels of 1024 bytes", image, (t.box[0] = 256, t.pixels = v), 228, 229);
  VARY("im2col, empty box", image, t.lower[1] = v, 3, 4);
  VARY("im2col, width", image, t.sizes[1] = v, 1ll << 31, (1ll << 31) + 1, 1ll << 32);
  VARY("im2col, corner in 3 dimensions", image, (t.rank = 3, (v < 0 ? t.lower : t.upper)[0] = v), -32769, -32768, 32767, 32768);
  VARY("im2col, corner in 4 dimensions", image, (v < 0 ? t.lower : t.upper)[1] = v, -129, -128, 127, 128);
  VARY("im2col, corner in 5 dimensions", image, (t.rank = 5, (v < 0 ? t.lower : t.upper)[2] = v), -17, -16, 15, 16);
  WIDE("swizzle", t.swizzle = v, 0, 1, 2, 3, 4);
  WIDE("rank", t.rank = v, 2, 3, 5);
  WIDE("mode", mode = v, 1, 2);
  WIDE("pixels", t.pixels = v, 0, 1024, 1025);
  WIDE("pixels in mode 1", (mode = 1, t.pixels = v), 0, 1025);
  WIDE("corner", t.lower[0] = v, -32769, -32768, -129, 4, 5);
  WIDE("channels", t.box[0] = v, 0, 2, 32, 36);
  WIDE("interleave", t.interleave = v, 1, 2);

  show("no result", int(tile.encode(nullptr, start)));
  show("no strides for one dimension",
       int(cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_UINT32, 1, memory, tile.sizes, nullptr, tile.box, tile.steps, {}, {}, {}, {})));
  map = tile.map_of(start);
  for (char* address : {memory + 16, memory + 8, static_cast<char*>(nullptr), reinterpret_cast<char*>(1ull << 57)})
    show("new address", int(cuTensorMapReplaceAddress(&map, address)));
  std::thread([&] { show("on a new thread", int(tile.encode(&map, start))); }).join();
}
