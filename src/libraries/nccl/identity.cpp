#include "libraries/nccl/identity.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <poll.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <memory>
#include <sstream>

#include "libraries/nccl/errors.h"
#include "os/descriptor.h"

namespace hostwarp::libraries::nccl {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

// A list of the starts of names, or of whole names if it begins with "=".
bool names(const std::string& list, std::string_view interface) {
  const bool isExact = list.starts_with('=');
  std::istringstream entries(list.substr(isExact));
  for (std::string entry; std::getline(entries, entry, ',');)
    if (!entry.empty() && (isExact ? interface == entry : interface.starts_with(entry)))
      return true;
  return false;
}

uint64_t namespaceOf(const char* link) {
  struct stat file{};
  return stat(link, &file) == 0 ? file.st_ino : 0;
}

}  // namespace

bool isSetTo(const char* name, std::string_view value) { return variable(name) == value; }

Secret Secret::random() {
  Secret secret{};
  requireOfSystem(getentropy(&secret, sizeof secret) == 0, "get random bytes");
  return secret;
}

SocketAddress SocketAddress::toListenOn() {
  SocketAddress address{};
  const std::string wanted = variable("NCCL_SOCKET_IFNAME");
  // A list of interfaces to avoid names none to use.
  if (wanted.empty() || wanted.starts_with('^')) {
    address.version4.sin_family = AF_INET;
    address.version4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return address;
  }
  ifaddrs* first = nullptr;
  requireOfSystem(getifaddrs(&first) == 0, "list the network interfaces");
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(first, freeifaddrs);
  for (const int family : {AF_INET, AF_INET6}) {
    for (const ifaddrs* entry = first; entry; entry = entry->ifa_next) {
      if (!entry->ifa_addr || entry->ifa_addr->sa_family != family ||
          !(entry->ifa_flags & IFF_UP) || !names(wanted, entry->ifa_name))
        continue;
      address.any.sa_family = family;
      std::memcpy(&address, entry->ifa_addr, address.size());
      if (family == AF_INET || !IN6_IS_ADDR_LINKLOCAL(&address.version6.sin6_addr)) return address;
    }
  }
  refuse(ncclSystemError, "NCCL_SOCKET_IFNAME={} names no interface that is up and has an address",
         wanted);
}

std::string SocketAddress::text() const {
  char host[INET6_ADDRSTRLEN] = "";
  if (any.sa_family == AF_INET) {
    inet_ntop(AF_INET, &version4.sin_addr, host, sizeof host);
    return fmt::format("{}:{}", host, ntohs(version4.sin_port));
  }
  inet_ntop(AF_INET6, &version6.sin6_addr, host, sizeof host);
  return fmt::format("[{}]:{}", host, ntohs(version6.sin6_port));
}

std::string SocketAddress::hint() const {
  const bool isLoopback =
      any.sa_family == AF_INET && version4.sin_addr.s_addr == htonl(INADDR_LOOPBACK);
  return isLoopback ? ". Between machines, NCCL_SOCKET_IFNAME must name an interface on each" : "";
}

Process Process::current() {
  std::string boot;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
  char host[256] = "";
  gethostname(host, sizeof host - 1);
  const std::string machine = fmt::format("{} {} {} {}", boot, host, variable("NCCL_HOSTID"),
                                          namespaceOf("/proc/thread-self/ns/net"));
  return {std::hash<std::string>()(machine), namespaceOf("/proc/self/ns/pid"), getpid()};
}

// Unlike kill(), this also knows a process that its parent has not yet waited for.
bool Process::hasEnded() const {
  constexpr long kOpenProcess = 434;  // pidfd_open, which is newer than glibc 2.28.
  const os::Descriptor handle(static_cast<int>(syscall(kOpenProcess, pid, 0)));
  if (!handle) return kill(pid, 0) != 0 && errno == ESRCH;
  pollfd end{handle.get(), POLLIN, 0};
  return poll(&end, 1, 0) == 1;
}

}  // namespace hostwarp::libraries::nccl
