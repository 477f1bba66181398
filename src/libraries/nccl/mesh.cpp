#include "libraries/nccl/mesh.h"

#include <sys/uio.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "core/immortal.h"
#include "libraries/host.h"
#include "libraries/nccl/bytes.h"
#include "os/thread.h"

namespace hostwarp::libraries::nccl {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// A machine that has died closes no connection. We count rounds, not time, so that peers are not
// taken for dead after this process was stopped.
constexpr unsigned kRoundsBetweenPings = 5, kSilentRoundsOfTheDead = 10s / Endpoint::kPatience;
constexpr auto kLongestFlush = 3s;

struct Head {
  Topic topic;
  int sender;
  uint64_t number;
};

std::string bytesOf(const Head& head, std::string_view body) {
  return std::string(asBytes(head)).append(body);
}

// The ranks of this process.
struct Directory {
  std::mutex mutex;
  std::map<Secret, std::weak_ptr<Mesh>> byKey;
};

std::shared_ptr<Mesh> meshOf(const Card& card) {
  auto& directory = core::immortal<Directory>();
  const std::lock_guard lock(directory.mutex);
  const auto found = directory.byKey.find(card.key);
  return found == directory.byKey.end() ? nullptr : found->second.lock();
}

Packet packetOf(std::string_view bytes) {
  if (bytes.empty()) return {};
  const auto copy = std::make_shared<const std::string>(bytes);
  return {*copy, copy};
}

// Null unless the bytes lie in the segment.
char* placeIn(const os::Segment* segment, uint64_t offset, uint64_t bytes) {
  if (!segment || offset > segment->size() || bytes > segment->size() - offset) return nullptr;
  return static_cast<char*>(segment->start()) + offset;
}

// Null if the system has none to spare. The bytes then go in the messages.
std::unique_ptr<os::Segment> newStagingArea(int ranks) try {
  return os::Segment::create(ranks * kChunksUnderWay * kChunkBytes);
} catch (const std::system_error&) {
  return nullptr;
}

void requireDistinctDevices(std::span<const Card> cards) {
  std::map<std::pair<uint64_t, std::array<char, 16>>, size_t> users;
  for (size_t rank = 0; rank < cards.size(); ++rank) {
    const auto [user, isNew] =
        users.try_emplace({cards[rank].process.machine, cards[rank].device}, rank);
    if (isNew) continue;
    refuse(ncclInvalidUsage,
           "duplicate GPU: ranks {} and {} are on the same device. `hostwarp run --devices N` "
           "gives a program more devices",
           user->second, rank);
  }
}

}  // namespace

std::shared_ptr<Mesh> Mesh::create(int device, bool listens) {
  auto mesh = std::make_shared<Mesh>(device, listens);
  auto& directory = core::immortal<Directory>();
  const std::lock_guard lock(directory.mutex);
  std::erase_if(directory.byKey, [](const auto& entry) { return entry.second.expired(); });
  directory.byKey[mesh->card_.key] = mesh;
  return mesh;
}

Mesh::Mesh(int device, bool listens) {
  cudaDeviceProp properties;
  requireCuda(HOSTWARP_RUNTIME(cudaGetDeviceProperties)(&properties, device));
  card_.device = fromBytes<decltype(card_.device)>(asBytes(properties.uuid));
  card_.key = Secret::random();
  card_.process = Process::current();
  loans_ = std::make_shared<Loans>(card_.key);
  card_.seal = reinterpret_cast<uint64_t>(&loans_->seal());
  if (!listens) return;
  endpoint_ = std::make_unique<Endpoint>();
  card_.address = endpoint_->listen(card_.key);
}

void Mesh::connect(int rank, std::span<const Card> cards) {
  requireDistinctDevices(cards);
  rank_ = rank;
  peers_.resize(cards.size());
  for (int other = 0; other < ranks(); ++other) {
    Peer& peer = peers_[other];
    peer.card = cards[other];
    const bool isNear = peer.card.process.isNear(card_.process);
    if (isNear && peer.card.process.pid == card_.process.pid) {
      // If that rank has left already, we have its last message.
      const std::shared_ptr<Mesh> mesh = meshOf(peer.card);
      peer.route = Route::SameProcess;
      peer.mesh = mesh;
      peer.loans = mesh ? mesh->loans_ : std::make_shared<Loans>(Secret{});
      continue;
    }
    spansProcesses_ = true;
    peer.link = endpoint_->dial(peer.card.address, peer.card.key);
    if (!isNear || isSetTo("NCCL_SHM_DISABLE", "1")) continue;
    if (!isSetTo("NCCL_P2P_DISABLE", "1") && copyFrom(other, {UINT64_MAX, 0, 0}, nullptr)) {
      peer.route = Route::ProcessMemory;
    } else if (!staging_) {
      staging_ = newStagingArea(ranks());
    }
  }
  if (spansProcesses_) {
    requireOfSystem(os::startQuietThread([self = shared_from_this()] { self->serve(); }),
                    "start a thread");
  } else {
    endpoint_ = nullptr;
  }
}

