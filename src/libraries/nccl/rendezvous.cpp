#include "libraries/nccl/rendezvous.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "libraries/nccl/bytes.h"
#include "libraries/nccl/errors.h"
#include "libraries/nccl/transport.h"
#include "os/thread.h"

namespace hostwarp::libraries::nccl {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::minutes kTimeToJoin(1);
// It changes with the layout of anything that ranks send.
constexpr std::array<char, 16> kProtocol = {"Hostwarp NCCL 1"};

struct Invitation {
  std::array<char, 16> protocol;
  SocketAddress address;
  Secret secret;
};
static_assert(sizeof(Invitation) <= sizeof(ncclUniqueId));

// The answer is a status, and then the cards or the text of a failure.
struct ArrivedRank {
  int rank, ranks;  // No ranks dismiss the host.
  Card card;
};

class Host {
 public:
  SocketAddress listen(const Secret& secret) { return endpoint_.listen(secret); }

  void serve() {
    while (!ranks_ || arrivals_ < *ranks_) {
      if (const auto received = endpoint_.receive())
        admit({fromBytes<ArrivedRank>(received->packet.bytes), received->link});
      for (const Guest& guest : guests_) {
        if (!guest.hasLeft()) continue;
        fail(ncclRemoteError, fmt::format("rank {} ended or gave up before all ranks had joined",
                                          guest.arrival.rank));
      }
      if (failure_) answer(failure_->status, failure_->text);
      nameTheLate();
    }
    std::string cards;
    for (const auto& [rank, card] : cards_) cards += asBytes(card);
    answer(ncclSuccess, cards);
  }

 private:
  struct Guest {
    ArrivedRank arrival;
    std::shared_ptr<Link> link;

    bool hasLeft() const { return link->state() != Link::State::Usable; }
  };

  void admit(const Guest& guest) {
    const ArrivedRank& arrival = guests_.emplace_back(guest).arrival;
    ++arrivals_;
    if (!ranks_) {
      ranks_ = arrival.ranks;
    } else if (arrival.ranks != *ranks_) {
      fail(ncclInvalidUsage,
           fmt::format("ranks disagree: rank {} expects {} ranks, but rank {} expects {}",
                       cards_.begin()->first, *ranks_, arrival.rank, arrival.ranks));
    }
    if (!cards_.emplace(arrival.rank, arrival.card).second)
      fail(ncclInvalidUsage, fmt::format("two callers both claim to be rank {}", arrival.rank));
  }

  // The missing ranks may only be slow, so the others go on waiting.
  void nameTheLate() {
    if (guests_.empty()) firstArrival_ = Clock::now();
    if (Clock::now() - firstArrival_ < kTimeToJoin || arrivals_ >= ranks_.value_or(0)) return;
    int late = 0;
    while (cards_.contains(late)) ++late;
    runtime().reportOnce(
        fmt::format("NCCL: ranks have waited a minute for rank {} to join their communicator", late)
            .c_str());
  }

  void fail(ncclResult_t status, std::string text) {
    if (!failure_) failure_ = {status, std::move(text)};
  }

  // Ranks in this process come last, since they may end it as soon as they have their answer.
  void answer(ncclResult_t status, std::string_view body) {
    const std::vector<Guest> guests = std::exchange(guests_, {});
    for (const bool isOurs : {false, true}) {
      const auto isDue = [&](const Guest& guest) {
        return isOurs == (guest.arrival.card.process.pid == getpid()) && !guest.hasLeft();
      };
      for (const Guest& guest : guests)
        if (isDue(guest)) guest.link->send(std::string(asBytes(status)).append(body));
      while (std::ranges::any_of(guests, isDue)) {
        const auto latecomer = endpoint_.receive();
        if (!latecomer) continue;
        ++arrivals_;
        const Failure refusal =
            failure_.value_or(Failure{ncclInvalidUsage, "all ranks have joined"});
        latecomer->link->send(std::string(asBytes(refusal.status)) + refusal.text);
      }
    }
  }

  Endpoint endpoint_;
  std::vector<Guest> guests_;
  std::map<int, Card> cards_;
  std::optional<int> ranks_;
  int arrivals_ = 0;
  Clock::time_point firstArrival_ = Clock::now();
  std::optional<Failure> failure_;
};

}  // namespace

ncclUniqueId openRendezvous() {
  if (!isSetTo("NCCL_COMM_ID", "")) {
    refuse(ncclInvalidUsage,
           "NCCL_COMM_ID is not supported, since it carries no secret. Unset it, and pass one "
           "rank's unique id to the others");
  }
  const auto host = std::make_shared<Host>();
  const Secret secret = Secret::random();
  const Invitation invitation{kProtocol, host->listen(secret), secret};
  const auto serve = [host] {
    try {
      host->serve();
    } catch (const std::exception& exception) {
      report(failureOf(exception));
    }
  };
  requireOfSystem(os::startQuietThread(serve), "start a thread");
  ncclUniqueId id{};
  std::memcpy(&id, &invitation, sizeof invitation);
  return id;
}

void dismissRendezvous(const ncclUniqueId& id) { meet(id, 0, 0, {}, false); }

std::vector<Card> meet(const ncclUniqueId& id, int rank, int ranks, const Card& card,
                       const std::atomic<bool>& isStopped) {
  const auto [protocol, address, secret] = fromBytes<Invitation>(asBytes(id));
  if (protocol != kProtocol)
    refuse(ncclInvalidArgument, "the id was not made by ncclGetUniqueId of this Hostwarp release");
  Endpoint endpoint;
  const std::shared_ptr<Link> link = endpoint.dial(address, secret);
  link->send(std::string(asBytes(ArrivedRank{rank, ranks, card})));
  while (link->state() == Link::State::Usable) {
    require(!isStopped, ncclInvalidUsage);
    const auto answer = endpoint.receive();
    if (!answer) continue;
    const auto status = fromBytes<ncclResult_t>(answer->packet.bytes);
    const std::string_view body = answer->packet.bytes.substr(sizeof status);
    if (status != ncclSuccess) raise({status, std::string(body)});
    return arrayFromBytes<Card>(body);
  }
  if (link->state() == Link::State::Unreachable) {
    refuse(ncclSystemError,
           "cannot reach the process that made the unique id, at {}. An id serves one "
           "communicator, and its process must outlive the joining{}",
           address.text(), address.hint());
  }
  refuse(ncclRemoteError, "the process that made the unique id has {}",
         link->state() == Link::State::Refused ? "refused its secret" : "ended");
}

}  // namespace hostwarp::libraries::nccl
