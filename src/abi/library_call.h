// What the runtime and the replacement libraries share. Each is a shared object with a C++ library
// of its own, so no exception passes through these calls.
#pragma once

#include <cstdint>
#include <memory>

namespace hostwarp::abi {

// Which bytes a call touches, from some address on: matrices whose columns are contiguous.
struct Footprint {
  // The part of each matrix that is used. The strict ones leave out the diagonal.
  enum class Part : uint8_t { All, Upper, Lower, StrictUpper, StrictLower };

  uint64_t elementBytes = 1;
  int64_t rows = 0, columns = 1, matrices = 1;  // Nothing is touched unless all are positive.
  int64_t columnStride = 0, matrixStride = 0;   // In elements. They may be 0 or negative.
  Part part = Part::All;

  struct Span {
    uint64_t begin, bytes;
  };
  // From the lowest byte to the highest. One that no memory could hold has the largest size.
  Span spanAt(uint64_t address) const {
    constexpr __int128 kTooFar = __int128{1} << 60;
    const __int128 across = __int128{columns - 1} * columnStride,
                   deep = __int128{matrices - 1} * matrixStride;
    const __int128 lowest = (across < 0 ? across : 0) + (deep < 0 ? deep : 0);
    const __int128 elements = rows + (across + deep - lowest) - lowest;
    if (elements >= kTooFar || elements * elementBytes >= kTooFar) return {address, UINT64_MAX};
    return {address + static_cast<uint64_t>(lowest) * elementBytes,
            static_cast<uint64_t>(elements) * elementBytes};
  }
};

enum class MemoryUse : uint8_t {
  None,  // It must exist, but the checker hears nothing of it.
  Read,
  Write,
  Update,  // Read, and then written.
  Glance,  // Read, but perhaps only in part, so the rest need not have been written.
};

// One run of a library call, as the runtime serves it.
class LibraryRun {
 public:
  using Tiles = void (*)(void* state, uint64_t first, uint64_t last) noexcept;

  // Where the CPU finds that device memory. Null if the device may not use it, which is a fault.
  virtual void* locate(const void* address, const Footprint& footprint, MemoryUse use) noexcept = 0;
  // Returns, perhaps on another thread, when tiles [0, count) have run.
  virtual void runTiles(uint64_t count, Tiles tiles, void* state) noexcept = 0;
  // Returns when `call` has run on a thread that is no worker, where it may block. Not in a tile.
  virtual void runOnOwnThread(void (*call)(void* state) noexcept, void* state) noexcept = 0;
  // Gives other work its turn, for a call that waits. Returns, perhaps on another thread, whether
  // to go on, which it must not once the device has faulted. Not in a tile.
  virtual bool park(bool hasProgressed) noexcept = 0;
  // What a hang report is to say after the call's name, until this is called again. Null is
  // nothing.
  virtual void explainWait(const char* cause) noexcept = 0;
  // For the checker, and null without one: the work that is ordered before this call. What comes
  // after a call that follows it is ordered after that work too.
  virtual std::shared_ptr<const void> past() const noexcept = 0;
  virtual void follow(const void* past) noexcept = 0;
  // Gives the device a sticky error, as a kernel's fault does.
  virtual void fault(int cudaError, const char* cause) noexcept = 0;
  virtual unsigned workers() const noexcept = 0;
  virtual bool isChecked() const noexcept = 0;

 protected:
  ~LibraryRun() = default;
};

// The work owns all its arguments. A graph runs it many times, and two graphs may do so at once.
class LibraryWork {
 public:
  virtual ~LibraryWork() = default;
  virtual void run(LibraryRun& run) const noexcept = 0;
  // A string literal, or null to name the work after the function that queues it.
  virtual const char* name() const noexcept { return nullptr; }
  // Whether it may wait for calls that are yet to be made. If so, the runtime waits for it only
  // when the program asks.
  virtual bool mayPark() const noexcept { return false; }
};

}  // namespace hostwarp::abi
