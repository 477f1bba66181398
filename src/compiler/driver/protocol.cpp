#include "compiler/driver/protocol.h"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <concepts>
#include <type_traits>

#include "os/descriptor.h"

namespace hostwarp::compiler {
namespace {

template <class Message, class Visit>
bool allFields(Message& message, Visit visit) {
  const auto all = [&](auto&... fields) { return (visit(fields) && ...); };
  if constexpr (std::same_as<const Message, const Request>) {
    auto& [task, image, device, kernel, variant, recipe, cpu, programsCpu] = message;
    return all(task, image, device, kernel, variant, recipe, cpu, programsCpu.model,
               programsCpu.genericName);
  } else {
    auto& [error, sharedObject, width, reason, engine, text, prospects, time] = message;
    return all(error, sharedObject, width, reason, engine, text, prospects, time);
  }
}

struct Encoder {
  bool operator()(const std::string& text) {
    (*this)(text.size());
    bytes += text;
    return true;
  }

  template <class Value>
    requires std::is_trivially_copyable_v<Value>
  bool operator()(const Value& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    return true;
  }

  std::string& bytes;
};

struct Decoder {
  bool operator()(std::string& text) const {
    size_t size = 0;
    if (!(*this)(size)) return false;
    text.resize(size);
    return fill(text.data(), size);
  }

  template <class Value>
    requires std::is_trivially_copyable_v<Value>
  bool operator()(Value& value) const {
    return fill(reinterpret_cast<char*>(&value), sizeof value);
  }

  bool fill(char* buffer, size_t size) const {
    for (size_t done = 0; done < size;) {
      const ssize_t count = TEMP_FAILURE_RETRY(recv(socket, buffer + done, size - done, 0));
      if (count <= 0) return false;
      done += count;
    }
    return true;
  }

  int socket;
};

}  // namespace

template <class Message>
bool sendMessage(int socket, const Message& message) {
  std::string bytes;
  allFields(message, Encoder{bytes});
  return os::sendAll(socket, bytes);
}

template <class Message>
std::optional<Message> receiveMessage(int socket) {
  Message message;
  if (!allFields(message, Decoder{socket})) return std::nullopt;
  return message;
}

template bool sendMessage(int, const Request&);
template bool sendMessage(int, const Reply&);
template std::optional<Request> receiveMessage(int);
template std::optional<Reply> receiveMessage(int);

}  // namespace hostwarp::compiler
