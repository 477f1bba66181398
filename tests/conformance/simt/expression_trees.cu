// Trees of polymorphic nodes on the device heap. Under --check, such a kernel needs megabytes of the
// worker's own stack.
#include "simt_check.h"

struct Node {
  __device__ virtual ~Node() {}
  __device__ virtual int value(int4 at) const = 0;
  __device__ virtual int depth() const { return 1; }
};

struct Linear : Node {
  int4 weights;
  __device__ explicit Linear(u32 bits) : weights{int(bits & 3), int(bits >> 2 & 3), int(bits >> 4 & 3), 1} {}
  __device__ int value(int4 at) const override {
    return weights.x * at.x + weights.y * at.y - weights.z * at.z + weights.w * at.w;
  }
};

struct Rotated : Node {
  Node* inner;
  __device__ explicit Rotated(Node* inner) : inner(inner) {}
  __device__ ~Rotated() override { delete inner; }
  __device__ int value(int4 at) const override { return inner->value({at.w, at.x + 1, at.y, at.z}); }
  __device__ int depth() const override { return 1 + inner->depth(); }
};

using Operator = int (*)(const Node&, const Node&, int4);
__device__ int larger(const Node& a, const Node& b, int4 at) { return max(a.value(at), b.value(at)); }
__device__ int if_odd(const Node& a, const Node& b, int4 at) { return a.value(at) & 1 ? b.value(at) : 7; }
__device__ int nested(const Node& a, const Node& b, int4 at) { return a.value({b.value(at) % 9, at.y, at.z, at.w}); }

struct Binary : Node {
  Node* sides[2];
  Operator apply;
  __device__ Binary(Node* left, Node* right, Operator apply) : sides{left, right}, apply(apply) {}
  __device__ ~Binary() override {
    for (Node* side : sides) delete side;
  }
  __device__ int value(int4 at) const override { return apply(*sides[0], *sides[1], at); }
  __device__ int depth() const override { return 1 + max(sides[0]->depth(), sides[1]->depth()); }
};

__device__ Node* parse(u32 text, int levels) {
  text = scramble(text);
  if (levels == 0 || text % 11 == 0) return new Linear(text >> 8);
  Node* first = parse(text, levels - 1);
  if (text % 4 == 0) return new Rotated(first);
  return new Binary(first, parse(~text, levels - 1), text % 4 == 1 ? larger : text % 4 == 2 ? if_odd : nested);
}

__global__ void plant(Node** trees) { trees[threadIdx.x] = parse(threadIdx.x, 3); }
__global__ void fell(Node** trees) { delete trees[threadIdx.x]; }
__global__ void evaluate(Node* const* trees, int* out) {
  const Node& tree = *trees[threadIdx.x];
  int sum = tree.depth();
  for (int z = 0; z < 4; ++z) sum += tree.value({int(blockIdx.x), int(threadIdx.y), z, 2});
  out[(blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x] = sum;
}

int main() {
  CHECK(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  DeviceArray<Node*> trees(20);
  DeviceArray<int> out(16 * 2 * 20);
  plant<<<1, 20>>>(trees);
  evaluate<<<16, dim3(20, 2)>>>(trees, out);
  fell<<<1, 20>>>(trees);
  show("values", out);
}
