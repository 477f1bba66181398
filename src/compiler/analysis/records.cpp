#include "compiler/analysis/records.h"

#include <map>

#include "compiler/analysis/address_sum.h"
#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr unsigned kMostInstructionsApart = 150;

bool mayChangeMemory(const Instruction& instruction) {
  const Primitive primitive = primitiveOf(&instruction);
  return instruction.mayWriteToMemory() && primitive != Primitive::CheckAligned &&
         primitive != Primitive::Count && primitive != Primitive::Save &&
         primitive != Primitive::Restore && primitive != Primitive::Prefetch &&
         primitive != Primitive::PrefetchSteps;
}

}  // namespace

std::optional<Record> RecordFinder::start(const Access& access) {
  auto* first = dyn_cast<LoadInst>(access.instruction);
  const DataLayout& layout = access.instruction->getDataLayout();
  const int64_t bytes = access.bytes();
  const int64_t wordBytes = layout.getTypeStoreSize(access.componentType());
  if (!first || access.isOrdered() || (wordBytes != 4 && wordBytes != 8) || Record::kBytes % bytes)
    return std::nullopt;

  const AddressSum origin(access.address(), AddressSum::Exact);
  std::map<int64_t, LoadInst*> byOffset{{0, first}};
  Instruction* next = first->getNextNode();
  for (unsigned count = 0; next && count < kMostInstructionsApart && !mayChangeMemory(*next);
       ++count, next = next->getNextNode()) {
    auto* load = dyn_cast<LoadInst>(next);
    if (!load || load->getPointerOperandType() != first->getPointerOperandType() ||
        layout.getTypeStoreSize(load->getType()) != uint64_t(bytes) ||
        layout.getTypeStoreSize(load->getType()->getScalarType()) != uint64_t(wordBytes) ||
        later_.contains(load))
      continue;
    const AddressSum sum(Access(*load).address(), AddressSum::Exact);
    if (sum.terms == origin.terms) byOffset.emplace(sum.constant - origin.constant, load);
  }

  // Only bytes that the thread really reads may be touched. Three words will do, as in a float3.
  for (const int64_t length : {int64_t{Record::kBytes}, Record::kBytes - int64_t{4}}) {
    for (int64_t start = 0; length % bytes == 0 && start > -length; start -= bytes) {
      Record record{start};
      for (int64_t at = start; at < start + length && byOffset.contains(at); at += bytes)
        record.loads.push_back(byOffset[at]);
      if (std::ssize(record.loads) * bytes < length) continue;
      record.bytes = length;
      later_.insert_range(record.loads);
      later_.erase(first);
      return record;
    }
  }
  return std::nullopt;
}

}  // namespace hostwarp::compiler
