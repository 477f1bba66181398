#include "image/container.h"

#include <xxhash.h>

#include <array>
#include <cstring>

#include <nlohmann/json.hpp>

#include "image/error.h"

namespace hostwarp::image {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kMagic = "\x89HWUNIT\n";
constexpr uint32_t kVersion = 1;

// Followed by the description, as CBOR, and then the bitcode.
struct Header {
  std::array<char, 8> magic;
  uint32_t version;
  DeviceRange devices;  // All 0 from the first release, which went by its kernels' targets.
  uint64_t size;        // Of the whole container.
  uint64_t descriptionSize;
  uint64_t checksum;  // Of all that follows the header: LLVM trusts the bitcode that it reads.
};

Header headerAt(const void* start) {
  Header header;
  std::memcpy(&header, start, sizeof header);
  return header;
}

ImageError damaged() {
  return {ImageProblem::InvalidImage, "the module is damaged; build it again"};
}

// The stored name of each field. A reader leaves a field that it does not find at its default.
void fields(abi::Dim3& shape, auto&& field) {
  field("x", shape.x);
  field("y", shape.y);
  field("z", shape.z);
}

void fields(Parameter& parameter, auto&& field) {
  field("offset", parameter.offset);
  field("size", parameter.size);
}

void fields(Relocation& relocation, auto&& field) {
  field("offset", relocation.offset);
  field("symbol", relocation.symbol);
  field("addend", relocation.addend);
}

void fields(ContainerEntry& entry, auto&& field) {
  static_assert(int(SymbolKind::Kernel) == 0 && int(SymbolKind::Variable) == 2 &&
                    int(Linkage::Local) == 0 && int(Linkage::Visible) == 2 &&
                    int(Space::Global) == 0 && int(Space::Shared) == 2,
                "these numbers are stored");
  field("name", entry.name);
  field("kind", entry.kind);
  field("linkage", entry.linkage);
  if (entry.kind == SymbolKind::Variable) {
    field("space", entry.variable.space);
    field("size", entry.variable.size);
    field("alignment", entry.variable.alignment);
    field("managed", entry.variable.managed);
    field("bytes", entry.variable.initialBytes);
    field("relocations", entry.variable.relocations);
    return;
  }
  field("uses", entry.needs.symbols);
  field("localBytes", entry.needs.localBytes);
  if (entry.kind == SymbolKind::Kernel) {
    field("target", entry.kernel.target);
    field("parameters", entry.kernel.parameters);
    field("parameterBytes", entry.kernel.parameterBytes);
    field("maxThreads", entry.kernel.bounds.maxThreads);
    field("block", entry.kernel.bounds.requiredBlock);
    field("gridCountsClusters", entry.kernel.bounds.gridCountsClusters);
    field("mayFuse", entry.kernel.mayFuse);
    field("cluster", entry.kernel.bounds.requiredCluster);
    field("maxClusterBlocks", entry.kernel.bounds.maxClusterBlocks);
    field("maxRegisters", entry.kernel.bounds.maxRegisters);
    field("leastBlocks", entry.kernel.bounds.leastBlocks);
    field("explicitCluster", entry.kernel.bounds.explicitCluster);
  }
}

template <class Value>
Json encode(Value value) {
  if constexpr (std::is_scalar_v<Value>) {
    return value;
  } else if constexpr (std::is_same_v<Value, std::string>) {
    return Json::binary({value.begin(), value.end()});
  } else if constexpr (requires { value.has_value(); }) {
    return value ? encode(*value) : Json();
  } else if constexpr (requires { value.begin(); }) {
    Json list = Json::array();
    for (auto& item : value) list.push_back(encode(std::move(item)));
    return list;
  } else {
    Json record;
    fields(value, [&](const char* name, const auto& field) { record[name] = encode(field); });
    return record;
  }
}

template <class Value>
void decode(const Json& json, Value& value) {
  if constexpr (std::is_scalar_v<Value>) {
    json.get_to(value);
  } else if constexpr (std::is_same_v<Value, std::string>) {
    value.assign(json.get_binary().begin(), json.get_binary().end());
  } else if constexpr (requires { value.has_value(); }) {
    if (!json.is_null()) decode(json, value.emplace());
  } else if constexpr (requires { value.begin(); }) {
    for (const Json& item : json) decode(item, value.emplace_back());
  } else {
    fields(value, [&](const char* name, auto& field) {
      if (const auto found = json.find(name); found != json.end()) decode(*found, field);
    });
  }
}

class ContainerUnit final : public Unit {
 public:
  explicit ContainerUnit(std::string bytes) : bytes_(std::move(bytes)) {
    if (bytes_.size() < sizeof(Header)) throw damaged();
    const Header header = headerAt(bytes_.data());
    if (header.version > kVersion)
      throw ImageError(ImageProblem::InvalidImage,
                       "the module is from a newer Hostwarp; update this one");
    const std::string_view contents = std::string_view(bytes_).substr(sizeof header);
    if (header.size != bytes_.size() || header.descriptionSize > contents.size() ||
        header.checksum != XXH3_64bits(contents.data(), contents.size()))
      throw damaged();

    bitcode_ = contents.substr(header.descriptionSize);
    try {
      decode(Json::from_cbor(contents.substr(0, header.descriptionSize)), entries_);
    } catch (const Json::exception&) {
      throw damaged();
    }
    for (ContainerEntry& entry : entries_) {
      entry.kernel.name = entry.variable.name = entry.name;
      definitions_.push_back({entry.name, entry.kind, entry.linkage});
    }
  }

