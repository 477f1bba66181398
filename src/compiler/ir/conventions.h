// What the front ends and the back end agree on. See docs/dev/kernel-ir.md.
#pragma once

namespace hostwarp::compiler {

// The data layout of kernel IR.
constexpr const char* kKernelDataLayout = "e-p3:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64";
constexpr unsigned kSharedSpace = 3;
// Metadata on the sum of an alloca's address and a constant: a separate array starts there.
constexpr const char* kArrayStartMark = "hw.array";
// Metadata on a load: the GPU may serve it from a cache that does not see the kernel's own writes.
constexpr const char* kReadOnlyMark = "hw.read_only";
// Metadata on a store to an alloca: the stored value only stands in for one that the program never
// gave.
constexpr const char* kUnsetMark = "hw.unset";
// An attribute of each function that an indirect call may reach.
constexpr const char* kIndirectTargetMark = "hw-indirect";
// The source file of an instruction whose PTX names none.
constexpr const char* kPtxFileName = "<ptx>";

}  // namespace hostwarp::compiler
