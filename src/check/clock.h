// A vector clock: how far each of many sources has got. Copies share their structure, so copying
// costs nothing, and joining costs only as much as the two differ.
#pragma once

#include <cstdint>
#include <memory>

namespace hostwarp::check {

class Clock {
 public:
  // 0 for a key that it has not heard of.
  uint64_t at(uint64_t key) const;
  void raise(uint64_t key, uint64_t value);
  void join(const Clock& other);

  bool isEmpty() const { return !root_; }
  // Clocks that are not the same may still be equal.
  bool isSameAs(const Clock& other) const { return root_ == other.root_; }

 private:
  struct Node;
  using Tree = std::shared_ptr<const Node>;

  static Tree merge(const Tree& one, const Tree& other);

  Tree root_;
};

}  // namespace hostwarp::check