void Mesh::leave(const Failure& reason) {
  sendToAll(Topic::Farewell, reason.status, reason.text);
  awaitFlush();
  hasLeft_ = true;
  if (endpoint_) endpoint_->close();
}

void Mesh::send(int rank, Topic topic, uint64_t number, std::string_view body,
                std::shared_ptr<const void> past) {
  const Peer& peer = peers_[rank];
  if (peer.link) return peer.link->send(bytesOf({topic, rank_, number}, body));
  if (const std::shared_ptr<Mesh> mesh = peer.mesh.lock())
    mesh->deliver({topic, rank_, number, packetOf(body), std::move(past)});
}

void Mesh::sendToAll(Topic topic, uint64_t number, std::string_view body) {
  for (int other = 0; other < ranks(); ++other)
    if (other != rank_) send(other, topic, number, body);
}

void Mesh::deliver(Message message) {
  const std::lock_guard lock(mutex_);
  switch (message.topic) {
    case Topic::Share:
      shares_[{message.number, message.sender}] = message.body.bytes;
      break;
    case Topic::Pong:
      pongs_[message.sender] = std::max(pongs_[message.sender], message.number);
      break;
    case Topic::Farewell:
      gone_.try_emplace(message.sender, Failure{static_cast<ncclResult_t>(message.number),
                                                std::string(message.body.bytes)});
      message.topic = Topic::Absent;
      [[fallthrough]];
    default:
      messages_.push_back(std::move(message));
      hasMessages_ = true;
  }
  hasNews_.notify_all();
}

std::vector<Message> Mesh::takeMessages() {
  if (!hasMessages_) return {};
  const std::lock_guard lock(mutex_);
  hasMessages_ = false;
  return std::exchange(messages_, {});
}

// The thread that receives from other processes.

void Mesh::serve() {
  auto nextRound = Clock::now();
  while (!hasLeft_) {
    try {
      if (const auto received = endpoint_->receive()) accept(*received);
      if (Clock::now() < nextRound || hasLeft_) continue;
      nextRound = Clock::now() + Endpoint::kPatience;
      watchPeers();
    } catch (const std::exception& exception) {
      // A message is lost, which some operation would wait for.
      const Failure failure = failureOf(exception);
      for (int other = 0; other < ranks(); ++other)
        deliver({Topic::Farewell, other, failure.status, packetOf(failure.text), nullptr});
    }
  }
}

void Mesh::accept(const Endpoint::Received& received) {
  const Packet& packet = received.packet;
  const auto [topic, sender, number] = fromBytes<Head>(packet.bytes);
  require(sender >= 0 && sender < ranks(), ncclInternalError);
  const Packet body{packet.bytes.substr(sizeof(Head)), packet.owner};
  peers_[sender].silentRounds = 0;
  if (topic == Topic::Ping) return send(sender, Topic::Pong, number);
  if (topic == Topic::Request)
    return answer(sender, number, fromBytes<Request>(body.bytes), *received.link);
  if (topic != Topic::Staged) return deliver({topic, sender, number, body, nullptr});
  const auto request = fromBytes<Request>(body.bytes);
  const char* bytes = placeIn(staging_.get(), request.offset, request.place.bytes);
  require(bytes != nullptr, ncclInternalError);
  deliver({Topic::Data, sender, number, {{bytes, request.place.bytes}, nullptr}, nullptr});
}

// On the link that asked, since WebSockets mask only what the dialling side sends.
void Mesh::answer(int rank, uint64_t number, const Request& request, Link& link) {
  const auto loan = loans_->borrow(request.place);
  const std::string_view bytes(reinterpret_cast<char*>(request.place.address),
                               loan ? request.place.bytes : 0);
  std::unique_ptr<os::Segment>& staging = peers_[rank].staging;
  if (!staging) staging = os::Segment::open(request.staging);
  char* space = loan ? placeIn(staging.get(), request.offset, bytes.size()) : nullptr;
  if (!space) return link.send(bytesOf({Topic::Data, rank_, number}, bytes));
  bytes.copy(space, bytes.size());
  link.send(bytesOf({Topic::Staged, rank_, number}, asBytes(request)));
}

