#include "api/jit_log.h"

#include <cstring>

namespace hostwarp::api {

JitLog::JitLog(unsigned count, const CUjit_option* options, void** values) {
  for (unsigned i = 0; i < count; ++i) {
    const CUjit_option option = options[i];
    if (option == CU_JIT_WALL_TIME) wallTime_ = &values[i];
    Buffer& buffer = option < CU_JIT_ERROR_LOG_BUFFER ? info_ : errors_;
    if (option == CU_JIT_INFO_LOG_BUFFER || option == CU_JIT_ERROR_LOG_BUFFER)
      buffer.text = static_cast<char*>(values[i]);
    if (option == CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES ||
        option == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) {
      buffer.size = &values[i];
      buffer.capacity = static_cast<unsigned>(reinterpret_cast<uintptr_t>(values[i]));
    }
  }
}

void JitLog::Buffer::write(std::string_view message) const {
  if (!text || capacity == 0) return;
  const size_t length = message.copy(text, capacity - 1);
  text[length] = '\0';
  *size = reinterpret_cast<void*>(length);
}

void JitLog::write(std::string_view error) const {
  info_.write({});
  errors_.write(error);
  if (!wallTime_) return;
  const float milliseconds =
      std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start_).count();
  std::memcpy(static_cast<void*>(wallTime_), &milliseconds, sizeof milliseconds);
}

}  // namespace hostwarp::api
