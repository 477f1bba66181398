// From the bytes that a user's program hands us to a Program. Whatever can fail throws
// image::ImageError.
//
// An image is PTX text, a cubin that carries PTX, a fatbin, the wrapper that
// __cudaRegisterFatBinary gets (with -rdc it lists several fatbins), hostwarp-cc's container, or
// what writeImage made.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "image/program.h"
#include "image/source.h"

namespace hostwarp::image {

// It copies what it keeps. Opening the same bytes again returns the same program for the price of
// hashing them. PTX text is validated at once, as the driver does; a compiler's output is read as
// its kernels are used. So register a fatbin by keeping its pointer, and open it on first use.
std::shared_ptr<const Program> open(const Source& source, const abi::DeviceProfile& device,
                                    const AssemblerOptions& options = {});

std::string readFile(const std::string& path);

// For cuLink*: gather each input's units, then link them into an image that open() takes.
Units readUnits(const Source& source, abi::Capability device, const AssemblerOptions& options = {});
std::string linkImage(Units units);

std::string writeImage(const Program& program);

}  // namespace hostwarp::image
