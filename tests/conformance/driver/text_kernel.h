// A kernel made from PTX text, which gets eight words to read and write.
#pragma once

#include "api_check.h"

// The statements find 1 + 2^-12 in x, the negated square of that as a float in y, the least
// subnormal in tiny and 1 + 2^-52 at [at+16]. What they leave in r is stored at [at+24].
inline std::string text_kernel(const std::string& header, const std::string& statements,
                               const std::string& directives = "") {
  return header + "\n.entry k(.param .u64 words) " + directives +
         " {\n.reg .u64 at; .reg .f32 x, y, tiny, r; .reg .u32 n; .reg .pred p; .reg .b64 d;\n"
         "ld.param.u64 at, [words]; ld.global.f32 x, [at]; ld.global.f32 y, [at+4];\n"
         "ld.global.f32 tiny, [at+8]; mov.f32 r, 0f00000000;\n" +
         statements + "\nst.global.f32 [at+24], r; exit; }\n";
}

// Launches k with one thread, and gives its last two words and the most threads that it may have.
inline std::string outcome_of(CUmodule module) {
  const unsigned initial[8] = {0x3f800800, 0xbf801000, 1, 0, 1, 0x3ff00000};
  CUfunction kernel;
  CUdeviceptr words;
  int most_threads = 0;
  void* arguments[] = {&words};
  MUST(cuModuleGetFunction(&kernel, module, "k"));
  MUST(cuFuncGetAttribute(&most_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel));
  MUST(cuMemAlloc(&words, sizeof initial));
  MUST(cuMemcpyHtoD(words, initial, sizeof initial));
  MUST(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  const std::vector<unsigned> results = download<unsigned>(words, 8);
  MUST(cuMemFree(words));
  char text[64];
  std::snprintf(text, sizeof text, "%08x %08x, at most %d threads", results[6], results[7], most_threads);
  return text;
}

struct JitOptions {
  std::vector<CUjit_option> names;
  std::vector<void*> values;

  JitOptions(std::initializer_list<std::pair<CUjit_option, size_t>> options = {}) {
    for (const auto& [name, value] : options) {
      names.push_back(name);
      values.push_back(reinterpret_cast<void*>(value));
    }
  }
};

inline std::string outcome_of(const void* image, JitOptions options = {}) {
  CUmodule module;
  const CUresult status =
      cuModuleLoadDataEx(&module, image, options.names.size(), options.names.data(), options.values.data());
  return status == CUDA_SUCCESS ? outcome_of(module) : as_text(status);
}
