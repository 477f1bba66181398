// Moves each lane's record whole and transposes them, which is several times quicker than to gather
// each word.
#pragma once

#include "compiler/widen/gang.h"

namespace hostwarp::compiler {

// For a load at scattered addresses. False if it is no part of a record.
bool widenAsRecord(Gang& gang, const Access& access);

// For a full row whose records lie side by side. There is a vector for each word.
Values loadRowOfRecords(LaneBuilder& builder, llvm::Value* first, llvm::Type* word);
void storeRowOfRecords(LaneBuilder& builder, llvm::Value* first, const Values& words);

}  // namespace hostwarp::compiler
