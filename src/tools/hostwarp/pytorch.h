// What the command knows of PyTorch. Its plug-in is in src/python.
#pragma once

#include <string_view>
#include <vector>

#include "os/elf_file.h"
#include "tools/hostwarp/dependencies.h"

namespace hostwarp::tool::pytorch {

constexpr const char* kOperatorsSetting = "HOSTWARP_TORCH_OPERATORS";
// It holds the kernels of the built-in operators.
constexpr std::string_view kKernelLibrary = "libtorch_cuda.so";

// Whether the setting has turned the plug-in's operators off.
bool runsOwnKernels();

// MAGMA's kernels have no PTX that we can run, and cuSOLVER does the same work. The plug-in could
// make that choice too, but PyTorch would then print a warning.
void steerOffMagma();

// Not a program that only embeds Python, which would not know `-c`.
bool isPython(const std::string& program);

// Runs that Python, and returns the lines of hostwarp/pytorch/diagnosis.py.
std::vector<std::string> diagnose(const std::string& python);

bool isOwnLibrary(std::string_view name);

// Leaves out PyTorch's libraries, and those that only they need.
std::vector<Dependency> withoutPyTorch(const os::ElfFile& program, std::vector<Dependency> all);

}  // namespace hostwarp::tool::pytorch
