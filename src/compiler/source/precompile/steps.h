// The steps of precompile(), roughly in its order.
#pragma once

#include <vector>

#include "compiler/source/precompile/precompile.h"
#include "image/container.h"

namespace hostwarp::compiler {

// LLVM's numbers for NVPTX. Kernel IR keeps only the generic space and the shared one.
constexpr unsigned kGenericSpace = 0, kConstantSpace = 4;

// Left on a kernel by adoptCudaRules: its fixed cluster shape, or empty if the launch gives one.
constexpr const char* kClusterAttribute = "nvvm.cluster_dim";
// Likewise, from __block_size__: its block's shape, and then perhaps its cluster's.
constexpr const char* kBlockSizeAttribute = "hostwarp-block-size";

// Gives the module the meaning that nvcc would, where clang's differs.
void adoptCudaRules(llvm::Module& module, const SourceOptions& options);

// Clang fills a local array from a constant table, but no table can hold a shared address. So each
// function that reads such a table makes its own.
void copySharedTables(llvm::Module& module);

// Replaces threadIdx and its kin by local copies of the special registers. With debug information,
// every function gets all four, for a debugger to show.
void readBuiltinVariables(llvm::Module& module, const SourceOptions& options);

// Defines the math functions that the module calls. Their operations carry the `afn` flag.
llvm::Error linkMath(llvm::Module& module, llvm::MemoryBufferRef library,
                     const SourceOptions& options);

// Gives shifts and conversions the GPU's results where LLVM would leave them undefined.
void defineOpenResults(llvm::Module& module);

// Tells the optimiser that the math functions which will become PTX have no effects.
void declareInstructionsPure(llvm::Module& module);

void optimize(llvm::Module& module, const SourceOptions& options);

// Like defineOpenResults, for division by zero, whose result depends on the divisions around it.
void defineDivisions(llvm::Module& module);

// Makes single-precision operations, but for those with `afn`, treat subnormals as zero.
// No optimisation may follow.
void markFlushing(llvm::Module& module);

// Turns into inline PTX: NVVM intrinsics, and math functions that are one instruction.
llvm::Error translateToPtx(llvm::Module& module, const SourceOptions& options);

// Describes the variables, and leaves only declarations of those that the runtime will own.
llvm::Expected<std::vector<image::ContainerEntry>> extractVariables(llvm::Module& module);

// Merges the global, constant and local spaces into the generic one.
void flattenAddressSpaces(llvm::Module& module);

// Turns a short copy of well-aligned data, such as a float4's, into the wide accesses that the GPU
// would make: they are faster, and fault on the same misaligned addresses.
void widenCopies(llvm::Module& module);

// An attribute of each __restrict__ parameter that has lost its noalias.
constexpr const char* kRestrictMark = "hw-restrict";
// Gives kReadOnlyMark to the loads that nvcc would send through the read-only cache.
void markReadOnlyLoads(llvm::Module& module);

// Narrows addresses to the shared space where it can, merges neighbouring accesses, and unrolls.
void polish(llvm::Module& module, const SourceOptions& options);

// Clang states a type's alignment on each access, but the GPU demands only the access's own size.
void demandOnlyAccessAlignment(llvm::Module& module);

// On the GPU a negation or an absolute value is arithmetic, which matters for a NaN.
void markSignChanges(llvm::Module& module);

std::vector<image::ContainerEntry> describeFunctions(llvm::Module& module,
                                                     const SourceOptions& options);

}  // namespace hostwarp::compiler
