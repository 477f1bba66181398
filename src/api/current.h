// What a call works with besides its arguments: the state of the process and of the calling thread.
#pragma once

#include <memory>
#include <vector>

#include "api/exports/export.h"
#include "core/status.h"

namespace hostwarp::core {
class Context;
class Device;
class Event;
class Stream;
}  // namespace hostwarp::core

namespace hostwarp::api {

// The exported function that this thread is in.
const Export& caller();
void setCaller(const Export& called);
inline bool isRuntimeCall() { return caller().api != Api::Driver; }

core::Status& lastError();

// What cuInit does. The runtime API does it by itself.
void initialize();
void requireInitialized();
bool isInitialized();
bool isForkedChild();

using ContextStack = std::vector<std::shared_ptr<core::Context>>;
ContextStack& contextStack();
// Replaces the top of the stack.
void makeCurrent(std::shared_ptr<core::Context> context);

// The current context. A runtime call that finds none makes a primary one current.
core::Context& contextEvenIfFaulted();
core::Context& context();
// A null handle stands for the current one.
std::shared_ptr<core::Context> contextOrCurrent(CUcontext handle);

// Does not create a context.
core::Device& currentDevice();
void setDefaultDevice(int ordinal);

// These also fail if the object's context has faulted.
std::shared_ptr<core::Stream> stream(CUstream handle);
std::shared_ptr<core::Event> event(CUevent handle);

inline CUdeviceptr addressOf(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }
inline void* pointerTo(CUdeviceptr address) { return reinterpret_cast<void*>(address); }

}  // namespace hostwarp::api
