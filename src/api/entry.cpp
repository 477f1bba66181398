#include "api/entry.h"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <span>
#include <system_error>

#include "api/current.h"
#include "api/exports/export.h"
#include "api/libraries.h"
#include "core/error_log.h"
#include "core/error_texts.h"
#include "core/streams/rehearsal.h"
#include "cpu/assembly.h"
#include "image/error.h"
#include "os/stack.h"

// The linker gathers every Entry between these.
extern "C" [[gnu::visibility("hidden")]] const hostwarp::api::Entry __start_hostwarp_entries[],
    __stop_hostwarp_entries[];

namespace hostwarp::api {
namespace {

const Entry* findEntry(std::string_view name) {
  const LibraryEntries* library = libraryOf(name);
  const std::span entries =
      library ? library->definitions : std::span(__start_hostwarp_entries, __stop_hostwarp_entries);
  const auto found =
      std::ranges::find_if(entries, [&](const Entry& entry) { return entry.name == name; });
  return found == entries.end() ? nullptr : &*found;
}

const Entry* findEntry(const std::string& name, Api api) {
  const Entry* own = api == Api::Runtime12 ? findEntry(name + "_cuda12") : nullptr;
  return own ? own : findEntry(name);
}

// The body of every unsupported function. It ignores the arguments, so fits any signature.
void refuse() {
  fail(CUDA_ERROR_NOT_SUPPORTED,
       fmt::format("{} is not supported; docs/api-coverage.md lists what is", caller().name()));
}

const Entry kUnsupported = {"", "",
                            reinterpret_cast<void (*)()>(&Wrapper<&refuse, When::Always>::call)};

Status statusOf(image::ImageProblem problem) {
  switch (problem) {
    case image::ImageProblem::FileNotFound:
      return CUDA_ERROR_FILE_NOT_FOUND;
    case image::ImageProblem::InvalidPtx:
      return CUDA_ERROR_INVALID_PTX;
    case image::ImageProblem::UnsupportedPtxVersion:
      return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
    case image::ImageProblem::NoRunnableCode:
    case image::ImageProblem::PtxForOtherDevice:
      return CUDA_ERROR_NO_BINARY_FOR_GPU;
    case image::ImageProblem::InvalidImage:
      break;
  }
  return CUDA_ERROR_INVALID_IMAGE;
}

// The program never sees the refusal that cuts a rehearsal short.
bool isLogged(Status status) {
  return !isForkedChild() && !(core::Rehearsal::isOn() && status == CUDA_ERROR_NOT_SUPPORTED);
}

[[gnu::cold]] void noteFailure(Status status) {
  if (isRuntimeCall()) lastError() = status;
  if (!isLogged(status)) return;
  try {
    os::withStackRoom([&] {
      const core::ErrorText* error = core::describeError(status.code(), isRuntimeCall());
      core::logError(fmt::format("Returning {} ({}) from {}", status.code(),
                                 error ? error->name : "unknown", caller().name()));
    });
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the code is still returned.
  }
}

}  // namespace

Status statusOf(const std::exception& exception) noexcept {
  if (const auto* error = dynamic_cast<const core::Error*>(&exception)) return error->status();
  if (dynamic_cast<const std::bad_alloc*>(&exception)) return CUDA_ERROR_OUT_OF_MEMORY;
  core::reportOnce(exception.what());
  if (const auto* error = dynamic_cast<const std::system_error*>(&exception))
    return error->code().value() == ENOMEM ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_ERROR_OPERATING_SYSTEM;
  const auto* error = dynamic_cast<const image::ImageError*>(&exception);
  return error ? statusOf(error->problem()) : CUDA_ERROR_UNKNOWN;
}

Status perform(When when, void (*body)(void*), void* argument) try {
  Status status;
  os::withStackRoom([&] {
    try {
      if (when == When::Initialized) requireInitialized();
      body(argument);
    } catch (const std::exception& exception) {
      status = statusOf(exception);
      if (typeid(exception) != typeid(core::Error) && isLogged(status))
        core::logError(exception.what());
    }
  });
  return status;
} catch (const std::system_error& noStack) {
  return statusOf(noStack);
}

int endCall(Status status) noexcept {
  if (!status.ok() && status != CUDA_ERROR_NOT_READY) noteFailure(status);
  return status.code();
}

extern "C" [[gnu::used]] void (*hostwarp_dispatch(Export& called))() {
  setCaller(called);
  const Entry* entry = called.entry.load(std::memory_order_relaxed);
  if (!entry) [[unlikely]] {
    entry = findEntry(called.name(), called.api);
    const LibraryEntries* library = libraryOf(called.name());
    if (!entry) entry = library ? library->unsupported : &kUnsupported;
    called.entry.store(entry, std::memory_order_relaxed);
  }
  return entry->function;
}

// For the page that lists what we support.
extern "C" [[gnu::visibility("default")]] bool hostwarp_implements(const char* name, Api api) {
  return findEntry(name, api) != nullptr;
}

}  // namespace hostwarp::api

asm("forward_to_choice hostwarp_enter, hostwarp_dispatch, takes_record");
