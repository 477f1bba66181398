// Random copies through tensor maps: each line has a hash of the memory that each copy leaves.
// flags: -gencode=arch=compute_90a,code=compute_90a
// libs: -lcuda
#include <algorithm>
#include <string>

#include "tensor_copy.h"

static u32 draws;
static int between(int low, int high) { return low + scramble(++draws) % (high - low + 1); }

struct Style {
  int interleave = 0;
  bool is_im2col = false, has_steps = false, is_narrow = false;
};

static void choose_pixels(Copy& copy, bool has_steps) {
  Tensor& t = copy.tensor;
  const bool loads = copy.action == kLoad || copy.action == kPrefetch;
  t.pixels = between(1, 60);
  for (u32 i = 0; i < t.rank - 2; ++i) {
    const u32 axis = i + !t.interleave;
    int extent;
    do {
      t.lower[i] = between(loads ? -2 : 0, 2);
      t.upper[i] = between(-2, loads ? 2 : 0);
      extent = int(t.sizes[axis]) + t.upper[i] - t.lower[i];
    } while (extent < 1);
    copy.start[axis] = t.lower[i] + between(0, extent - 1);
    t.steps[axis] = has_steps ? between(1, 4) : 1;
    copy.offsets[i] = loads ? between(0, 2) : 0;
  }
}

static Copy random_copy(Action action, Style style) {
  for (;;) {
    Copy copy;
    Tensor& t = copy.tensor;
    copy.action = action;
    t.rank = between(style.interleave || style.is_im2col ? 3 : 1, 5);
    t.type = action == kAdd ? between(2, 4) : between(0, 12);
    t.interleave = style.interleave;
    t.swizzle = t.interleave == 2 ? between(0, 1) : between(style.is_narrow, 3);
    t.fill = t.type >= CU_TENSOR_MAP_DATA_TYPE_FLOAT16 && between(0, 1);
    t.promotion = between(0, 3);
    const int unit = 16 / t.element_bytes(), most = "?\0\30\11\5\4"[t.rank];
    const int units = !t.swizzle || t.interleave ? between(1, t.interleave ? 2 : 9) : style.is_narrow ? between(1, (1 << t.swizzle) - 1) : 1 << t.swizzle;
    t.box[0] = unit * units;
    t.sizes[0] = between(1, t.interleave ? 12 : 3 * t.box[0]);
    u64 extent = t.sizes[0] * (t.interleave ? 16 * t.interleave : t.element_bytes());
    for (u32 i = 1; i < t.rank; ++i) {
      t.box[i] = between(1, most);
      t.sizes[i] = between(1, most + 3);
      t.strides[i - 1] = (extent + 31) / 32 * 32 + (t.interleave == 2 ? 32 : 16) * between(0, 2);
      extent = t.strides[i - 1] * t.sizes[i];
    }
    for (u32 i = 0; i < t.rank; ++i) {
      t.steps[i] = style.has_steps && between(0, 1) ? between(2, 8) : 1;
      const bool is_anywhere = between(0, 3) == 0;
      copy.start[i] = between(is_anywhere && action == kLoad ? -int(t.box[i]) : 0, t.sizes[i] - 1 + 2 * is_anywhere);
    }
    if (!t.interleave) copy.start[0] = copy.start[0] / unit * unit;
    if (style.is_im2col) choose_pixels(copy, style.has_steps);
    copy.shared_offset = 128 * between(0, 9);
    copy.tensor_offset = 32 * between(0, 7);
    copy.place = MapPlace(between(kInParameter, kInConstant));
    const u32 widening = t.swizzle && !t.interleave ? 1 << t.swizzle : units;
    if (extent < kGlobalBytes - 512 && copy.box_bytes() / units * widening < kSharedBytes - 2048) return copy;
  }
}

// As Triton makes its maps.
static Copy built_on_device(Copy copy) {
  const Tensor& t = copy.tensor;
  const int type = t.type == 10 ? 8 : t.type == 8 || t.type == 9 ? t.type + 1 : t.type;
  copy.starts_from_zeros = true;
  copy.edits = {{kAddress, 0, 0}, {kRank, 0, t.rank - 1}, {kType, 0, u64(type)}, {kInterleave, 0, u64(t.interleave)},
                {kSwizzle, 0, u64(t.swizzle)}, {kFill, 0, u64(t.fill)}};
  for (int i = 0; i < int(t.rank); ++i) {
    copy.edits.insert(copy.edits.end(), {{kBox, i, t.box[i]}, {kSize, i, t.sizes[i]}, {kStep, i, t.steps[i]}});
    if (i) copy.edits.push_back({kStride, i - 1, t.strides[i - 1]});
  }
  return copy;
}

// Many are zeros, subnormals, infinities, NaNs or ties, or have equal exponents.
static std::vector<u8> awkward_floats(size_t count, int bytes, int fraction_bits) {
  std::vector<u8> all(count);
  const u64 top = (1ull << (8 * bytes - 1 - fraction_bits)) - 1, ones = (1ull << fraction_bits) - 1;
  for (size_t at = 0; at < count; at += bytes) {
    const u64 noise = scramble(++draws) * 0x9e3779b97f4a7c15ull >> 8;
    const u64 exponents[] = {0, 0, 1, top, top - 1, top / 2, top / 2 + 1, noise % top};
    const u64 fractions[] = {0, 0, ones, noise % 4, noise << 13 | 0x1000, noise, noise, noise};
    u64 bits = u64(between(0, 1)) << (8 * bytes - 1);
    bits |= exponents[between(0, 7)] << fraction_bits;
    bits |= fractions[between(0, 7)] & ones;
    memcpy(&all[at], &bits, bytes);
  }
  return all;
}

