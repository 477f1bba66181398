#include "check/clock.h"

#include <algorithm>
#include <array>
#include <bit>

namespace hostwarp::check {

// A Patricia tree. A branch's keys agree above its bit, and a leaf has no bit.
struct Clock::Node {
  uint64_t prefix;
  uint64_t bit;
  uint64_t value;
  std::array<Tree, 2> sides;

  static uint64_t above(uint64_t key, uint64_t bit) { return bit ? key & ~(bit | (bit - 1)) : key; }
  bool covers(uint64_t key) const { return above(key, bit) == prefix; }
  bool sideOf(uint64_t key) const { return (key & bit) != 0; }
};

uint64_t Clock::at(uint64_t key) const {
  const Node* node = root_.get();
  while (node && node->bit) node = node->sides[node->sideOf(key)].get();
  return node && node->prefix == key ? node->value : 0;
}

void Clock::raise(uint64_t key, uint64_t value) {
  if (at(key) < value) root_ = merge(root_, std::make_shared<Node>(Node{key, 0, value, {}}));
}

void Clock::join(const Clock& other) {
  if (other.root_ && other.root_ != root_) root_ = merge(root_, other.root_);
}

// Returns one of the arguments whenever possible, so that later joins can stop at equal pointers.
Clock::Tree Clock::merge(const Tree& one, const Tree& other) {
  if (!one || one == other) return other;
  const auto& [wide, narrow] = one->bit > other->bit ? std::tie(one, other) : std::tie(other, one);
  Node node = *wide;
  if (!wide->covers(narrow->prefix)) {
    node.bit = std::bit_floor(wide->prefix ^ narrow->prefix);
    node.prefix = Node::above(wide->prefix, node.bit);
    node.sides[node.sideOf(wide->prefix)] = wide;
    node.sides[node.sideOf(narrow->prefix)] = narrow;
  } else if (wide->bit == 0) {
    return one->value > other->value ? one : other;
  } else if (wide->bit == narrow->bit) {
    node.sides = {merge(one->sides[0], other->sides[0]), merge(one->sides[1], other->sides[1])};
    if (node.sides == narrow->sides && node.sides != wide->sides) return narrow;
  } else {
    Tree& side = node.sides[node.sideOf(narrow->prefix)];
    side = wide == one ? merge(side, narrow) : merge(narrow, side);
  }
  return node.bit == wide->bit && node.sides == wide->sides ? wide : std::make_shared<Node>(node);
}

}  // namespace hostwarp::check
