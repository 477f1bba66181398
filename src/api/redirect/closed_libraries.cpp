#include "api/redirect/closed_libraries.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <string_view>
#include <utility>

#include "api/redirect/patch.h"
#include "os/message.h"

namespace hostwarp::redirect {
namespace {

struct ClosedLibrary {
  const char* title;
  std::string_view prefix;  // Of its functions, and after "lib" of its files.
  int status;
};

constexpr ClosedLibrary kLibraries[] = {
    {"cuBLAS", "cublas", 15},              // CUBLAS_STATUS_NOT_SUPPORTED
    {"cuFFT", "cufft", 16},                // CUFFT_NOT_SUPPORTED
    {"cuRAND's host API", "curand", 204},  // CURAND_STATUS_ARCH_MISMATCH
    {"cuSPARSE", "cusparse", 10},          // CUSPARSE_STATUS_NOT_SUPPORTED
    {"cuSOLVER", "cusolver", 9},           // CUSOLVER_STATUS_NOT_SUPPORTED
    {"cuDNN", "cudnn", 3000},              // CUDNN_STATUS_NOT_SUPPORTED
    {"NCCL", "nccl", 5},                   // ncclInvalidUsage
};

// Versions, the texts of errors, and the tables that cuRAND's device API needs.
constexpr std::string_view kDescriptive[] = {
    "Version",      "GetProperty",  "ErrorString",         "ErrorName",           "GetStatusName",
    "StatusString", "GetLastError", "GetDirectionVectors", "GetScrambleConstants"};

template <size_t Index>
int refuse() {
  static std::atomic_flag hasSpoken;
  if (!hasSpoken.test_and_set())
    os::say({kLibraries[Index].title,
             " is not supported: it is closed code that needs NVIDIA's driver. Run this part on a "
             "GPU, or replace the call with a kernel of your own"});
  return kLibraries[Index].status;
}

constexpr auto kRefusals = []<size_t... Index>(std::index_sequence<Index...>) {
  return std::array{&refuse<Index>...};
}(std::make_index_sequence<std::size(kLibraries)>());

bool isDescriptive(std::string_view function) {
  return std::ranges::any_of(kDescriptive, [&](std::string_view word) {
    return function.find(word) != std::string_view::npos;
  });
}

}  // namespace

void refuseClosedLibrary(const link_map& object, const os::ElfFile& file) {
  std::string_view name = file.soname();
  if (!name.starts_with("lib")) return;
  name.remove_prefix(3);
  for (size_t index = 0; index < std::size(kLibraries); ++index) {
    const std::string_view prefix = kLibraries[index].prefix;
    if (!name.starts_with(prefix)) continue;
    replaceFunctions(object, file.symbols(SHT_DYNSYM), [&](std::string_view function) {
      const bool isRefused = function.starts_with(prefix) && !isDescriptive(function);
      return isRefused ? reinterpret_cast<const void*>(kRefusals[index]) : nullptr;
    });
  }
}

}  // namespace hostwarp::redirect
