// Memory for NCCL. Registering it makes a GPU faster and changes no result, so here it only gives a
// handle, whose use is checked.
#include "libraries/entry.h"
#include "libraries/host.h"
#include "libraries/nccl/communicator.h"

namespace hostwarp::libraries::nccl {
namespace {

template <class Handle>
void addRegistration(ncclComm_t handle, void* buffer, size_t, Handle* result) {
  const auto communicator = communicatorOf(handle);
  communicator->requireSetUp();
  Handle& registration = argument(result, "the handle");
  registration = reinterpret_cast<Handle>(detail::newPointerHandle());
  const std::lock_guard lock(communicator->registrationsMutex);
  communicator->registrations[registration] = buffer;
}

void removeRegistration(ncclComm_t handle, const void* registration) {
  const auto communicator = communicatorOf(handle);
  const std::lock_guard lock(communicator->registrationsMutex);
  if (registration && communicator->registrations.erase(registration) == 0)
    refuse(ncclInvalidUsage, "the communicator has no such registration");
}

void bufferOfWindow(ncclComm_t handle, ncclWindow_t window, void** buffer) {
  const auto communicator = communicatorOf(handle);
  const std::lock_guard lock(communicator->registrationsMutex);
  const auto found = communicator->registrations.find(window);
  if (found == communicator->registrations.end())
    refuse(ncclInvalidArgument, "the communicator has no such window");
  argument(buffer, "the buffer") = found->second;
}

}  // namespace

HOSTWARP_FUNCTION(ncclMemAlloc, void** pointer, size_t bytes) {
  argument(pointer, "the pointer");
  requireCuda(HOSTWARP_RUNTIME(cudaMalloc)(pointer, bytes));
}

HOSTWARP_FUNCTION(ncclMemFree, void* pointer) { requireCuda(HOSTWARP_RUNTIME(cudaFree)(pointer)); }

HOSTWARP_DEFINE(ncclCommRegister, addRegistration<void*>);
HOSTWARP_DEFINE(ncclCommDeregister, removeRegistration);

HOSTWARP_FUNCTION(ncclCommWindowRegister, ncclComm_t handle, void* buffer, size_t bytes,
                  ncclWindow_t* window, int) {
  addRegistration(handle, buffer, bytes, window);
}

HOSTWARP_DEFINE(ncclCommWindowDeregister, removeRegistration);
HOSTWARP_DEFINE_UNDECLARED(ncclWinGetUserPtr, bufferOfWindow);

}  // namespace hostwarp::libraries::nccl
