// One collective, send or receive, as one rank has called it.
#pragma once

#include <nccl.h>

#include <cstdint>
#include <string>

namespace hostwarp::libraries::nccl {

enum class OperationKind : uint8_t {
  AllReduce,
  Reduce,
  ReduceScatter,
  Broadcast,
  AllGather,
  AllToAll,
  Gather,
  Scatter,
  Send,
  Receive,
};

// The first five are numbered as in ncclRedOp_t.
enum class Reduction : uint8_t { Sum, Product, Maximum, Minimum, Average, ScaledSum, None };

// What the ranks must agree on.
struct Signature {
  OperationKind kind{};
  Reduction reduction = Reduction::None;
  ncclDataType_t type{};
  int root = 0;  // For a send or a receive, the other rank.
  uint64_t count = 0;

  bool isCollective() const { return kind < OperationKind::Send; }
  bool reduces() const { return kind <= OperationKind::ReduceScatter; }
  bool operator==(const Signature&) const = default;
};

// What a scaled sum multiplies this rank's elements by.
struct Factor {
  ncclDataType_t type{};
  uint64_t bits = 0;
  const void* onDevice = nullptr;  // Read when the operation runs, in place of `bits`.
};

struct RankOperation {
  Signature signature;
  const void* from;
  void* to;
  Factor factor;
};

// How many times `count` elements a rank sends and receives.
struct Extents {
  int sent, received;
};
Extents extentsOf(const Signature& signature, int rank, int ranks);

// 0 if it is no type.
size_t bytesOf(ncclDataType_t type);
const char* functionOf(OperationKind kind);
// Such as "ncclReduce(count 8, ncclFloat32, ncclSum, root 0)".
std::string describe(const Signature& signature);

}  // namespace hostwarp::libraries::nccl
