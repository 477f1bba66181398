// Follows undefined bytes from the loads, shuffles and unset variables that give them to where they
// matter. They may be copied and computed with, as libraries do with padding and with the ends of
// tiles. They may not decide a branch or an address, and a result of theirs may not reach global
// memory.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "compiler/check/event_builder.h"

namespace hostwarp::compiler {

// The event call of each instrumented access and shuffle.
using EventCalls = llvm::DenseMap<llvm::Instruction*, llvm::CallInst*>;

// `instructions` are the kernel's own, in reverse post-order.
void trackTaints(llvm::ArrayRef<llvm::Instruction*> instructions, const EventCalls& events,
                 uint32_t unsetSite, EventBuilder& builder);

}  // namespace hostwarp::compiler
