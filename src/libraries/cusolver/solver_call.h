// What every function of the dense API does: it checks its arguments, claims its workspace, and
// leaves a devInfo.
#pragma once

#include <functional>
#include <tuple>

#include "libraries/cusolver/context.h"
#include "libraries/cusolver/matrix.h"
#include "libraries/entry.h"
#include "libraries/host.h"

namespace hostwarp::libraries::cusolver {

// The size of every workspace, in elements, or in bytes for the forms that count those. The work is
// done in memory of our own, so it is there only to show a workspace that is missing or shared.
constexpr int kWorkspace = 16;

class SolverCall {
 public:
  // Returns the devInfo of that matrix of the batch.
  using Body = std::function<int(Run& run, int64_t index)>;

  SolverCall(cusolverDnHandle_t handle, int* info, cusolverDnParams_t params = nullptr);

  // A bad argument leaves minus its position in devInfo, unless the position is kUnreported. The
  // positions are those that NVIDIA's library reports, which are not always the true ones.
  static constexpr int kUnreported = 0;
  SolverCall& check(int position, bool isGood);
  SolverCall& size(int position, int64_t size) { return check(position, size >= 0); }
  SolverCall& leading(int position, int64_t ld, int64_t rows) {
    return check(position, ld >= std::max<int64_t>(rows, 1));
  }
  // For the enumerations with two values, such as uplo, side and jobz.
  SolverCall& binary(int position, unsigned value) { return check(position, value < 2); }
  // The status of the checks that follow.
  SolverCall& failingWith(LibraryStatus status);
  // For the functions with which the GPU faults if devInfo is null.
  SolverCall& needingInfo() { return check(kUnreported, info_ != nullptr); }

  template <class T>
  SolverCall& workspace(T* address) {
    workspace_ = address;
    workspaceBytes_ = kWorkspace * sizeof(std::conditional_t<std::is_void_v<T>, char, T>);
    return *this;
  }

  void submit(Body body, int64_t batchSize = 1) const;
  // For the functions with which NVIDIA's library waits for the device, so no graph can hold them.
  void runAndWait(Body body, int64_t batchSize = 1) const;

 private:
  auto work(Body body, int64_t batchSize) const;

  cudaStream_t stream_;
  int* info_;
  LibraryStatus failure_ = CUSOLVER_STATUS_INVALID_VALUE;
  void* workspace_ = nullptr;
  size_t workspaceBytes_ = 0;
};

// The type arguments of a 64-bit form: those of the elements, and those of their real parts.
struct SolverTypes {
  std::initializer_list<cudaDataType> elements, reals = {};
  LibraryStatus ifBad = CUSOLVER_STATUS_INVALID_VALUE;

  void check() const;

  template <class Body>
  void dispatch(Body body) const {
    check();
    require(dispatchBlasType(*elements.begin(), body));
  }
};

// Answers the size query of a 64-bit form.
void giveSizes(cusolverDnHandle_t handle, size_t* onDevice, size_t* onTheHost,
               size_t bytes = kWorkspace);

// The size query with this signature. It looks only at the arguments at the given positions, of
// which a size must not be negative and a fill mode must be valid.
template <class Signature, size_t... kChecked>
struct SizeQuery;

template <class... Arguments, size_t... kChecked>
struct SizeQuery<cusolverStatus_t (*)(cusolverDnHandle_t, Arguments...), kChecked...> {
  static void answer(cusolverDnHandle_t handle, Arguments... arguments) {
    SolverContexts::get(handle);
    (check(std::get<kChecked - 1>(std::tie(arguments...))), ...);
    int* size = nullptr;
    (keepIfSize(size, arguments), ...);
    onHost(size) = kWorkspace;
  }

 private:
  static void check(int size) { require(size >= 0); }
  static void check(cublasFillMode_t fill) { require(fill <= CUBLAS_FILL_MODE_UPPER); }
  // The size is the last argument of its type.
  static void keepIfSize(int*& size, int* argument) { size = argument; }
  static void keepIfSize(int*& /*size*/, const auto& /*argument*/) {}
};

}  // namespace hostwarp::libraries::cusolver

// Defines cusolverDnS<real>, cusolverDnD<real>, cusolverDnC<complex> and cusolverDnZ<complex> by
// the template that is named `complex`.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HOSTWARP_SOLVER(real, complex)                          \
  HOSTWARP_DEFINE(cusolverDnS##real, complex<float>);           \
  HOSTWARP_DEFINE(cusolverDnD##real, complex<double>);          \
  HOSTWARP_DEFINE(cusolverDnC##complex, complex<ComplexFloat>); \
  HOSTWARP_DEFINE(cusolverDnZ##complex, complex<ComplexDouble>)
// NOLINTEND(bugprone-macro-parentheses)

#define HOSTWARP_SIZE_QUERY(name, ...) \
  HOSTWARP_DEFINE(name, SizeQuery<decltype(&::name) __VA_OPT__(, ) __VA_ARGS__>::answer)

// The same with their size queries. The other arguments are SizeQuery's positions.
#define HOSTWARP_SIZED_SOLVER(real, complex, ...)                      \
  HOSTWARP_SOLVER(real, complex);                                      \
  HOSTWARP_SIZE_QUERY(cusolverDnS##real##_bufferSize, __VA_ARGS__);    \
  HOSTWARP_SIZE_QUERY(cusolverDnD##real##_bufferSize, __VA_ARGS__);    \
  HOSTWARP_SIZE_QUERY(cusolverDnC##complex##_bufferSize, __VA_ARGS__); \
  HOSTWARP_SIZE_QUERY(cusolverDnZ##complex##_bufferSize, __VA_ARGS__)
