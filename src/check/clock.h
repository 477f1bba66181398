// A vector clock: a map from keys to counters. Copies share their structure, so copying is cheap,
// and a join takes time in proportion to the difference between the two clocks.
#pragma once

#include <cstdint>
#include <memory>

namespace hostwarp::check {

class Clock {
 public:
  // 0 for an unknown key.
  uint64_t at(uint64_t key) const;
  void raise(uint64_t key, uint64_t value);
  void join(const Clock& other);

  bool isEmpty() const { return !root_; }
  // Compares identity, not value: equal clocks may give false.
  bool isSameAs(const Clock& other) const { return root_ == other.root_; }

 private:
  struct Node;
  using Tree = std::shared_ptr<const Node>;

  static Tree merge(const Tree& one, const Tree& other);

  Tree root_;
};

}  // namespace hostwarp::check
