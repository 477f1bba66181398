// The options of loads and links that change what a kernel computes, or how it may be launched.
// libs: -lcuda
#include "text_kernel.h"

// The result is 0 unless the two are fused.
std::string product_and_sum(const std::string& directives = "") {
  return text_kernel(".version 8.0\n.target sm_90\n.address_size 64", "mul.f32 r, x, x; add.f32 r, r, y;", directives);
}

std::string linked(std::string text, JitOptions of_link, JitOptions of_input, JitOptions of_load = {}) {
  CUlinkState link;
  void* image;
  size_t size;
  MUST(cuLinkCreate(of_link.names.size(), of_link.names.data(), of_link.values.data(), &link));
  MUST(cuLinkAddData(link, CU_JIT_INPUT_PTX, text.data(), text.size() + 1, "k", of_input.names.size(),
                     of_input.names.data(), of_input.values.data()));
  MUST(cuLinkComplete(link, &image, &size));
  return outcome_of(image, of_load);
}

std::string as_library(const std::string& text, JitOptions options) {
  CUlibrary library;
  CUmodule module;
  MUST(cuLibraryLoadData(&library, text.c_str(), options.names.data(), options.values.data(), options.names.size(),
                         nullptr, nullptr, 0));
  MUST(cuLibraryGetModule(&module, library));
  return outcome_of(module);
}

int main() {
  enter_new_context();
  const std::string text = product_and_sum();
  const std::pair<std::string, JitOptions> choices[] = {{"none", {}},
                                                        {"level 0", {{CU_JIT_OPTIMIZATION_LEVEL, 0}}},
                                                        {"level 1", {{CU_JIT_OPTIMIZATION_LEVEL, 1}}},
                                                        {"debug", {{CU_JIT_GENERATE_DEBUG_INFO, 1}}},
                                                        {"96 threads", {{CU_JIT_MAX_THREADS_PER_BLOCK, 96}}}};
  for (const auto& [name, options] : choices) {
    show(name + ", module", outcome_of(text.c_str(), options));
    show(name + ", library", as_library(text, options));
    show(name + ", link", linked(text, options, {}));
    show(name + ", input of a link", linked(text, {}, options));
    show(name + ", after a link", linked(text, {}, {}, options));
  }

  const std::string bounded = product_and_sum(".maxntid 64");
  show("own bound", outcome_of(bounded.c_str(), {{CU_JIT_MAX_THREADS_PER_BLOCK, 96}}));
  show("own bound overridden",
       outcome_of(bounded.c_str(), {{CU_JIT_MAX_THREADS_PER_BLOCK, 96}, {CU_JIT_OVERRIDE_DIRECTIVE_VALUES, 1}}));

  const std::string counting = text_kernel(".version 7.0\n.target sm_80\n.address_size 64",
                                           "red.global.add.u32 [at+28], 1;", ".reqntid 24, 2");
  show("one thread stands for the required block", outcome_of(counting.c_str()));
  show("loaded for another GPU", outcome_of(counting.c_str(), {{CU_JIT_TARGET, CU_TARGET_COMPUTE_80}}));
  show("linked for another GPU", linked(counting, {{CU_JIT_TARGET, CU_TARGET_COMPUTE_80}}, {}));
}
