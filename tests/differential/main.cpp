// Runs random kernels and compares each with its model, or prints them. `run` beside this file
// drives it over all routes and settings.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "code/module.h"
#include "device.h"

namespace {

using namespace hostwarp::differential;

struct Request {
  u32 first = 0, count = 1;
  Options options;
  std::string moduleFile;
  bool anyShape = false;
};

void print(const Request& request) {
  fmt::print("{}", kFileHead.in(request.options.language));
  for (u32 seed = request.first; seed < request.first + request.count; ++seed) {
    const RandomKernel kernel = makeRandomKernel(seed, request.options);
    fmt::print("\n// {} statements; {} blocks of {} x {} x {}; the argument is {}\n{}",
               kernel.statements, kernel.blocks, kernel.block[0], kernel.block[1], kernel.block[2],
               kernel.argument, kernel.text);
  }
}

void compare(Device& device, const RandomKernel& kernel, bool anyShape) {
  const std::vector<u32> result = device.run(kernel, anyShape);
  Memory memory = kernel.memory;
  kernel.model(memory);
  const auto [got, wanted] = std::ranges::mismatch(result, memory.output);
  if (got != result.end()) {
    throw std::runtime_error(
        fmt::format("word {} is {:#x}, not {:#x}", got - result.begin(), *got, *wanted));
  }
}

// Prints a line for each seed, and stops at a fault, which ruins the context.
bool allAgree(const Request& request) {
  Device device(request.moduleFile);
  bool agree = true;
  for (u32 seed = request.first; seed < request.first + request.count; ++seed) {
    try {
      compare(device, makeRandomKernel(seed, request.options), request.anyShape);
      fmt::print("seed {}: agrees\n", seed);
    } catch (const std::runtime_error& error) {
      fmt::print("seed {}: {}\n", seed, error.what());
      agree = false;
      if (device.hasFaulted()) break;
    }
  }
  return agree;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::map<std::string, Language> languages{{"ptx", Language::Ptx}, {"cuda", Language::Cuda}};
  const std::map<std::string, Feature> features{{"guards", Feature::Guards},
                                                {"longs", Feature::Longs},
                                                {"floats", Feature::Floats},
                                                {"tables", Feature::Tables},
                                                {"short-addresses", Feature::ShortAddresses},
                                                {"calls", Feature::Calls},
                                                {"barriers", Feature::Barriers},
                                                {"warps", Feature::Warps},
                                                {"open-operands", Feature::OpenOperands},
                                                {"absent-lanes", Feature::AbsentLanes},
                                                {"conflicting-stores", Feature::ConflictingStores}};
  Request request;
  Options& options = request.options;
  CLI::App app("Compares random kernels with their models");
  app.add_option("first", request.first, "The first seed")->required();
  const auto* count =
      app.add_option("count", request.count, "How many to run. Without it, print the first");
  const auto* prints = app.add_option("--print", options.language, "Print them, as ptx or cuda")
                           ->transform(CLI::CheckedTransformer(languages));
  app.add_option("--module", request.moduleFile, "Run what a compiler made of the printed kernels");
  app.add_flag("--any-shape", request.anyShape, "Run the variant for any block shape");
  app.add_option("--without", options.without, "Features that no kernel has")
      ->delimiter(',')
      ->transform(CLI::CheckedTransformer(features));
  app.add_flag("--naps", options.naps, "Threads give up their turns here and there");
  app.add_option("--statements", options.statements, "About so many to a kernel");
  app.add_option("--omit", options.omitted, "Statements to leave out, by number")->delimiter(',');
  CLI11_PARSE(app, argc, argv);

  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);  // Keeps our lines in order with Hostwarp's.
  if (*count && !*prints) return allAgree(request) ? 0 : 1;
  print(request);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
