#include "libraries/nccl/inbox.h"

#include <algorithm>

#include "libraries/nccl/bytes.h"

namespace hostwarp::libraries::nccl {
namespace {

constexpr OperationKind kAnyCollective = OperationKind::AllReduce;

OperationKind counterpartOf(OperationKind kind) {
  return kind == OperationKind::Send      ? OperationKind::Receive
         : kind == OperationKind::Receive ? OperationKind::Send
                                          : kAnyCollective;
}

}  // namespace

bool Inbox::collect() {
  std::vector<Message> messages = mesh_.takeMessages();
  for (Message& message : messages) {
    switch (message.topic) {
      case Topic::Offers:
        for (const Offer& offer : arrayFromBytes<Offer>(message.body.bytes))
          offers_[{message.sender, counterpartOf(offer.signature.kind)}].push_back(
              {offer, message.past});
        break;
      case Topic::Data:
        answers_[{message.sender, message.number}] = std::move(message.body);
        break;
      case Topic::Probe:
        probes_.push_back(std::move(message));
        break;
      case Topic::Absent:
        absences_.try_emplace(message.sender, Failure{static_cast<ncclResult_t>(message.number),
                                                      std::string(message.body.bytes)});
        break;
      default:
        notices_.emplace(message.topic, message.sender, message.number);
    }
  }
  return !messages.empty();
}

std::optional<Inbox::Offered> Inbox::takeOffer(int rank, const Signature& ours) {
  std::deque<Offered>& queue = offers_[{rank, ours.isCollective() ? kAnyCollective : ours.kind}];
  if (queue.empty()) return {};
  Offered offer = std::move(queue.front());
  queue.pop_front();
  return offer;
}

bool Inbox::isUntaken(int rank, uint64_t operation) const {
  return std::ranges::any_of(offers_, [&](const auto& entry) {
    return entry.first.first == rank &&
           std::ranges::count(entry.second, operation, &Offer::operation) > 0;
  });
}

std::optional<Packet> Inbox::takeAnswer(int rank, uint64_t request) {
  auto node = answers_.extract({rank, request});
  if (!node) return {};
  return std::move(node.mapped());
}

void Inbox::requirePresent(int rank, const Signature& needing) const {
  const auto absence = absences_.find(rank);
  if (absence == absences_.end()) return;
  const auto& [status, text] = absence->second;
  // Invalid usage is no one rank's fault, and its text names the calls already.
  if (status == ncclInvalidUsage) fail(status, text);
  fail(ncclRemoteError,
       fmt::format("rank {} cannot finish {}, since {}", mesh_.rank(), describe(needing), text));
}

}  // namespace hostwarp::libraries::nccl
