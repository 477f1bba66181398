// A second process, for the cases that share memory and events. The two take turns at printing.
#pragma once

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api_check.h"

class Peer {
 public:
  // Call it before CUDA starts. The new process runs `body`, in which the peer is this one.
  explicit Peer(void (*body)(Peer&)) {
    int ends[2];
    MUST(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends));
    process_ = fork();
    socket_ = ends[process_ == 0];
    close(ends[process_ != 0]);
    if (process_ != 0) return;
    body(*this);
    std::exit(0);
  }

  template <class T>
  void send(const T& value) {
    MUST(write(socket_, &value, sizeof value) != sizeof value);
  }
  template <class T>
  T receive() {
    T value;
    MUST(read(socket_, &value, sizeof value) != sizeof value);
    return value;
  }

  void send_descriptor(int descriptor) {
    Message message;
    *CMSG_FIRSTHDR(&message.header) = {CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
    std::memcpy(message.descriptor(), &descriptor, sizeof descriptor);
    MUST(sendmsg(socket_, &message.header, 0) != 1);
  }
  int receive_descriptor() {
    Message message;
    int descriptor;
    MUST(recvmsg(socket_, &message.header, 0) != 1);
    std::memcpy(&descriptor, message.descriptor(), sizeof descriptor);
    return descriptor;
  }

  void wake() { send('.'); }
  void await() { receive<char>(); }
  // Lets the peer run until it does the same.
  void take_turn() { wake(), await(); }

  int exit_status() {
    int status = -1;
    waitpid(process_, &status, 0);
    return status;
  }

 private:
  struct Message {
    char byte = 0;
    iovec part{&byte, 1};
    alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
    msghdr header{nullptr, 0, &part, 1, control, sizeof control, 0};

    void* descriptor() { return CMSG_DATA(CMSG_FIRSTHDR(&header)); }
  };

  pid_t process_;
  int socket_;
};
