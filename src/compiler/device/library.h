// The device library: scalar C++ for what takes more than a few IR instructions, kept as bitcode.
#pragma once

namespace llvm {
class Module;
}

namespace hostwarp::compiler {

// Defines, as internal functions, those that the module declares and the library has: the helpers
// of PTX instructions, and vprintf, malloc, free and __assertfail. A declaration may have `i64`
// where the library has `ptr`. For a checked kernel, they touch no byte that the GPU would not.
void linkDeviceLibrary(llvm::Module& module, bool isChecked = false);

}  // namespace hostwarp::compiler
