// libs: -lcublas
// The status of each routine when one argument at a time is changed. A word stands for a parameter,
// and has a hexadecimal digit for each value that is tried.
#include "routines.h"

std::vector<int64_t> trials_for(char letter) {
  if (strchr("ouds", letter)) return {-1, 0, 1, 2, 3, 4};
  if (strchr("mnkwib", letter)) return {-1, 0, 1};
  if (letter == 'l') return {-1, 0, 1, 2, 3, 4, 5};
  if (letter == 'z') return {-64, 0, 1};
  return {};
}

// The letter `emptied` starts as 0, and each option as `option`.
std::string statuses(cublasHandle_t handle, const Routine& routine, char emptied, int option) {
  static const Array memory(Z, Values(1 << 15, 0)), pivots(I32, Values(64, 1));
  static const Batch batches[] = {{memory, 2, 64}, {memory, 2, 256}};
  const HostArray scalar(routine.type, {1, 1});
  double result[2];
  int info;

  std::vector<int64_t> valid;
  for (const char letter : routine.parameters) {
    const void* const pointer = strchr("AC", letter)    ? memory.at(1024 + 512 * valid.size()).address
                                : strchr("PQ", letter)  ? batches[letter == 'Q'].address
                                : strchr("ae", letter)  ? scalar.address
                                : strchr("RIN", letter) ? result
                                : letter == 'V'         ? pivots.address
                                                        : (void*)&info;
    const char* const sizes = "iwbmnk--l";
    const char* const size = strchr(sizes, letter);
    valid.push_back(letter == emptied        ? 0
                    : strchr("ouds", letter) ? option
                    : letter == 'z'          ? 64
                    : size                   ? std::max<int64_t>(1, size - sizes)
                                             : int64_t(pointer));
  }

  std::string text;
  const auto note = [&](cublasHandle_t used, const std::vector<int64_t>& arguments) {
    info = 99;
    text += "0123456789abcdefg"[call(routine.narrow, used, arguments)];
    if (info != 99 && info != 0) text += "(" + std::to_string(info) + ")";
  };
  // NVIDIA's batched gemv does not survive a null handle.
  if (!emptied && !(strstr(routine.name, "gemv") && routine.parameters.back() == 'b')) note(nullptr, valid);
  for (size_t i = 0; i < valid.size(); ++i) {
    const std::vector<int64_t> trials = trials_for(routine.parameters[i]);
    if (!trials.empty()) text += {' ', routine.parameters[i], '='};
    for (const int64_t trial : trials) {
      std::vector<int64_t> arguments = valid;
      arguments[i] = trial;
      note(handle, arguments);
    }
  }
  return text;
}

int main() {
  const cublasHandle_t handle = new_handle();
  std::string previous;
  for (const auto* routines : {&exact_routines, &factorisations}) {
    for (const Routine& routine : *routines) {
      std::string text = statuses(handle, routine, 0, 0);
      if (routine.parameters.find_first_of("os") != std::string::npos)
        text += "\n  with options of 1: " + statuses(handle, routine, 0, 1);
      for (const char size : {'m', 'n', 'k', 'b'}) {
        if (routine.parameters.find(size) != std::string::npos)
          text += std::string("\n  with ") + size + " = 0: " + statuses(handle, routine, size, 0);
      }
      SAY("%s: %s\n", routine.name, text == previous ? "the same" : text.c_str());
      previous = text;
    }
  }
  MUST(cudaDeviceSynchronize());
}
