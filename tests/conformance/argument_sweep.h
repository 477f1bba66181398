// Calls a library function many times, with one argument spoiled each time, and prints the answers.
#pragma once

#include <functional>
#include <utility>

#include "api_check.h"

// One argument of a call that succeeds.
struct Argument {
  long long integer = 0;
  double real = 0;
  const void* pointer = nullptr;
  bool is_varied = true, tries_null = false;

  template <class T>
  Argument(T value) {
    if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>)
      pointer = value;
    else if constexpr (std::is_floating_point_v<T>)
      real = value;
    else
      integer = static_cast<long long>(value);
  }

  template <class T>
  T as() const {
    if constexpr (std::is_pointer_v<T>)
      return static_cast<T>(const_cast<void*>(pointer));
    else if constexpr (std::is_floating_point_v<T>)
      return static_cast<T>(real);
    else
      return static_cast<T>(integer);
  }
};

// An argument that the library does not check, so that a bad value has no fixed outcome.
inline Argument kept(Argument argument) {
  argument.is_varied = false;
  return argument;
}

inline Argument nullable(Argument argument) {
  argument.tries_null = true;
  return argument;
}

class ArgumentSweep {
 public:
  using Arguments = std::vector<Argument>;

  std::function<void()> prepare = [] {};  // Restores the inputs before each call.
  std::function<std::string()> observe = [] { return ""; };  // What to print beside the status.
  bool passes_null = false;  // Whether to try null for every pointer, or only the nullable() ones.

  template <class Status, class... Parameters>
  void operator()(const char* name, Status (*function)(Parameters...), const Arguments& good) {
    if (good.size() != sizeof...(Parameters)) MUST(cudaErrorInvalidValue);
    sweep(name, {kind_of<Parameters>()...}, good, [function](const Arguments& arguments) {
      return call(function, arguments, std::index_sequence_for<Parameters...>());
    });
  }

 private:
  enum class Kind { number, real, pointer, letter, data_type, choice };
  using Call = std::function<int(const Arguments&)>;
  using Changes = std::vector<std::pair<std::string, Argument>>;

  template <class T>
  static Kind kind_of() {
    if (std::is_pointer_v<T>) return Kind::pointer;
    if (std::is_floating_point_v<T>) return Kind::real;
    if (std::is_same_v<T, signed char>) return Kind::letter;
    if (std::is_same_v<T, cudaDataType>) return Kind::data_type;
    return std::is_enum_v<T> ? Kind::choice : Kind::number;
  }

  template <class Status, class... Parameters, size_t... kIndex>
  static int call(Status (*function)(Parameters...), const Arguments& arguments,
                  std::index_sequence<kIndex...>) {
    return function(arguments[kIndex].template as<Parameters>()...);
  }

  Changes changes(Kind kind, const Argument& good) const {
    if (!good.is_varied) return {};
    switch (kind) {
      case Kind::number:
        return {{"-1", -1}, {"0", 0}, {"less", good.integer - 1}, {"more", good.integer + 3}};
      case Kind::real:
        return {{"huge", 1e30}};
      case Kind::letter:
        return {{"X", 'X'}, {"O", 'O'}, {"n", 'n'}};
      case Kind::data_type:
        return {{"16F", CUDA_R_16F}, {"32F", CUDA_R_32F}};
      case Kind::choice:
        return {{"2", 2}, {"99", 99}};
      case Kind::pointer:
        break;
    }
    return passes_null || good.tries_null ? Changes{{"null", nullptr}} : Changes{};
  }

  std::string outcome(const Call& function, const Arguments& arguments) {
    prepare();
    const int status = function(arguments);
    MUST(cudaDeviceSynchronize());
    return std::to_string(status) + observe();
  }

  // The good call comes last, so that later calls can use what it returns.
  void sweep(const std::string& name, const std::vector<Kind>& kinds, const Arguments& good,
             const Call& function) {
    for (size_t position = 0; position < good.size(); ++position) {
      std::vector<std::string> answers;
      for (const auto& [label, value] : changes(kinds[position], good[position])) {
        Arguments arguments = good;
        arguments[position] = value;
        answers.push_back(label + "=" + outcome(function, arguments));
      }
      if (!answers.empty()) show(name + " #" + std::to_string(position), answers);
    }
    show(name, outcome(function, good));
  }
};
