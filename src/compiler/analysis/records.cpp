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

  // Only bytes that the thread really reads may be touched.
  const auto isComplete = [&](int64_t start) {
    return all_of(seq<int64_t>(Record::kBytes / bytes),
                  [&](int64_t index) { return byOffset.contains(start + index * bytes); });
  };
  for (int64_t start = 0; start > -int64_t{Record::kBytes}; start -= bytes) {
    if (!isComplete(start)) continue;
    Record record{start};
    for (int64_t offset = 0; offset < Record::kBytes; offset += bytes)
      record.loads.push_back(byOffset[start + offset]);
    later_.insert_range(record.loads);
    later_.erase(first);
    return record;
  }
  return std::nullopt;
}

}  // namespace hostwarp::compiler
