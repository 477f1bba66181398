// The operations of kernel IR that plain LLVM IR lacks. Front ends and the device library call
// them; the back end gives them their meaning. See docs/dev/kernel-ir.md.
#pragma once

#include "abi/copies.h"
#include "abi/kernel.h"

extern "C" {
// NOLINTBEGIN(modernize-use-using)
typedef hostwarp::abi::u32 hw_u32;
typedef hostwarp::abi::u64 hw_u64;
// NOLINTEND(modernize-use-using)

// ---- Where a thread is. An axis is 0, 1 or 2, and must be constant after inlining. ----

[[gnu::const]] hw_u32 __hw_thread();  // The flat index in the block.
[[gnu::const]] hw_u32 __hw_lane();
[[gnu::const]] hw_u32 __hw_thread_index(hw_u32 axis);
[[gnu::const]] hw_u32 __hw_block_size(hw_u32 axis);
[[gnu::const]] hw_u32 __hw_block_index(hw_u32 axis);
[[gnu::const]] hw_u32 __hw_grid_size(hw_u32 axis);
[[gnu::const]] hw_u32 __hw_cluster_size(hw_u32 axis);
[[gnu::const]] hw_u32 __hw_cluster_rank();
[[gnu::const]] hw_u64 __hw_launch_fact(hostwarp::abi::Fact fact);
// No two warps that run at once have the same multiprocessor and the same slot in it.
[[gnu::const]] hw_u32 __hw_multiprocessor();
[[gnu::const]] hw_u32 __hw_first_warp_slot();  // The block's other warps have the next ones.

// ---- Memory. All of these are generic addresses. ----

[[gnu::const]] const void* __hw_parameters();
[[gnu::const]] hw_u64 __hw_shared_base();  // Of shared address 0, in the cluster's first block.
[[gnu::const]] hw_u64 __hw_local_base();   // The local memory of the whole block.
[[gnu::const]] hw_u64 __hw_local_bytes();
[[gnu::const]] hw_u32 __hw_static_shared_bytes();
// Between a generic address and one in the local or constant space, which has 32 bits.
[[gnu::const]] hw_u64 __hw_short_address(hw_u64 generic);
[[gnu::const]] hw_u64 __hw_generic_address(hw_u64 address, hw_u64 startOfSpace);

// Each faults as the GPU does: for an address in shared or local memory, and for a misaligned one.
void __hw_global_access(const void* address);
void __hw_check_aligned(hw_u32 address, hw_u32 alignment);  // The alignment must be constant.

// ---- Warps. Each waits for the `members` that have not exited. ----

hw_u32 __hw_shuffle(hw_u32 members, hw_u32 value, hw_u32 sourceLane);  // sourceLane < 32.
hw_u32 __hw_ballot(hw_u32 members, bool vote);  // Only members that take part can have a bit.
void __hw_sync_warp(hw_u32 members);            // Also orders memory; the two above do not.
hw_u32 __hw_active_lanes();                     // Does not wait.

// ---- Barriers. `threads` is 0 for the whole block. ----

void __hw_barrier(hw_u32 id, hw_u32 threads);
hw_u32 __hw_barrier_count(hw_u32 id, hw_u32 threads, bool vote);  // How many voted true.
void __hw_barrier_arrive(hw_u32 id, hw_u32 threads);
void __hw_cluster_arrive();
void __hw_cluster_wait();

// ---- Asynchronous copies. An mbarrier is given by its shared address. ----

// Starts to move 1, 2, 4, 8 or 16 aligned bytes. Either pointer may be a shared one, and the name
// then has a suffix. A null source gives zeros. With a null target, nothing moves, but the source
// counts as being read until the copy ends.
void __hw_copy_issue(void* target, const void* source, hw_u32 bytes,
                     hostwarp::abi::Completion completion, hw_u32 mbarrier);
// Starts the copy that the words describe: all of an abi::BulkCopy but its last. `form` is
// constant.
void __hw_copy_bulk(hw_u64 form, hw_u64, hw_u64, hw_u64, hw_u64, hw_u64, hw_u64);
void __hw_copy_commit(hostwarp::abi::Completion completion);
// Waits for all but the latest groups. Without `forWrites`, only until their sources have been
// read.
void __hw_copy_wait(hostwarp::abi::Completion completion, hw_u32 latestGroups, bool forWrites);
// Makes the mbarrier's phase also cover the thread's earlier cp.async copies.
void __hw_copy_attach(hw_u32 mbarrier);
// Follows each test of an mbarrier. If its phase has ended, so have the copies that it covers.
void __hw_copy_test(hw_u32 mbarrier, bool hasPhaseEnded);

// ---- Launches that may start before the kernel that they follow has ended. ----

void __hw_launch_dependents();
void __hw_await_prerequisite();

// ---- The rest. ----

hw_u64 __hw_clock();  // Nanoseconds. Monotonic.
void __hw_yield();    // Lets other threads run for a while.
// For coverage: adds 1 to counter `first + way`. `first` is constant. The name may have a suffix,
// and `way` may be a bool.
void __hw_count(hw_u32 first, hw_u32 way);
[[noreturn]] void __hw_exit();
[[noreturn]] void __hw_fault(hostwarp::abi::Fault fault);
// Calls the runtime once for each thread, in lane order.
hw_u64 __hw_service(hostwarp::abi::Service service, hw_u64 a, hw_u64 b = 0, hw_u64 c = 0,
                    hw_u64 d = 0, hw_u64 e = 0, hw_u64 f = 0, hw_u64 g = 0, hw_u64 h = 0);
}
