// Finds accesses that are outside their array, in freed memory, or misaligned.
#pragma once

#include "check/observers/accesses.h"

namespace hostwarp::check {

class BoundsCheck {
 public:
  BoundsCheck(CheckedCluster& cluster, Accesses& accesses)
      : cluster_(cluster), accesses_(accesses) {}

  void on(OnEvents<KernelEvent::Stray>, const Incident& incident);
  void on(OnEvents<KernelEvent::Misaligned>, const Incident& incident);
  void on(OnEvents<KernelEvent::Malloc>, const Incident& incident);
  void on(OnEvents<KernelEvent::Free>, const Incident& incident);
  void on(const Incident& incident, ByteRange range);
  void onFault(abi::Fault fault);

 private:
  void judgeLocal(const Incident& incident, u32 lane);
  void judgeAddress(const Incident& incident, u32 lane, u32 bytes);
  void judgeGlobal(const Incident& incident, u32 lane, u32 bytes);
  MemoryRegions::Pointer& find(u64 address);
  template <class Describe>
  void report(FindingKind kind, const Incident& incident, u32 lane, Describe describeMemory);

  CheckedCluster& cluster_;
  Accesses& accesses_;
  std::array<MemoryRegions::Pointer, 8> recent_;
  size_t nextRecent_ = 0;

  // The latest access outside device memory. It is either a valid access to parameters or tables,
  // or about to fault, in which case onFault() reports it.
  struct Suspect {
    Party party;
    u64 address = 0;
  } suspect_;
};

}  // namespace hostwarp::check