struct Runner : Memories {
  std::vector<u8> in_global = random_below<u8>(256, kGlobalBytes, 1), in_shared = random_below<u8>(256, kSharedBytes, 2);

  void print_hash(const Copy& copy) {
    CHECK(cudaMemcpy(global, in_global.data(), kGlobalBytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(shared, in_shared.data(), kSharedBytes, cudaMemcpyHostToDevice));
    launch(copy);
    const std::vector<u8> result = copy.action == kLoad || copy.action == kLinearLoad ? shared.host() : global.host();
    u32 hash = 0, word;
    for (size_t at = 0; at < result.size(); at += 4) memcpy(&word, &result[at], 4), hash = scramble(hash ^ word);
    std::printf(" %05x", hash >> 12);
  }

  void line(const std::string& name, const std::vector<Copy>& copies) {
    std::printf("%s:", name.c_str());
    for (const Copy& copy : copies) print_hash(copy);
    std::printf("\n");
  }

  void random_line(const std::string& name, Action action, Style style, bool is_built = false) {
    std::vector<Copy> copies;
    while (copies.size() < 16) copies.push_back(random_copy(action, style));
    if (is_built) std::transform(copies.begin(), copies.end(), copies.begin(), built_on_device);
    line(name, copies);
  }
};

static Copy edited(std::vector<Edit> edits, u32 bytes = 0, Tensor tensor = {}) {
  Copy copy{tensor, kLoad, {4, 1}};
  copy.edits = edits, copy.bytes = bytes;
  return copy;
}

int main() {
  Runner run;
  for (const Action action : {kLoad, kStore, kAdd}) {
    for (const bool is_im2col : {false, true}) {
      const std::string name = std::string(is_im2col ? "im2col " : "tiled ") + (action == kLoad ? "load" : action == kStore ? "store" : "add");
      run.random_line(name, action, {0, is_im2col});
      run.random_line(name + ", with steps", action, {0, is_im2col, true});
      if (action == kAdd) continue;
      run.random_line(name + ", narrower than the swizzle", action, {0, is_im2col, false, true});
      run.random_line(name + ", interleaved by 16", action, {1, is_im2col});
      run.random_line(name + ", interleaved by 32, with steps", action, {2, is_im2col, true});
      if (!is_im2col) run.random_line(name + ", map built from zeros", action, {0, false, true}, true);
    }
  }
  run.random_line("interleaved map built from zeros", kLoad, {1}, true);
  run.line("prefetches", {random_copy(kPrefetch, {}), random_copy(kPrefetch, {0, true}), {{}, kPrefetchMap}});
  run.line("edits", {edited({{kAddress, 0, 48}}), edited({{kSize, 0, 7}, {kSize, 1, 3}}), edited({{kStride, 0, 320}}),
                     edited({{kBox, 0, 16}, {kBox, 1, 7}}, 448), edited({{kType, 0, 4}}, 256),
                     edited({{kSize, 1, 4}, {kAddress, 0, 64}}, 0, images())});
  run.line("edits that lose bits", {edited({{kBox, 1, 0}}, 8192), edited({{kBox, 1, 257}}, 32), edited({{kStride, 0, 168}}),
                                    edited({{kStride, 0, (1ull << 40) + 320}}), edited({{kStep, 1, 0}}, 32), edited({{kStep, 1, 9}}),
                                    edited({{kRank, 0, 9}})});
  run.line("offsets that lose bits", {{images(), kLoad, {}, {257, 1}}});

  // Which reductions each type has.
  const std::vector<Action> extremes{kAdd, kMin, kMax}, bitwise{kAdd, kMin, kMax, kAnd, kOr, kXor};
  const std::vector<Action> reductions[] = {{}, {}, {kAdd, kMin, kMax, kInc, kDec, kAnd, kOr, kXor}, bitwise, bitwise, {kMin, kMax},
                                            extremes, {kAdd}, {kAdd}, extremes, {kAdd}, {kAdd}, {kAdd}};
  for (int type = 2; type <= 12; ++type) {
    Tensor tensor{type};
    const int bytes = tensor.element_bytes(), fraction_bits = bytes == 8 ? 52 : bytes == 4 ? 23 : type == 6 ? 10 : 7;
    tensor.box[0] = 512 / bytes, tensor.sizes[0] = tensor.box[0] - 3, tensor.strides[0] = 512, tensor.box[1] = 24, tensor.fill = type >= 6;
    run.in_global = awkward_floats(kGlobalBytes, bytes, fraction_bits);
    run.in_shared = awkward_floats(kSharedBytes, bytes, fraction_bits);
    std::vector<Copy> copies{{tensor, kLoad}, {tensor, kStore}};
    for (const Action reduction : reductions[type]) copies.push_back({tensor, reduction});
    run.line("type " + std::to_string(type) + ": load, store, reductions", copies);
  }
}
