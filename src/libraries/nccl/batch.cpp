#include "libraries/nccl/batch.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "libraries/nccl/bytes.h"
#include "libraries/nccl/deadlock.h"
#include "libraries/nccl/reader.h"

namespace hostwarp::libraries::nccl {
namespace {

// An operation under way. In each stage it awaits a message from each of some ranks.
struct ActiveOperation {
  enum class Stage { AwaitingOffers, AwaitingSlices, AwaitingDone };

  Offer own;
  char* result = nullptr;
  std::vector<int> partners, awaited;
  std::map<int, Inbox::Offered> offers;
  Stage stage = Stage::AwaitingOffers;

  const Signature& signature() const { return own.signature; }
  uint64_t bytes() const { return signature().count * bytesOf(signature().type); }
  bool hasEnded() const { return stage == Stage::AwaitingDone && awaited.empty(); }
  void enter(Stage next) {
    stage = next;
    awaited = partners;
  }
};

class BatchRun {
 public:
  BatchRun(Run& run, Mesh& mesh, Inbox& inbox, const std::atomic<bool>& isStopped)
      : run_(run),
        mesh_(mesh),
        inbox_(inbox),
        rank_(mesh.rank()),
        waiter_(run, inbox, isStopped),
        reader_(run, mesh, inbox, waiter_) {}

  void run(std::span<const RankOperation> operations) {
    DeadlockSearch deadlocks(mesh_, inbox_, begin(operations));
    while (true) {
      // Reading collects messages too, so only a round without progress has seen them all.
      do takeOffers();
      while (advanceAll());
      if (transfers_.empty()) return;
      requirePartners();
      while (!waiter_.awaitMessages()) onStall(deadlocks);
    }
  }

 private:
  using Stage = ActiveOperation::Stage;

  // Returns the number of the first operation.
  uint64_t begin(std::span<const RankOperation> operations) {
    std::vector<Loans::Buffers> buffers;
    for (const RankOperation& operation : operations) buffers.push_back(prepare(operation));
    const uint64_t first = mesh_.loans().lend(std::move(buffers));

    std::map<int, std::string> offers;
    for (uint64_t number = first; ActiveOperation& transfer : transfers_) {
      transfer.own.operation = number++;
      for (const int partner : transfer.partners) offers[partner] += asBytes(transfer.own);
    }
    const std::shared_ptr<const void> past = run_.past();
    for (const auto& [partner, all] : offers) mesh_.send(partner, Topic::Offers, 0, all, past);
    return first;
  }

  Loans::Buffers prepare(const RankOperation& operation) {
    const Signature& signature = operation.signature;
    const auto [sent, received] = extentsOf(signature, rank_, mesh_.ranks());
    const size_t size = bytesOf(signature.type);
    const auto shapeOf = [&](int extent) {
      const auto count = static_cast<int64_t>(signature.count);
      return matrix(count, extent, count).ofSize(size);
    };
    const void* from = signature.reduces() ? run_.read(operation.from, shapeOf(sent))
                                           : run_.glance(operation.from, shapeOf(sent));
    // The root of a broadcast in place writes nothing, so other streams may read meanwhile.
    const bool isUnchanged =
        signature.kind == OperationKind::Broadcast && sent > 0 && operation.from == operation.to;
    void* to = isUnchanged ? const_cast<void*>(from) : run_.write(operation.to, shapeOf(received));
    if (signature.reduces()) {
      run_.requireAligned(from, size);
      run_.requireAligned(to, size);
    }

    ActiveOperation& transfer = transfers_.emplace_back();
    transfer.own = {signature, 0, reinterpret_cast<uint64_t>(from), reinterpret_cast<uint64_t>(to),
                    operation.factor.bits};
    if (const void* factor = operation.factor.onDevice)
      std::memcpy(&transfer.own.factor, run_.read(factor, contiguous(1).ofSize(size)), size);
    transfer.result = static_cast<char*>(to);
    transfer.partners.resize(signature.isCollective() ? mesh_.ranks() : 1);
    std::iota(transfer.partners.begin(), transfer.partners.end(),
              signature.isCollective() ? 0 : signature.root);
    transfer.enter(Stage::AwaitingOffers);
    return {{static_cast<const char*>(from), sent * transfer.bytes()},
            {transfer.result, received * transfer.bytes()}};
  }

  // All in one go, so that they pair in the order of the calls.
  void takeOffers() {
    for (ActiveOperation& transfer : transfers_) {
      if (transfer.stage != Stage::AwaitingOffers) continue;
      std::erase_if(transfer.awaited, [&](int partner) {
        std::optional<Inbox::Offered> offer = inbox_.takeOffer(partner, transfer.signature());
        if (!offer) return false;
        requireAgreement(transfer.signature(), partner, offer->signature);
        transfer.offers.emplace(partner, *std::move(offer));
        return true;
      });
    }
  }

  void requireAgreement(const Signature& ours, int partner, const Signature& theirs) const {
    if (ours.isCollective() ? ours == theirs
                            : ours.count == theirs.count && ours.type == theirs.type)
      return;
    std::pair first(rank_, describe(ours)), second(partner, describe(theirs));
    if (second < first) std::swap(first, second);
    fail(ncclInvalidUsage, fmt::format("ranks disagree: rank {} called {}, but rank {} called {}",
                                       first.first, first.second, second.first, second.second));
  }

  bool advanceAll() {
    bool hasProgressed = false;
    for (ActiveOperation& transfer : transfers_) hasProgressed |= advance(transfer);
    std::erase_if(transfers_, [](const ActiveOperation& transfer) { return transfer.hasEnded(); });
    return hasProgressed;
  }

