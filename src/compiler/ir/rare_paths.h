// Recognises what serializeRarePaths made.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {

// Whether it is the loop in which lanes take turns, or lies within one. It may be null.
inline bool isOnRarePath(const llvm::Loop* loop) {
  return loop && (primitiveOf(&*loop->getHeader()->getFirstNonPHIIt()) == Primitive::IsFirstLane ||
                  isOnRarePath(loop->getParentLoop()));
}

}  // namespace hostwarp::compiler
