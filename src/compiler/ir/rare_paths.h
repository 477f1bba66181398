// Recognises what serializeRarePaths made.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {

// Whether `loop`, which may be null, is or lies within a loop in which lanes take turns.
inline bool isOnRarePath(const llvm::Loop* loop) {
  return loop && (primitiveOf(&*loop->getHeader()->getFirstNonPHIIt()) == Primitive::IsFirstLane ||
                  isOnRarePath(loop->getParentLoop()));
}

}  // namespace hostwarp::compiler
