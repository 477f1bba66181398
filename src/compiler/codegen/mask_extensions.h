// LLVM 22 fills an AVX-512 mask up with zeros by a `kmov` between two mask registers. Its register
// allocator takes that for a plain copy, and drops it when it spills. Lanes that are off then
// store.
#pragma once

namespace hostwarp::compiler {

// From now on, code generation does that with a `kor`, which is not taken for a copy.
void protectMaskExtensions();

}  // namespace hostwarp::compiler
