// A library call: work that is ordered in a stream, or captured in a graph, like a kernel.
//
//   submit(handle.stream, [=, alpha = onHost(alpha)](Run& run) {
//     const float* from = run.read(x, strided(n, incx));
//     float* to = run.update(y, strided(n, incy));
//     run.forEach(tileCount, [&](int64_t tile) { ... });
//   });
//
// The body runs on a worker when its turn comes, so it may look at device memory to learn what else
// it needs, and may have any number of phases. It has 6 MiB of stack and the default floating-point
// environment. A graph runs it again at each launch, so it captures by value and changes nothing
// that it has captured. It must not call CUDA.
#pragma once

#include <driver_types.h>

#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "abi/library_call.h"
#include "libraries/status.h"

namespace hostwarp::libraries {

// Elements at some address. Run's functions take their size from the pointer's type; for a void
// pointer it is 1, unless ofSize() says otherwise.
struct DataShape : abi::Footprint {
  DataShape only(Part used) const { return with(&DataShape::part, used); }
  DataShape ofSize(uint64_t bytes) const { return with(&DataShape::elementBytes, bytes); }
  DataShape batched(int64_t count, int64_t stride) const {
    return with(&DataShape::matrices, count).with(&DataShape::matrixStride, stride);
  }

 private:
  template <class Field>
  DataShape with(Field abi::Footprint::* field, Field value) const {
    DataShape changed = *this;
    changed.*field = value;
    return changed;
  }
};

using MatrixPart = DataShape::Part;

inline DataShape contiguous(int64_t count) { return {{.rows = count}}; }
// Column-major.
inline DataShape matrix(int64_t rows, int64_t columns, int64_t leadingDimension) {
  return {{.rows = rows, .columns = columns, .columnStride = leadingDimension}};
}
// As in BLAS, the pointer is the lowest address, whatever the sign of the increment.
inline DataShape strided(int64_t count, int64_t increment) {
  return matrix(1, count, increment < 0 ? -increment : increment);
}

class Run {
 public:
  explicit Run(abi::LibraryRun& run) : run_(run) {}

  // These turn a device pointer into one that the CPU can use until the body ends, and tell the
  // checker. Memory that the device may not use gives it a sticky error, and they throw. An empty
  // shape gives null, whatever the pointer. Tiles may call them too.
  template <class T>
  const T* read(const T* pointer, const DataShape& shape = contiguous(1)) {
    return access(pointer, shape, abi::MemoryUse::Read);
  }
  template <class T>
  T* write(T* pointer, const DataShape& shape = contiguous(1)) {
    return access(pointer, shape, abi::MemoryUse::Write);
  }
  template <class T>
  T* update(T* pointer, const DataShape& shape = contiguous(1)) {
    return access(pointer, shape, abi::MemoryUse::Update);
  }
  // As read(), for bytes that are only copied, and so need not have been written.
  template <class T>
  const T* glance(const T* pointer, const DataShape& shape) {
    return access(pointer, shape, abi::MemoryUse::Glance);
  }
  // Tells the checker nothing. Where no shape fits, as for a band or a gather, locate the whole,
  // and name the parts to read() or write() if isChecked().
  template <class T>
  T* locate(T* pointer, const DataShape& shape) {
    return access(pointer, shape, abi::MemoryUse::None);
  }
  bool isChecked() const { return run_.isChecked(); }

  // Calls tile(0) to tile(count - 1) on the workers, in any order, and returns when all have ended.
  // It may return on another thread, so hold no lock and no thread-local variable across it. With
  // one tile, or inside a tile, it is a plain loop. If a tile throws, so does this.
  template <class Tile>
  void forEach(int64_t count, const Tile& tile) {
    if (count == 1) return static_cast<void>(tile(int64_t{0}));
    forEach(
        count, [](const void* erased, int64_t i) { (*static_cast<const Tile*>(erased))(i); },
        &tile);
  }
  // A result must not depend on this.
  unsigned workers() const { return run_.workers(); }

  // For a body that waits, whose Work must say that it may park: gives other work its turn. Like
  // forEach() it may return on another thread. It throws once the device has faulted.
  void park(bool hasProgressed) { require(run_.park(hasProgressed), kStatuses.executionFailed); }
  // These are as in abi::LibraryRun.
  void explainWait(const char* cause) { run_.explainWait(cause); }
  std::shared_ptr<const void> past() const { return run_.past(); }
  void follow(const void* past) { run_.follow(past); }

  // For data on which the GPU would fault, such as an index out of range. The device gets a sticky
  // cudaErrorIllegalAddress, and the message is "FUNCTION cause".
  [[noreturn]] void fault(const std::string& cause);
  // The same with cudaErrorMisalignedAddress, unless the pointer is a multiple of `bytes`.
  void requireAligned(const void* pointer, size_t bytes);

 private:
  template <class T>
  T* access(T* pointer, DataShape shape, abi::MemoryUse use) {
    if constexpr (!std::is_void_v<T>) shape.elementBytes = sizeof(T);  // NOLINT(*-sizeof-*)
    return static_cast<T*>(accessBytes(pointer, shape, use));
  }
  void* accessBytes(const void* pointer, const DataShape& shape, abi::MemoryUse use);
  void forEach(int64_t count, void (*tile)(const void*, int64_t), const void* state);

  abi::LibraryRun& run_;
};

namespace detail {

struct Work : abi::LibraryWork {
  void run(abi::LibraryRun& served) const noexcept final;
  virtual void perform(Run& run) const = 0;
};

template <class Body>
std::shared_ptr<const Work> workOf(Body body) {
  struct Bound final : Work {
    explicit Bound(Body&& body) : body(std::move(body)) {}
    void perform(Run& run) const override { body(run); }
    Body body;
  };
  return std::make_shared<const Bound>(std::move(body));
}

void submit(cudaStream_t stream, std::shared_ptr<const Work> work);
void runAndWait(cudaStream_t stream, const std::shared_ptr<const Work>& work);
void runOnHost(const std::shared_ptr<const Work>& work);

}  // namespace detail

// Returns before the body has run. If the body throws, the device gets a sticky error.
template <class Body>
void submit(cudaStream_t stream, Body body) {
  detail::submit(stream, detail::workOf(std::move(body)));
}

// For a result that the host gets: the body may capture by reference, and what it throws, as with
// fail(), comes out of this call. In a stream that is being captured it fails, as a wait does.
template <class Body>
void runAndWait(cudaStream_t stream, Body body) {
  detail::runAndWait(stream, detail::workOf(std::move(body)));
}

// The same in no stream, for work on host memory alone. The body can use only forEach().
template <class Body>
void runOnHost(Body body) {
  detail::runOnHost(detail::workOf(std::move(body)));
}

}  // namespace hostwarp::libraries
