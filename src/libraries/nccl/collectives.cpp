// The functions that communicate, and the reductions that programs make.
#include <cstring>

#include "libraries/entry.h"
#include "libraries/host.h"
#include "libraries/nccl/group.h"

namespace hostwarp::libraries::nccl {
namespace {

void requireType(ncclDataType_t type) {
  if (bytesOf(type) == 0) refuse(ncclInvalidArgument, "{} is no type", static_cast<int>(type));
}

void requireArithmeticOn(ncclDataType_t type, int device) {
  if (type != ncclFloat8e4m3 && type != ncclFloat8e5m2) return;
  int major = 0;
  requireCuda(
      HOSTWARP_RUNTIME(cudaDeviceGetAttribute)(&major, cudaDevAttrComputeCapabilityMajor, device));
  if (major < 9) refuse(ncclInvalidArgument, "reducing 8-bit floats needs compute capability 9.0");
}

bool isBuiltIn(ncclRedOp_t op) { return static_cast<unsigned>(op) < ncclNumOps; }

const Factor& factorOf(const Communicator& communicator, ncclRedOp_t op) {
  const auto found = communicator.factors.find(op);
  if (found == communicator.factors.end()) {
    refuse(ncclInvalidArgument, "{} is no reduction that was made for this communicator",
           static_cast<int>(op));
  }
  return found->second;
}

ncclResult_t enqueue(OperationKind kind, const void* from, void* to, size_t count,
                     ncclDataType_t type, ncclRedOp_t op, int root, ncclComm_t handle,
                     cudaStream_t stream) {
  return Group::around([&](Group& group) {
    const auto communicator = communicatorOf(handle);
    communicator->requireOpen();
    const int ranks = communicator->mesh().ranks();
    if (root < 0 || root >= ranks)
      refuse(ncclInvalidArgument, "there is no rank {} among {} ranks", root, ranks);
    requireType(type);
    if (count > INT64_MAX / bytesOf(type) / ranks)
      refuse(ncclInvalidArgument, "no memory holds {} elements", count);

    RankOperation operation{{kind, Reduction::None, type, root, count}, from, to, {}};
    if (operation.signature.reduces()) {
      requireArithmeticOn(type, communicator->device);
      operation.signature.reduction = isBuiltIn(op) ? Reduction(op) : Reduction::ScaledSum;
    }
    if (!isBuiltIn(op)) {
      operation.factor = factorOf(*communicator, op);
      if (operation.factor.type != type)
        refuse(ncclInvalidArgument, "the reduction was made for another type");
    }
    group.add(communicator, stream, operation);
  });
}

template <OperationKind kKind>
ncclResult_t reduction(const void* from, void* to, size_t count, ncclDataType_t type,
                       ncclRedOp_t op, ncclComm_t handle, cudaStream_t stream) {
  return enqueue(kKind, from, to, count, type, op, 0, handle, stream);
}

ncclResult_t rootedReduction(const void* from, void* to, size_t count, ncclDataType_t type,
                             ncclRedOp_t op, int root, ncclComm_t handle, cudaStream_t stream) {
  return enqueue(OperationKind::Reduce, from, to, count, type, op, root, handle, stream);
}

template <OperationKind kKind>
ncclResult_t copy(const void* from, void* to, size_t count, ncclDataType_t type, ncclComm_t handle,
                  cudaStream_t stream) {
  return enqueue(kKind, from, to, count, type, ncclSum, 0, handle, stream);
}

template <OperationKind kKind>
ncclResult_t rootedCopy(const void* from, void* to, size_t count, ncclDataType_t type, int root,
                        ncclComm_t handle, cudaStream_t stream) {
  return enqueue(kKind, from, to, count, type, ncclSum, root, handle, stream);
}

// From 2.32 on, a twin of each collective also takes an ncclCollConfig_t. All that it holds tunes
// NCCL's kernels, except for an event to record once they have started.
struct CollectiveConfig {
  size_t size;
  char tuning[56];
  cudaEvent_t launchCompletionEvent;
};

template <auto kPlain>
struct Configured;

template <class... Parameters, ncclResult_t (*kPlain)(Parameters...)>
struct Configured<kPlain> {
  static ncclResult_t call(Parameters... arguments, const CollectiveConfig* config) {
    if (config && config->size >= sizeof *config && config->launchCompletionEvent)
      refuse(ncclInvalidUsage, "launchCompletionEvent is not supported");
    return kPlain(arguments...);
  }
};

}  // namespace

#define DEFINE_COLLECTIVE(name, body) \
  HOSTWARP_DEFINE(name, body);        \
  HOSTWARP_DEFINE_UNDECLARED(name##Config, Configured<&body>::call)  // NOLINT(*-macro-parentheses)

DEFINE_COLLECTIVE(ncclAllReduce, reduction<OperationKind::AllReduce>);
DEFINE_COLLECTIVE(ncclReduceScatter, reduction<OperationKind::ReduceScatter>);
DEFINE_COLLECTIVE(ncclReduce, rootedReduction);
DEFINE_COLLECTIVE(ncclAllGather, copy<OperationKind::AllGather>);
DEFINE_COLLECTIVE(ncclAlltoAll, copy<OperationKind::AllToAll>);
DEFINE_COLLECTIVE(ncclBroadcast, rootedCopy<OperationKind::Broadcast>);
DEFINE_COLLECTIVE(ncclGather, rootedCopy<OperationKind::Gather>);
DEFINE_COLLECTIVE(ncclScatter, rootedCopy<OperationKind::Scatter>);

HOSTWARP_FUNCTION_RETURNING(ncclResult_t, ncclBcast, void* buffer, size_t count,
                            ncclDataType_t type, int root, ncclComm_t handle, cudaStream_t stream) {
  return rootedCopy<OperationKind::Broadcast>(buffer, buffer, count, type, root, handle, stream);
}

HOSTWARP_FUNCTION_RETURNING(ncclResult_t, ncclSend, const void* from, size_t count,
                            ncclDataType_t type, int peer, ncclComm_t handle, cudaStream_t stream) {
  return rootedCopy<OperationKind::Send>(from, nullptr, count, type, peer, handle, stream);
}

HOSTWARP_FUNCTION_RETURNING(ncclResult_t, ncclRecv, void* to, size_t count, ncclDataType_t type,
                            int peer, ncclComm_t handle, cudaStream_t stream) {
  return rootedCopy<OperationKind::Receive>(nullptr, to, count, type, peer, handle, stream);
}

HOSTWARP_FUNCTION(ncclRedOpCreatePreMulSum, ncclRedOp_t* op, void* scalar, ncclDataType_t type,
                  ncclScalarResidence_t residence, ncclComm_t handle) {
  static constinit std::atomic<unsigned> made = 0;
  const auto communicator = communicatorOf(handle);
  communicator->requireReady();
  requireType(type);
  ncclRedOp_t& result = argument(op, "the reduction");
  Factor factor{type};
  if (residence == ncclScalarHostImmediate) {
    requireOnHost(scalar);
    std::memcpy(&factor.bits, scalar, bytesOf(type));
  } else {
    factor.onDevice = &argument(static_cast<char*>(scalar), "the factor");
  }
  result = static_cast<ncclRedOp_t>(ncclNumOps + made++ % (ncclMaxRedOp - ncclNumOps));
  communicator->factors[result] = factor;
}

HOSTWARP_FUNCTION(ncclRedOpDestroy, ncclRedOp_t op, ncclComm_t handle) {
  const auto communicator = communicatorOf(handle);
  factorOf(*communicator, op);
  communicator->factors.erase(op);
}

}  // namespace hostwarp::libraries::nccl
