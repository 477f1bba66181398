#pragma once

namespace hostwarp::compiler {

// Clang has no __managed__, so our headers define it as a device variable in this section.
constexpr const char* kManagedSection = "hostwarp_managed";

}  // namespace hostwarp::compiler
