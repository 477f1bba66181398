#include "image/part.h"

#include <lz4.h>
#include <zstd.h>

#include <memory>

#include "image/cubin.h"
#include "image/module_text.h"
#include "image/ptx_unit.h"
#include "ptx/module.h"

namespace hostwarp::image {
namespace {

bool isNvidiasDeviceRuntime(const ptx::ParsedModule& module) {
  const ptx::ParsedFunction* launch = module.findFunction("cudaLaunchDeviceV2");
  return launch && launch->isDefined();
}

void addUnits(const Part& part, const AssemblerOptions& ofLoad, Units& units) {
  std::string code = part.code.unpack();
  if (part.kind == Part::Kind::Container)
    return units.push_back(readContainerUnit(std::move(code)));

  const bool isCubin = part.kind == Part::Kind::Cubin;
  AssemblerOptions options = part.options;
  options.read(isCubin ? Cubin(code).commandLine() : part.commandLine);
  options.include(ofLoad);
  const auto addPtx = [&](std::string& text) {
    auto unit = readPtxUnit(std::move(text), options);
    if (!isNvidiasDeviceRuntime(ptxModuleOf(*unit))) units.push_back(std::move(unit));
  };
  if (!isCubin) return addPtx(code);
  for (std::string& text : Cubin(code).ptx()) addPtx(text);
}

}  // namespace

std::string PackedCode::unpack() const {
  if (packing == Packing::None) return std::string(bytes);
  if (packing == Packing::Text) return containerInText(bytes);
  if (unpackedSize > kMaxImageBytes || bytes.size() > kMaxImageBytes)
    throw ImageError(ImageProblem::InvalidImage,
                     "the fatbin's code is larger than the limit of 1 GiB");

  // Left untouched, so that a false size costs no memory.
  const auto text = std::make_unique_for_overwrite<char[]>(unpackedSize);
  const size_t size =
      packing == Packing::Zstd
          ? ZSTD_decompress(text.get(), unpackedSize, bytes.data(), bytes.size())
          : LZ4_decompress_safe(bytes.data(), text.get(), int(bytes.size()), int(unpackedSize));
  if (size != unpackedSize)
    throw ImageError(ImageProblem::InvalidImage, "the fatbin's compressed code is damaged");
  return {text.get(), size};
}

Units readParts(const Parts& parts, const AssemblerOptions& options) {
  Units units;
  for (const Part& part : parts) addUnits(part, options, units);
  return units;
}

}  // namespace hostwarp::image
