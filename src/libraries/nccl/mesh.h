// One rank's links to all ranks of its communicator, itself included, wherever they run.
#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <span>

#include "libraries/nccl/errors.h"
#include "libraries/nccl/loans.h"
#include "libraries/nccl/transport.h"
#include "os/segment.h"

namespace hostwarp::libraries::nccl {

// The comment on each topic says what its messages' number and body are.
enum class Topic : uint32_t {
  // For the operation that is running.
  Offers,   // The operations that the sender has begun and that need us, as Offers.
  Reduced,  // Our operation, of whose result the sender has its slice ready.
  Done,     // Our operation, whose buffers the sender needs no more.
  Data,     // Our request, and the bytes. There are none if they were not lent.
  Probe,    // See deadlock.h.
  Absent,   // A status, and why the sender will take part in no more operations.
  // For the mesh.
  Request,  // A number for the answer, and a Request.
  Staged,   // As Data, but the body is the Request, whose bytes are in our staging area.
  Share,    // A number for the exchange, and the sender's part. See startExchange().
  Ping,     // A number for the answer.
  Pong,
  Farewell,  // As Absent, and it will not answer either.
};

struct Message {
  Topic topic;
  int sender;
  uint64_t number;
  Packet body;
  std::shared_ptr<const void> past;  // For the checker, within a process. See Run::past().
};

// Bytes are read in chunks. A copy of one stays in the core's cache until it is reduced.
constexpr uint64_t kChunkBytes = 256 << 10;
// A rank asks another for at most so many chunks before it has finished with the first.
constexpr uint64_t kChunksUnderWay = 16;

class Mesh : public std::enable_shared_from_this<Mesh> {
 public:
  // How the buffers of a rank are read.
  enum class Route { SameProcess, ProcessMemory, Messages };

  // It listens only if some rank may be in another process.
  static std::shared_ptr<Mesh> create(int device, bool listens);
  Mesh(int device, bool listens);

  const Card& card() const { return card_; }
  void connect(int rank, std::span<const Card> cards);
  // Tells the others why, and lets go of them.
  void leave(const Failure& reason);

  int rank() const { return rank_; }
  int ranks() const { return static_cast<int>(peers_.size()); }
  // The same on all ranks, and on no other communicator.
  const Secret& identity() const { return peers_[0].card.key; }
  bool spansProcesses() const { return spansProcesses_; }

  void send(int rank, Topic topic, uint64_t number, std::string_view body = {},
            std::shared_ptr<const void> past = nullptr);
  void sendToAll(Topic topic, uint64_t number, std::string_view body = {});
  // The messages for operations that have arrived since the last call.
  std::vector<Message> takeMessages();

  // Each of `ranks` gives a part, and gets those of all. Two ranks pair their exchanges in the
  // order in which they start them. Awaiting one blocks the calling thread.
  using Exchange = std::vector<std::pair<uint64_t, int>>;
  Exchange startExchange(std::span<const int> ranks, std::string_view part);
  std::vector<std::string> await(const Exchange& exchange, const std::function<bool()>& isStopped);

  Loans& loans() { return *loans_; }
  Route routeTo(int rank) const { return peers_[rank].route; }
  // On Route::SameProcess.
  const Loans& loansOf(int rank) const { return *peers_[rank].loans; }
  // On Route::ProcessMemory. False if the bytes are not lent any more.
  bool copyFrom(int rank, const RemoteBytes& place, void* to) const;
  // On Route::Messages, for one chunk. Returns the number that the Data will have.
  uint64_t request(int rank, const RemoteBytes& place);

 private:
  struct Request {
    RemoteBytes place;
    os::Segment::Name staging;  // Where the answer may go, if the other can open that.
    uint64_t offset;
  };

  struct Peer {
    Card card{};
    Route route = Route::Messages;
    std::weak_ptr<Mesh> mesh;
    std::shared_ptr<const Loans> loans;
    std::shared_ptr<Link> link;
    uint64_t requests = 0, exchanges = 0;
    // These are for the thread that receives.
    std::unique_ptr<os::Segment> staging;
    unsigned silentRounds = 0;
  };

  void deliver(Message message);
  void serve();
  void accept(const Endpoint::Received& received);
  void answer(int rank, uint64_t number, const Request& request, Link& link);
  void watchPeers();
  std::optional<std::string> lossOf(Peer& peer);
  void awaitFlush();
  bool isFlushed(uint64_t flush) const;

  Card card_{};
  std::shared_ptr<Loans> loans_;
  std::unique_ptr<Endpoint> endpoint_;
  // These do not change once it is connected.
  int rank_ = 0;
  std::vector<Peer> peers_;
  bool spansProcesses_ = false;
  // Shared memory for answers, if a rank on this machine may not be read directly.
  std::unique_ptr<os::Segment> staging_;

  std::atomic<bool> hasLeft_ = false, hasMessages_ = false;
  std::atomic<uint64_t> flushes_ = 0;
  mutable std::mutex mutex_;
  std::condition_variable hasNews_;
  std::vector<Message> messages_;
  std::map<std::pair<uint64_t, int>, std::string> shares_;  // By exchange and rank.
  std::map<int, uint64_t> pongs_;
  std::map<int, Failure> gone_;
};

}  // namespace hostwarp::libraries::nccl
