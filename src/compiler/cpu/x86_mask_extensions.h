// Works round a miscompile. LLVM 22 zero-extends an AVX-512 mask with a `kmov` between mask
// registers. Its register allocator takes that for a plain copy and drops it when it spills, so
// masked-off lanes then store.
#pragma once

namespace hostwarp::compiler {

// Makes all later code generation use a `kor` instead, which is not taken for a copy.
void protectMaskExtensions();

}  // namespace hostwarp::compiler
