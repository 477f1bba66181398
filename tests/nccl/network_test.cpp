// Which ports are open and to whom, and ranks with networks of their own.
#include <arpa/inet.h>
#include <fcntl.h>
#include <sched.h>

#include <fstream>
#include <utility>

#include "world.h"

namespace {

constexpr int kDescriptors = 256;

void closeInherited() {
  for (int descriptor = 3; descriptor < kDescriptors; ++descriptor) close(descriptor);
}

// Those of this process.
std::vector<sockaddr_in> listeningAddresses() {
  std::vector<sockaddr_in> addresses;
  for (int descriptor = 3; descriptor < kDescriptors; ++descriptor) {
    int listens = 0;
    sockaddr_in address{};
    socklen_t flagSize = sizeof listens, size = sizeof address;
    getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &listens, &flagSize);
    if (listens) getsockname(descriptor, reinterpret_cast<sockaddr*>(&address), &size);
    if (listens && address.sin_family != AF_UNIX) addresses.push_back(address);
  }
  return addresses;
}

// Asks for a WebSocket with a wrong secret. Returns what came before the connection was closed.
std::string visit(const sockaddr_in& address) {
  const std::string bytes =
      "GET / HTTP/1.1\r\nHost: rank\r\nUpgrade: websocket\r\nConnection: upgrade\r\n"
      "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n"
      "Hostwarp-Secret: " +
      std::string(32, '0') + "\r\n\r\n";
  const int stranger = socket(AF_INET, SOCK_STREAM, 0);
  EXPECT_EQ(connect(stranger, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  send(stranger, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  std::string answer;
  for (char byte = 0; read(stranger, &byte, 1) == 1;) answer += byte;
  close(stranger);
  return answer;
}

// Both ranks are forked from the process that calls it, which has made the id.
void runPair(const ncclUniqueId& id, const std::function<void(Rank&)>& prepare,
             const std::function<void(Rank&)>& body) {
  setenv("HOSTWARP_DEVICES", "2", 1);
  std::vector<pid_t> children;
  for (const int number : {0, 1}) {
    children.push_back(startChild([&] {
      Rank self{number, 2, id};
      prepare(self);
      self.useDevice();
      body(self);
    }));
  }
  for (const pid_t child : children) EXPECT_EQ(awaitChild(child), 0);
}

TEST(Ports, AreOnLoopbackAndRefuseAPeerWithoutTheSecret) {
  const auto test = [] {
    closeInherited();
    ncclUniqueId id;
    OK(ncclGetUniqueId(&id));
    ASSERT_EQ(listeningAddresses().size(), 1U);
    const sockaddr_in rendezvous = listeningAddresses()[0];
    EXPECT_EQ(ntohl(rendezvous.sin_addr.s_addr), INADDR_LOOPBACK);
    EXPECT_EQ(visit(rendezvous), "");

    const auto forget = [](Rank&) { closeInherited(); };
    runPair(id, forget, [](Rank& self) {
      // The secret is the last 32 bytes that are used. Each rank spoils one of its halves.
      ncclUniqueId wrong = self.id;
      const size_t last = std::string(wrong.internal, sizeof wrong).find_last_not_of('\0');
      wrong.internal[last - 16 * self.rank] ^= 1;
      EXPECT_EQ(ncclCommInitRank(&self.comm, 2, wrong, self.rank), ncclRemoteError);
      EXPECT_PRED2(contains, ncclGetLastError(nullptr), "has refused its secret");

      self.join();
      ASSERT_EQ(listeningAddresses().size(), 1U);
      const sockaddr_in own = listeningAddresses()[0];
      EXPECT_EQ(ntohl(own.sin_addr.s_addr), INADDR_LOOPBACK);
      EXPECT_EQ(visit(own), "");
      self.expectToWork();
      OK(ncclCommDestroy(self.comm));
      EXPECT_TRUE(listeningAddresses().empty());
    });
  };
  EXPECT_EQ(awaitChild(startChild(test)), 0);
}

void ip(const std::string& arguments) {
  // NOLINTNEXTLINE(bugprone-command-processor)
  ASSERT_EQ(std::system(("PATH=$PATH:/usr/sbin:/sbin; ip " + arguments).c_str()), 0) << arguments;
}

// Rank 0 shares a new network with the maker of the id. Rank 1 has another, at the end of a cable.
void onTwoNetworks(const char* interfaces, const std::function<void(Rank&)>& body) {
  const auto test = [&] {
    const uid_t user = geteuid();
    ASSERT_EQ(unshare(CLONE_NEWUSER | CLONE_NEWNET), 0);
    std::ofstream("/proc/self/uid_map") << "0 " + std::to_string(user) + " 1";
    ip("link set lo up");
    ip("link add cable0 type veth peer name cable1");
    ip("address add 10.0.0.1/24 dev cable0");
    ip("link set cable0 up");
    setenv("NCCL_SOCKET_IFNAME", interfaces, 1);
    ncclUniqueId id;
    OK(ncclGetUniqueId(&id));

    const auto plugIn = [](Rank& self) {
      if (self.rank == 0) return;
      const int first = open("/proc/self/ns/net", O_RDONLY);
      ASSERT_EQ(unshare(CLONE_NEWNET), 0);
      const auto handOver = [&] {
        ASSERT_EQ(setns(first, CLONE_NEWNET), 0);
        ip("link set cable1 netns " + std::to_string(getppid()));
      };
      ASSERT_EQ(awaitChild(startChild(handOver)), 0);
      ip("link set lo up");
      ip("address add 10.0.0.2/24 dev cable1");
      ip("link set cable1 up");
    };
    runPair(id, plugIn, body);
  };
  EXPECT_EQ(awaitChild(startChild(test)), 0);
}

TEST(Machines, CommunicateOnTheNamedInterfaceUntilTheCableIsPulled) {
  onTwoNetworks("absent,cable", [](Rank& self) {
    OK(cudaSetDevice(0));  // Each machine has a device 0 of its own.
    OK(cudaStreamCreate(&self.stream));
    self.join();
    constexpr size_t kCount = 300'000;
    float* data = uploaded(std::vector<float>(kCount, self.rank + 1));
    OK(ncclAllReduce(data, data, kCount, ncclFloat, ncclSum, self.comm, self.stream));
    EXPECT_TRUE(downloaded(data, kCount) == std::vector<float>(kCount, 3));

    if (self.rank == 1) ip("link set cable1 down");
    OK(ncclRecv(data, 1, ncclFloat, 1 - self.rank, self.comm, self.stream));
    self.expectFailure(ncclRemoteError, "has stopped answering");
  });
}

TEST(Machines, CannotReachEachOtherByDefault) {
  onTwoNetworks("", [](Rank& self) {
    if (self.rank == 0) return;
    EXPECT_EQ(ncclCommInitRank(&self.comm, 2, self.id, 1), ncclSystemError);
    EXPECT_PRED2(contains, ncclGetLastError(nullptr), "NCCL_SOCKET_IFNAME must name an interface");
  });
}

}  // namespace
