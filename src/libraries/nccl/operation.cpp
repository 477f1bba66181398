#include "libraries/nccl/operation.h"

#include <fmt/core.h>

#include <array>

namespace hostwarp::libraries::nccl {
namespace {

enum class Share { Nothing, One, OneAtRoot, OnePerRank, OnePerRankAtRoot };

struct KindRow {
  const char* function;
  Share sent, received;
  const char* rootIs = nullptr;
};

constexpr KindRow kKinds[] = {
    {"ncclAllReduce", Share::One, Share::One},
    {"ncclReduce", Share::One, Share::OneAtRoot, "root"},
    {"ncclReduceScatter", Share::OnePerRank, Share::One},
    {"ncclBroadcast", Share::OneAtRoot, Share::One, "root"},
    {"ncclAllGather", Share::One, Share::OnePerRank},
    {"ncclAlltoAll", Share::OnePerRank, Share::OnePerRank},
    {"ncclGather", Share::One, Share::OnePerRankAtRoot, "root"},
    {"ncclScatter", Share::OnePerRankAtRoot, Share::One, "root"},
    {"ncclSend", Share::One, Share::Nothing, "to rank"},
    {"ncclRecv", Share::Nothing, Share::One, "from rank"},
};

struct TypeRow {
  const char* name;
  size_t bytes;
};

constexpr TypeRow kTypes[ncclNumTypes] = {
    {"ncclInt8", 1},    {"ncclUint8", 1},    {"ncclInt32", 4},      {"ncclUint32", 4},
    {"ncclInt64", 8},   {"ncclUint64", 8},   {"ncclFloat16", 2},    {"ncclFloat32", 4},
    {"ncclFloat64", 8}, {"ncclBfloat16", 2}, {"ncclFloat8e4m3", 1}, {"ncclFloat8e5m2", 1}};

constexpr std::array kReductions = {"ncclSum", "ncclProd", "ncclMax",
                                    "ncclMin", "ncclAvg",  "a premultiplied sum"};

const KindRow& rowOf(OperationKind kind) { return kKinds[static_cast<int>(kind)]; }

}  // namespace

Extents extentsOf(const Signature& signature, int rank, int ranks) {
  const auto extent = [&](Share share) {
    const bool isRootsAlone = share == Share::OneAtRoot || share == Share::OnePerRankAtRoot;
    if (share == Share::Nothing || (isRootsAlone && rank != signature.root)) return 0;
    return share == Share::One || share == Share::OneAtRoot ? 1 : ranks;
  };
  return {extent(rowOf(signature.kind).sent), extent(rowOf(signature.kind).received)};
}

size_t bytesOf(ncclDataType_t type) {
  return static_cast<unsigned>(type) < std::size(kTypes) ? kTypes[type].bytes : 0;
}

const char* functionOf(OperationKind kind) { return rowOf(kind).function; }

std::string describe(const Signature& signature) {
  const KindRow& row = rowOf(signature.kind);
  std::string text =
      fmt::format("{}(count {}, {}", row.function, signature.count, kTypes[signature.type].name);
  if (signature.reduces())
    text += fmt::format(", {}", kReductions[static_cast<int>(signature.reduction)]);
  if (row.rootIs) text += fmt::format(", {} {}", row.rootIs, signature.root);
  return text + ")";
}

}  // namespace hostwarp::libraries::nccl
