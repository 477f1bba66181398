#include "image/host_binary.h"

#include "os/elf_file.h"

namespace hostwarp::image {
namespace {

std::vector<std::string_view> imagesIn(std::string_view section) {
  std::vector<std::string_view> images;
  while (!section.empty()) {
    const size_t size = binaryImageSize(section);
    if (size != 0) images.push_back(section.substr(0, size));
    section.remove_prefix(size != 0 ? images.back().size() : 1);  // Or else padding.
  }
  return images;
}

}  // namespace

std::vector<std::vector<std::string_view>> findModules(const os::ElfFile& file) {
  std::vector<std::vector<std::string_view>> modules;
  std::vector<std::string_view> withoutPtx;
  for (const std::string_view image : imagesIn(file.section(".nv_fatbin"))) {
    if (image.starts_with(kFatbinMagic) && !choosePtx(image))
      withoutPtx.push_back(image);
    else
      modules.push_back({image});
  }
  if (auto linked = imagesIn(file.section("__nv_relfatbin")); !linked.empty())
    modules.push_back(std::move(linked));
  // Each link by nvcc adds one of machine code alone: empty, or made from the -rdc units.
  const bool isLinked = file.header() && file.header()->e_type != ET_REL;
  if (withoutPtx.size() > (isLinked && !modules.empty() ? 1 : 0))
    modules.push_back(std::move(withoutPtx));
  return modules;
}

}  // namespace hostwarp::image
