#include <CLI/CLI.hpp>

#include <algorithm>
#include <span>
#include <string>

#include "core/settings.h"
#include "os/message.h"
#include "tools/hostwarp/commands.h"

namespace {

using namespace hostwarp::tool;

constexpr int kUsageError = 2;

// What follows the command and its flags is the program's, and must reach it untouched.
int countOwnArguments(const CLI::App& command, std::span<char*> arguments) {
  if (arguments.size() < 2 || arguments[1] != command.get_name()) return arguments.size();
  size_t count = 2;
  while (count < arguments.size() && arguments[count][0] == '-') {
    const std::string flag = arguments[count++];
    if (flag == "--") break;
    if (const CLI::Option* option = command.get_option_no_throw(flag))
      count += option->get_items_expected_min();
  }
  return std::min(count, arguments.size());
}

int parseAndRun(int argc, char** argv) {
  CLI::App app("Runs CUDA programs on machines with no GPU.", "hostwarp");
  app.require_subcommand(1);
  const auto withVersion = [](CLI::App* command) {
    command->set_version_flag("--version", "hostwarp " HOSTWARP_VERSION);
    return command;
  };
  withVersion(&app);

  int ownCount = argc;
  int status = 0;
  const auto addCommand = [&](CLI::App* parent, const char* name, const char* purpose,
                              std::function<int()> action) {
    CLI::App* command = withVersion(parent->add_subcommand(name, purpose));
    return command->callback([&status, command, action = std::move(action)] {
      if (command->get_subcommands().empty()) status = action();
    });
  };

  RunOptions options;
  std::string path;
  CLI::App* running = addCommand(&app, "run", "Run a program, and its children, on Hostwarp", [&] {
    if (ownCount == argc) throw CLI::RequiredError("PROGRAM");
    return run(options, argv + ownCount);
  });
  running->add_option("PROGRAM", "The program, and then its arguments");
  running->add_option("--device", options.device, "The generation of GPU to emulate, as in sm_80");
  running->add_option("--devices", options.devices, "How many devices the machine has")
      ->check(CLI::Range(1, hostwarp::core::kMaxDevices));
  CLI::Option* check =
      running->add_flag("--check", options.check, "Report memory errors and races in kernels");
  running->add_flag("--leaks", options.leaks, "Also report device memory that is never freed")
      ->needs(check);
  running->add_option("--kinds", options.kinds, "Report only these, as in out-of-bounds,race")
      ->needs(check);
  running->add_option("--suppressions", options.suppressions, "A file of findings to pass over")
      ->needs(check);
  running->add_option("--sarif", options.sarif, "Also write the findings to this SARIF file")
      ->needs(check);
  running->add_option("--coverage", options.coverage,
                      "Write the coverage of device code to this lcov file");
  running->add_flag("--shuffle{random}", options.shuffle,
                    "Run blocks, warps and streams in a hostile order; --shuffle=SEED repeats one");
  running->add_option("--timeout", options.timeout, "End the run after so many seconds")
      ->check([](const std::string& text) {
        return std::strtod(text.c_str(), nullptr) > 0 ? "" : "it needs a number of seconds above 0";
      });

  CLI::App* building = addCommand(&app, "build", "Run a build, with hostwarp-cc as its nvcc", [&] {
    if (ownCount == argc) throw CLI::RequiredError("COMMAND");
    standInForToolkit();
    return run(options, argv + ownCount);
  });
  building->add_option("COMMAND", "Such as make or cmake, and then its arguments");
  building->add_option("--device", options.device, "The generation of GPU to build for");

  addCommand(&app, "inspect", "List the kernels in a file, and how each would run",
             [&] { return inspect(path); })
      ->add_option("FILE", path, "An executable, library, object file or module")
      ->required();
  addCommand(&app, "doctor", "Say whether a program will run, and the cure if not",
             [&] { return doctor(path); })
      ->add_option("PROGRAM", path, "An executable or shared library")
      ->required();

  addCommand(&app, "devices", "List the emulated devices", listDevices);

  CLI::App* cache = addCommand(&app, "cache", "Show or clear the kernel cache", showCache);
  addCommand(cache, "size", "Show its folder and size (the default)", showCache);
  addCommand(cache, "clear", "Remove every kernel from it", clearCache);

  for (const CLI::App* command : {running, building})
    ownCount = std::min(ownCount, countOwnArguments(*command, {argv, size_t(argc)}));
  try {
    app.parse(ownCount, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    const std::vector<std::string> unknown = app.remaining();
    const std::string cause = unknown.empty() ? error.what() : "unknown command " + unknown[0];
    hostwarp::os::say({cause, "; see `hostwarp --help`"});
    return kUsageError;
  }
  return status;
}

}  // namespace

int main(int argc, char** argv) try {
  return parseAndRun(argc, argv);
} catch (const std::exception& error) {
  hostwarp::os::say(error.what());
  return EXIT_FAILURE;
}
