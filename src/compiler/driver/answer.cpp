#include "compiler/driver/answer.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include "compiler/back_end.h"
#include "compiler/cpu/processor.h"
#include "compiler/driver/link.h"
#include "compiler/driver/source_counters.h"
#include "compiler/ptx/front_end.h"
#include "compiler/source/front_end.h"
#include "image/container.h"
#include "image/ptx_unit.h"
#include "ptx/module.h"

namespace hostwarp::compiler {
namespace {

llvm::Expected<std::unique_ptr<llvm::Module>> lowerKernel(llvm::LLVMContext& context,
                                                          const image::Program& program,
                                                          const Request& request,
                                                          coverage::MapBuilder& map) {
  const bool counts = request.variant.countsCoverage;
  const bool isChecked = request.variant.checks != abi::Checks::None;
  if (program.units().front()->format() == image::UnitFormat::Bitcode) {
    return lowerSourceKernel(context, program, request.kernel, isChecked,
                             [&](llvm::Module& module) {
                               if (counts) addSourceCounters(module, map);
                             });
  }
  std::vector<const ptx::ParsedModule*> modules;
  for (const auto& unit : program.units()) modules.push_back(&image::ptxModuleOf(*unit));
  // A report of a hang names the source line, if the program was built with them.
  const bool hasSourceLines =
      llvm::any_of(modules, [](const ptx::ParsedModule* module) { return !module->files.empty(); });
  return lowerPtxKernel(context, modules, request.kernel,
                        {.debugLocations = hasSourceLines || isChecked,
                         .isChecked = isChecked,
                         .device = &program.device(),
                         .coverage = counts ? &map : nullptr});
}

llvm::Expected<Reply> mapCoverage(const image::Program& program) {
  coverage::MapBuilder map;
  for (const auto& unit : program.units()) {
    if (unit->format() == image::UnitFormat::Ptx) {
      mapPtxCoverage(image::ptxModuleOf(*unit), map);
      continue;
    }
    llvm::LLVMContext context;
    auto module = llvm::parseBitcodeFile({image::bitcodeOf(*unit), "unit"}, context);
    if (!module) return module.takeError();
    addSourceCounters(**module, map);
  }
  return Reply{.text = map.map().text()};
}

Reply replyWith(const Summary& summary, std::string sharedObject = {},
                const Prospects& prospects = {}) {
  return {.sharedObject = std::move(sharedObject),
          .width = summary.width,
          .reason = summary.reason,
          .engine = summary.engine,
          .prospects = prospects};
}

llvm::Expected<Reply> tryToAnswer(const Request& request, const image::Program& program) {
  if (llvm::Error error = requireRunnableHere(request.cpu)) return error;

  if (request.task == Request::Task::MapCoverage) return mapCoverage(program);

  llvm::LLVMContext context;
  coverage::MapBuilder map;
  auto module = lowerKernel(context, program, request, map);
  if (!module) return module.takeError();
  llvm::Function& kernel = *(*module)->getFunction(request.kernel);
  if (request.task == Request::Task::EstimateRegisters)
    return Reply{.text = std::to_string(estimateRegisters(kernel))};
  const CompileOptions options{
      .variant = request.variant,
      .recipe = request.recipe,
      .cpu = request.cpu,
      .sharedGranule = static_cast<uint32_t>(program.device().sharedGranule),
      .counterCount = map.map().counterCount,
      .coverageMap = map.map().text()};

  if (request.task == Request::Task::Summarize) {
    auto summary = summarizeKernel(kernel, options);
    if (!summary) return summary.takeError();
    return replyWith(*summary);
  }
  auto compiled = compileKernel(kernel, options);
  if (!compiled) return compiled.takeError();
  auto linked = linkSharedObject({compiled->object.data(), compiled->object.size()});
  if (!linked) return linked.takeError();
  return replyWith(compiled->summary, std::move(*linked), compiled->prospects);
}

}  // namespace

Reply answer(const Request& request, const image::Program& program) {
  const auto start = std::chrono::steady_clock::now();
  llvm::Expected<Reply> reply = tryToAnswer(request, program);
  if (!reply) return {.error = llvm::toString(reply.takeError())};
  reply->time = std::chrono::steady_clock::now() - start;
  return std::move(*reply);
}

}  // namespace hostwarp::compiler
