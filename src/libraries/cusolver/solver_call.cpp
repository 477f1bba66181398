#include "libraries/cusolver/solver_call.h"

namespace hostwarp::libraries::cusolver {

SolverCall::SolverCall(cusolverDnHandle_t handle, int* info, cusolverDnParams_t params)
    : stream_(SolverContexts::get(handle)->stream), info_(info) {
  requireValid(params);
}

SolverCall& SolverCall::check(int position, bool isGood) {
  if (isGood) return *this;
  if (position != kUnreported && info_)
    libraries::submit(stream_, [=, info = info_](Run& run) { *run.write(info) = -position; });
  fail(failure_);
}

SolverCall& SolverCall::failingWith(LibraryStatus status) {
  failure_ = status;
  return *this;
}

auto SolverCall::work(Body body, int64_t batchSize) const {
  return [*this, body = std::move(body), batchSize](Run& run) {
    run.write(workspace_, contiguous(workspaceBytes_));
    int* const infos = info_ ? run.write(info_, contiguous(batchSize)) : nullptr;
    run.forEach(batchSize, [&](int64_t index) {
      const int info = body(run, index);
      if (infos) infos[index] = info;
    });
  };
}

void SolverCall::submit(Body body, int64_t batchSize) const {
  if (batchSize > 0) libraries::submit(stream_, work(std::move(body), batchSize));
}

void SolverCall::runAndWait(Body body, int64_t batchSize) const {
  if (batchSize > 0) libraries::runAndWait(stream_, work(std::move(body), batchSize));
}

void SolverTypes::check() const {
  const cudaDataType first = *elements.begin();
  cudaDataType real{};
  require(dispatchBlasType(first, [&]<class T>(T) { real = kDataType<Real<T>>; }), ifBad);
  for (const cudaDataType type : elements) require(type == first, ifBad);
  for (const cudaDataType type : reals) require(type == real, ifBad);
}

void giveSizes(cusolverDnHandle_t handle, size_t* onDevice, size_t* onTheHost, size_t bytes) {
  SolverContexts::get(handle);
  onHost(onDevice) = bytes;
  onHost(onTheHost) = 0;
}

}  // namespace hostwarp::libraries::cusolver
