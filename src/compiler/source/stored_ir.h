// The bitcode in hostwarp-cc's containers. Stored for ever, so it names none of our primitives:
//
// - It has kernel IR's data layout and address spaces, and is optimised unless built with -G.
// - What LLVM's own instructions cannot say is inline PTX, or a call to one of CUDA's system
//   functions, such as vprintf.
// - A kernel takes its parameters as arguments, and never writes to a byval one.
// - Global and constant variables are declarations; the container holds their initial values.
#pragma once

namespace hostwarp::compiler {

// Marks a function whose address the unit takes.
constexpr const char* kAddressTakenAttribute = "hostwarp-address-taken";

}  // namespace hostwarp::compiler