void Mesh::watchPeers() {
  for (int other = 0; other < ranks(); ++other) {
    Peer& peer = peers_[other];
    if (!peer.link) continue;
    if (const std::lock_guard lock(mutex_); gone_.contains(other)) continue;
    if (const std::optional<std::string> loss = lossOf(peer)) {
      deliver({Topic::Farewell, other, ncclRemoteError,
               packetOf(fmt::format("rank {} {}", other, *loss)), nullptr});
    } else if (peer.silentRounds % kRoundsBetweenPings == kRoundsBetweenPings - 1) {
      send(other, Topic::Ping, 0);
    }
  }
}

std::optional<std::string> Mesh::lossOf(Peer& peer) {
  const Card& card = peer.card;
  const bool isNear = card.process.isNear(card_.process);
  // Its children may keep its connections open.
  if (isNear && card.process.hasEnded())
    return fmt::format("(process {}) has ended", card.process.pid);
  const Link::State state = peer.link->state();
  if (state == Link::State::Broken) return "has ended, or the connection to it has broken";
  if (state != Link::State::Usable) {
    return fmt::format("cannot be reached at {}{}", card.address.text(),
                       isNear ? "" : card.address.hint());
  }
  if (!isNear && ++peer.silentRounds > kSilentRoundsOfTheDead)
    return fmt::format("at {} has stopped answering", card.address.text());
  return {};
}

// Waiting for the others.

// Needs the mutex.
bool Mesh::isFlushed(uint64_t flush) const {
  for (int other = 0; other < ranks(); ++other) {
    if (!peers_[other].link || gone_.contains(other)) continue;
    if (const auto pong = pongs_.find(other); pong == pongs_.end() || pong->second < flush)
      return false;
  }
  return true;
}

// Waits until all that was sent before has arrived, or never will.
void Mesh::awaitFlush() {
  const uint64_t flush = ++flushes_;
  for (int other = 0; other < ranks(); ++other)
    if (peers_[other].link) send(other, Topic::Ping, flush);
  std::unique_lock lock(mutex_);
  hasNews_.wait_for(lock, kLongestFlush, [&] { return isFlushed(flush); });
}

Mesh::Exchange Mesh::startExchange(std::span<const int> ranks, std::string_view part) {
  Exchange exchange;
  for (const int other : ranks) {
    send(other, Topic::Share, peers_[other].exchanges, part);
    exchange.emplace_back(peers_[other].exchanges++, other);
  }
  return exchange;
}

std::vector<std::string> Mesh::await(const Exchange& exchange,
                                     const std::function<bool()>& isStopped) {
  std::vector<std::string> parts;
  std::unique_lock lock(mutex_);
  for (const auto& [number, other] : exchange) {
    while (!shares_.contains({number, other})) {
      if (gone_.contains(other)) raise(gone_.at(other));
      if (isStopped() || hasLeft_) fail(ncclInvalidUsage);
      hasNews_.wait_for(lock, Endpoint::kPatience);
    }
    parts.push_back(std::move(shares_.extract({number, other}).mapped()));
  }
  lock.unlock();
  awaitFlush();  // The caller may end the process next.
  return parts;
}

// Reading the others' buffers.

uint64_t Mesh::request(int rank, const RemoteBytes& place) {
  Peer& peer = peers_[rank];
  const uint64_t number = peer.requests++, slot = rank * kChunksUnderWay + number % kChunksUnderWay;
  const bool isStaged = staging_ && peer.card.process.isNear(card_.process);
  const Request request{place, isStaged ? staging_->name() : os::Segment::Name{},
                        slot * kChunkBytes};
  send(rank, Topic::Request, number, asBytes(request));
  return number;
}

bool Mesh::copyFrom(int rank, const RemoteBytes& place, void* to) const {
  const Card& card = peers_[rank].card;
  const auto copy = [&](uint64_t bytes) {
    Loans::Seal seal{};
    const iovec ours[] = {{to, bytes}, {&seal, sizeof seal}};
    const iovec theirs[] = {{reinterpret_cast<void*>(place.address), bytes},
                            {reinterpret_cast<void*>(card.seal), sizeof seal}};
    const ssize_t copied = process_vm_readv(card.process.pid, ours, 2, theirs, 2, 0);
    return copied == static_cast<ssize_t>(bytes + sizeof seal) && seal.key == card.key &&
           seal.covers(place);
  };
  // Bytes that are still lent may be protected for a while, as either side exports their pages.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (!copy(place.bytes)) {
    if (!copy(0) || std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

}  // namespace hostwarp::libraries::nccl
