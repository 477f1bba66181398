// The functions that make, ask and end communicators.
#include <algorithm>
#include <numeric>

#include "libraries/entry.h"
#include "libraries/host.h"
#include "libraries/nccl/bytes.h"
#include "libraries/nccl/group.h"
#include "libraries/nccl/rendezvous.h"

namespace hostwarp::libraries::nccl {
namespace {

// Checks the options that every release has, though only this one matters here.
bool isBlocking(const ncclConfig_t* config, bool otherwise) {
  constexpr ncclConfig_t kUnset = NCCL_CONFIG_INITIALIZER;
  if (config) {
    if (config->magic != kUnset.magic)
      refuse(ncclInvalidArgument, "the configuration must start as NCCL_CONFIG_INITIALIZER");
    const auto check = [](const char* name, int value, int least, int most) {
      if (value != NCCL_CONFIG_UNDEF_INT && (value < least || value > most))
        refuse(ncclInvalidArgument, "the configuration's {} cannot be {}", name, value);
    };
    check("blocking", config->blocking, 0, 1);
    check("cgaClusterSize", config->cgaClusterSize, 0, INT_MAX);
    check("minCTAs", config->minCTAs, 1, INT_MAX);
    check("maxCTAs", config->maxCTAs, std::max(config->minCTAs, 1), INT_MAX);
    if (config->version >= NCCL_VERSION(2, 18, 0)) check("splitShare", config->splitShare, 0, 1);
    if (config->blocking != kUnset.blocking) otherwise = config->blocking == 1;
  }
  return isSetTo("NCCL_COMM_BLOCKING", "1") || (otherwise && !isSetTo("NCCL_COMM_BLOCKING", "0"));
}

std::shared_ptr<Communicator> create(ncclComm_t* result, int device, bool blocks, bool listens) {
  ncclComm_t& handle = argument(result, "the new communicator");
  handle = Communicators::create(device, blocks, listens);
  return Communicators::get(handle);
}

ncclResult_t initRank(ncclComm_t* result, int ranks, const ncclUniqueId& id, int rank,
                      const ncclConfig_t* config) {
  return Group::around([&](Group& group) {
    if (rank < 0 || rank >= ranks)
      refuse(ncclInvalidArgument, "there is no rank {} among {} ranks", rank, ranks);
    const auto made = create(result, useDevice(), isBlocking(config, true), ranks > 1);
    const auto join = [=] {
      Mesh& mesh = made->mesh();
      mesh.connect(rank, meet(id, rank, ranks, mesh.card(), made->isStopped()));
    };
    group.add({result, made, nullptr, join});
  });
}

// What each rank of a parent tells the others.
struct SplitChoice {
  int color, key;
  Card card;
};

void addChild(Group& group, const std::shared_ptr<Communicator>& parent, std::span<const int> ranks,
              int color, int key, ncclComm_t* result, const ncclConfig_t* config) {
  argument(result, "the new communicator") = nullptr;
  const bool blocks = isBlocking(config, parent->isBlocking);
  const auto child = color == NCCL_SPLIT_NOCOLOR
                         ? nullptr
                         : create(result, parent->device, blocks, parent->mesh().spansProcesses());
  const SplitChoice own{color, key, child ? child->mesh().card() : Card{}};
  const auto join = [=, exchange = parent->mesh().startExchange(ranks, asBytes(own))] {
    const auto isStopped = [&] { return parent->isStopped() || (child && child->isStopped()); };
    std::multimap<int, Card> byKey;  // Equal keys keep the parent's order.
    for (const std::string& part : parent->mesh().await(exchange, isStopped))
      if (const auto choice = fromBytes<SplitChoice>(part); choice.color == color)
        byKey.emplace(choice.key, choice.card);
    if (!child) return;
    std::vector<Card> cards;
    for (const auto& member : byKey) cards.push_back(member.second);
    const auto rank = std::ranges::find(cards, own.card.key, &Card::key) - cards.begin();
    child->mesh().connect(static_cast<int>(rank), cards);
  };
  group.add({result, child, parent, join});
}

std::vector<int> upTo(int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

Mesh& meshOf(ncclComm_t handle) {
  const auto communicator = communicatorOf(handle);
  communicator->requireSetUp();
  return communicator->mesh();
}

}  // namespace

HOSTWARP_FUNCTION(ncclGetUniqueId, ncclUniqueId* id) {
  ncclUniqueId& result = argument(id, "the id");
  result = openRendezvous();
}

HOSTWARP_FUNCTION_RETURNING(ncclResult_t, ncclCommInitRank, ncclComm_t* result, int ranks,
                            ncclUniqueId id, int rank) {
  return initRank(result, ranks, id, rank, nullptr);
}

HOSTWARP_FUNCTION_RETURNING(ncclResult_t, ncclCommInitRankConfig, ncclComm_t* result, int ranks,
                            ncclUniqueId id, int rank, ncclConfig_t* config) {
  return initRank(result, ranks, id, rank, config);
}

HOSTWARP_FUNCTION_RETURNING(ncclResult_t, ncclCommInitRankScalable, ncclComm_t* result, int ranks,
                            int rank, int idCount, ncclUniqueId* ids, ncclConfig_t* config) {
  if (idCount < 1 || idCount > ranks)
    refuse(ncclInvalidArgument, "{} ranks cannot have {} ids", ranks, idCount);
  const ncclUniqueId& first = argument(ids, "the ids");
  if (rank > 0 && rank < idCount) dismissRendezvous(ids[rank]);
  return initRank(result, ranks, first, rank, config);
}

// It needs no rendezvous, and opens no socket.
HOSTWARP_FUNCTION_RETURNING(ncclResult_t, ncclCommInitAll, ncclComm_t* results, int count,
                            const int* listed) {
  return Group::around([&](Group& group) {
    argument(results, "the new communicators");
    if (count < 1) refuse(ncclInvalidArgument, "there cannot be {} devices", count);
    int present = 0;
    requireCuda(HOSTWARP_RUNTIME(cudaGetDeviceCount)(&present));
    const auto cards = std::make_shared<std::vector<Card>>();
    for (int rank = 0; rank < count; ++rank) {
      const int device = listed ? listed[rank] : rank;
      if (device < 0 || device >= present) {
        refuse(listed ? ncclInvalidArgument : ncclUnhandledCudaError,
               "there is no device {}. `hostwarp run --devices N` gives a program more", device);
      }
      const auto made = create(&results[rank], device, isBlocking(nullptr, true), false);
      cards->push_back(made->mesh().card());
      group.add({&results[rank], made, nullptr, [=] { made->mesh().connect(rank, *cards); }});
    }
  });
}

HOSTWARP_FUNCTION_RETURNING(ncclResult_t, ncclCommSplit, ncclComm_t handle, int color, int key,
                            ncclComm_t* result, ncclConfig_t* config) {
  return Group::around([&](Group& group) {
    addChild(group, communicatorOf(handle), upTo(meshOf(handle).ranks()), color, key, result,
             config);
  });
}

HOSTWARP_FUNCTION_RETURNING(ncclResult_t, ncclCommShrink, ncclComm_t handle, int* excluded,
                            int excludedCount, ncclComm_t* result, ncclConfig_t* config,
                            int flags) {
  return Group::around([&](Group& group) {
    const Mesh& mesh = meshOf(handle);
    argument(excluded, "the excluded ranks");
    if (excludedCount < 1) refuse(ncclInvalidArgument, "no rank is excluded");
    std::vector<int> ranks = upTo(mesh.ranks());
    for (const int rank : std::span(excluded, excludedCount)) {
      if (rank == mesh.rank()) refuse(ncclInvalidArgument, "rank {} excludes itself", rank);
      std::erase(ranks, rank);
    }
    const auto parent = communicatorOf(handle);
    if (flags & NCCL_SHRINK_ABORT) parent->revoke();
    addChild(group, parent, ranks, 0, 0, result, config);
  });
}

HOSTWARP_FUNCTION_RETURNING(ncclResult_t, ncclCommFinalize, ncclComm_t handle) {
  if (!handle) return ncclSuccess;
  return Group::around([&](Group& group) {
    const auto communicator = communicatorOf(handle);
    group.involve(*communicator);
    group.addEnding([=] { communicator->finalize(); });
  });
}

HOSTWARP_FUNCTION(ncclCommRevoke, ncclComm_t handle, int flags) {
  if (!handle) return;
  if (flags != NCCL_REVOKE_DEFAULT) refuse(ncclInvalidArgument, "the flags must be 0");
  const auto communicator = communicatorOf(handle);
  communicator->requireSetUp();
  communicator->requireNotFinalized();
  communicator->revoke();
}

HOSTWARP_FUNCTION_RETURNING(ncclResult_t, ncclCommDestroy, ncclComm_t handle) {
  if (!handle) return ncclSuccess;
  return Group::around([&](Group& group) {
    const auto communicator = communicatorOf(handle);
    communicator->requireNoSetUp();
    group.addEnding([=] {
      Communicators::destroy(handle);
      communicator->destroy();
    });
  });
}

HOSTWARP_FUNCTION(ncclCommAbort, ncclComm_t handle) {
  if (!handle) return;
  const auto communicator = communicatorOf(handle);
  Communicators::destroy(handle);
  communicator->abort();
}

HOSTWARP_FUNCTION(ncclCommGetAsyncError, ncclComm_t handle, ncclResult_t* error) {
  ncclResult_t& result = argument(error, "the error");
  result = communicatorOf(handle)->poll();
}

HOSTWARP_FUNCTION(ncclCommCount, ncclComm_t handle, int* count) {
  argument(count, "the count") = meshOf(handle).ranks();
}

HOSTWARP_FUNCTION(ncclCommUserRank, ncclComm_t handle, int* rank) {
  argument(rank, "the rank") = meshOf(handle).rank();
}

HOSTWARP_FUNCTION(ncclCommCuDevice, ncclComm_t handle, int* device) {
  argument(device, "the device") = communicatorOf(handle)->device;
}

}  // namespace hostwarp::libraries::nccl
