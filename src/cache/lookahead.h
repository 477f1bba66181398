// Speculative compilation. While a launch waits for one kernel's compile, idle cores compile the
// program's next kernels for a similar launch. A result is cached only if a launch asks for it.
#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "cache/builds.h"

namespace hostwarp::cache {

// New compiles start only while this object lives, so they seldom take a core from a running
// kernel.
class Lookahead {
 public:
  Lookahead(const SharedProgram& program, const Subject& awaited, const compiler::Recipe& recipe);
  ~Lookahead() { *isOver_ = true; }
  Lookahead(const Lookahead&) = delete;

  // If the awaited build was itself started speculatively, waits for it and returns the reply.
  std::optional<compiler::Reply> claim() const;

 private:
  image::Hash key_;
  std::shared_ptr<std::atomic<bool>> isOver_ = std::make_shared<std::atomic<bool>>(false);
};

}  // namespace hostwarp::cache