  bool advance(ActiveOperation& transfer) {
    const auto takeNotice = [&](Topic topic, int partner) {
      return inbox_.takeNotice(topic, partner, transfer.own.operation);
    };
    switch (transfer.stage) {
      case Stage::AwaitingOffers:
        if (!transfer.awaited.empty()) return false;
        read(transfer);
        if (transfer.signature().kind == OperationKind::AllReduce) {
          tellPartners(transfer, Topic::Reduced, Stage::AwaitingSlices);
        } else {
          tellPartners(transfer, Topic::Done, Stage::AwaitingDone);
        }
        return true;
      case Stage::AwaitingSlices: {
        const auto ready = std::ranges::find_if(
            transfer.awaited, [&](int partner) { return takeNotice(Topic::Reduced, partner); });
        if (ready == transfer.awaited.end()) return false;
        copySlice(transfer, *ready);
        transfer.awaited.erase(ready);
        if (transfer.awaited.empty()) tellPartners(transfer, Topic::Done, Stage::AwaitingDone);
        return true;
      }
      case Stage::AwaitingDone:
        // Our result is complete, so a partner that has exited since finishing its own is no
        // failure.
        return std::erase_if(transfer.awaited, [&](int partner) {
                 return takeNotice(Topic::Done, partner) || inbox_.isAbsent(partner);
               }) > 0;
    }
    return false;
  }

  void tellPartners(ActiveOperation& transfer, Topic topic, Stage next) {
    for (const auto& [partner, offer] : transfer.offers)
      mesh_.send(partner, topic, offer.operation);
    transfer.enter(next);
  }

  void read(const ActiveOperation& transfer) {
    const Signature& signature = transfer.signature();
    const uint64_t bytes = transfer.bytes(), ownShare = rank_ * bytes;
    char* const result = transfer.result;
    const auto copy = [&](int partner, uint64_t offset, char* to) {
      reader_.copy(signature, sourceOf(transfer, partner, offset), to, bytes);
    };
    const auto copyFromEach = [&](uint64_t offset) {
      for (const int partner : transfer.partners) copy(partner, offset, result + partner * bytes);
    };
    const auto reduce = [&](uint64_t offset, char* to, uint64_t length) {
      std::vector<RemoteOperand> sources;
      for (const int partner : transfer.partners)
        sources.push_back(sourceOf(transfer, partner, offset));
      reader_.reduce(signature, sources, to, length);
    };
    switch (signature.kind) {
      case OperationKind::AllReduce: {
        const auto [offset, length] = sliceOf(transfer, rank_);
        return reduce(offset, result + offset, length);
      }
      case OperationKind::Reduce:
        return rank_ == signature.root ? reduce(0, result, bytes) : void();
      case OperationKind::ReduceScatter:
        return reduce(ownShare, result, bytes);
      case OperationKind::Broadcast:
      case OperationKind::Receive:
        return copy(signature.root, 0, result);
      case OperationKind::Scatter:
        return copy(signature.root, ownShare, result);
      case OperationKind::AllGather:
        return copyFromEach(0);
      case OperationKind::Gather:
        return rank_ == signature.root ? copyFromEach(0) : void();
      case OperationKind::AllToAll:
        return copyFromEach(ownShare);
      case OperationKind::Send:
        return;
    }
  }

  // Taking a rank's data orders us after its earlier work. Nothing else does, on a GPU.
  RemoteOperand sourceOf(const ActiveOperation& transfer, int partner, uint64_t offset) {
    const Inbox::Offered& offer = transfer.offers.at(partner);
    if (offer.past) run_.follow(offer.past.get());
    return {partner, offer.operation, offer.sent + offset, offer.factor};
  }

  // In an all-reduce, each rank reduces one slice, and the others copy it. Its offset and length.
  std::pair<uint64_t, uint64_t> sliceOf(const ActiveOperation& transfer, int rank) const {
    constexpr uint64_t kCacheLine = 64;
    const uint64_t bytes = transfer.bytes();
    const uint64_t most = (bytes / mesh_.ranks() / kCacheLine + 1) * kCacheLine;
    const uint64_t offset = std::min(bytes, rank * most);
    return {offset, std::min(most, bytes - offset)};
  }

  void copySlice(const ActiveOperation& transfer, int partner) {
    const Offer& offer = transfer.offers.at(partner);
    const auto [offset, length] = sliceOf(transfer, partner);
    reader_.copy(transfer.signature(), {partner, offer.operation, offer.received + offset, 0},
                 transfer.result + offset, length);
  }

  void requirePartners() const {
    for (const ActiveOperation& transfer : transfers_)
      for (const int partner : transfer.awaited)
        inbox_.requirePresent(partner, transfer.signature());
  }

  void onStall(DeadlockSearch& deadlocks) {
    DeadlockSearch::Waits waits;
    for (const ActiveOperation& transfer : transfers_) {
      if (transfer.stage != Stage::AwaitingOffers) continue;
      for (const int partner : transfer.awaited) waits.try_emplace(partner, &transfer.own);
    }
    if (waits.empty()) return run_.explainWait(nullptr);
    const auto [partner, offer] = *waits.begin();
    run_.explainWait(fmt::format("on rank {} waits for rank {} to take part in {}", rank_, partner,
                                 describe(offer->signature))
                         .c_str());
    deadlocks.proceed(waits);
  }

  Run& run_;
  Mesh& mesh_;
  Inbox& inbox_;
  const int rank_;
  Waiter waiter_;
  Reader reader_;
  std::vector<ActiveOperation> transfers_;
};

}  // namespace

void runBatch(Run& run, Mesh& mesh, Inbox& inbox, std::span<const RankOperation> operations,
              const std::atomic<bool>& isStopped) {
  BatchRun(run, mesh, inbox, isStopped).run(operations);
}

}  // namespace hostwarp::libraries::nccl