  UnitFormat format() const override { return UnitFormat::Bitcode; }
  std::string_view bytes() const override { return bytes_; }
  const std::vector<Definition>& definitions() const override { return definitions_; }
  KernelDescription kernel(size_t definition) const override { return entries_[definition].kernel; }
  Variable variable(size_t definition) const override { return entries_[definition].variable; }
  Needs needs(size_t definition) const override { return entries_[definition].needs; }
  void validate() const override {}  // Nothing is read lazily.

  std::string_view bitcode() const { return bitcode_; }

 private:
  std::string bytes_;
  std::string_view bitcode_;
  std::vector<ContainerEntry> entries_;
  std::vector<Definition> definitions_;
};

}  // namespace

bool isContainer(const void* start) {
  return std::strncmp(static_cast<const char*>(start), kMagic.data(), kMagic.size()) == 0;
}

size_t containerSize(const void* start) { return headerAt(start).size; }

DeviceRange devicesOf(std::string_view container) {
  if (container.size() < sizeof(Header)) throw damaged();
  if (const DeviceRange stored = headerAt(container.data()).devices; stored.last != 0)
    return stored;
  const ContainerUnit unit{std::string(container)};
  DeviceRange devices;
  for (size_t index = 0; index < unit.definitions().size(); ++index)
    devices.narrow({.first = uint16_t(unit.kernel(index).target)});
  return devices;
}

std::shared_ptr<const Unit> readContainerUnit(std::string bytes) {
  return std::make_shared<ContainerUnit>(std::move(bytes));
}

std::string writeContainer(const std::vector<ContainerEntry>& entries, std::string_view bitcode,
                           const DeviceRange& devices) {
  std::string contents;
  Json::to_cbor(encode(entries), contents);
  Header header{.version = kVersion, .devices = devices, .descriptionSize = contents.size()};
  contents += bitcode;
  kMagic.copy(header.magic.data(), header.magic.size());
  header.size = sizeof header + contents.size();
  header.checksum = XXH3_64bits(contents.data(), contents.size());
  return std::string(reinterpret_cast<const char*>(&header), sizeof header) + contents;
}

std::string_view bitcodeOf(const Unit& unit) {
  return static_cast<const ContainerUnit&>(unit).bitcode();
}

}  // namespace hostwarp::image
