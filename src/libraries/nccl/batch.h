// Runs the operations that one rank has grouped. They all proceed together.
//
// A rank offers each operation to its partners, with the addresses of its buffers. When it has
// their offers, and they agree, it reads from their buffers what its own result needs. Then it
// tells them that it is done, and waits until they are. So a rank writes only its own memory.
#pragma once

#include "libraries/call.h"
#include "libraries/nccl/inbox.h"

namespace hostwarp::libraries::nccl {

// Whether it returns or throws, the caller must then recall the mesh's loans.
void runBatch(Run& run, Mesh& mesh, Inbox& inbox, std::span<const RankOperation> operations,
              const std::atomic<bool>& isStopped);

}  // namespace hostwarp::libraries::nccl
