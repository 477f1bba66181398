#include "compiler/widen/records.h"

#include <llvm/Analysis/VectorUtils.h>

#include "compiler/analysis/records.h"
#include "compiler/widen/lane_addresses.h"
#include "compiler/widen/tables.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// Takes as many vectors as a record has words, each a row of records, and transposes the square
// that each column of records makes. x86 does that with few shuffles, all within 16 bytes.
Values transposeSquares(LaneBuilder& builder, Values rows) {
  const unsigned words = rows.size();
  const unsigned length = cast<FixedVectorType>(rows.front()->getType())->getNumElements();
  const auto interleave = [&](Value* a, Value* b, unsigned step, bool high) {
    SmallVector<int> indices;
    for (unsigned square = 0; square < length; square += words) {
      for (unsigned at = 0; at < words; ++at) {
        const unsigned word = high * words / 2 + at / (2 * step) * step + at % step;
        indices.push_back(square + word + at / step % 2 * length);
      }
    }
    return builder.CreateShuffleVector(a, b, indices);
  };
  for (unsigned step = 1; step < words; step *= 2) {
    Values next;
    for (unsigned index = 0; index < words / 2; ++index) {
      const unsigned first = index / step * 2 * step + index % step;
      for (const bool high : {false, true})
        next.push_back(interleave(rows[first], rows[first + step], step, high));
    }
    rows = std::move(next);
  }
  return rows;
}

Values loadTransposed(LaneBuilder& builder, Type* word, unsigned lanes,
                      function_ref<Value*(unsigned)> pointerOfLane,
                      unsigned bytes = Record::kBytes) {
  const unsigned words = 8 * Record::kBytes / word->getScalarSizeInBits();
  Type* type = FixedVectorType::get(word, words);
  SmallVector<Constant*, 4> isRead;
  for (unsigned index = 0; index < words; ++index)
    isRead.push_back(builder.getInt1(index * Record::kBytes / words < bytes));
  const auto load = [&](Value* pointer) -> Value* {
    if (bytes == Record::kBytes) return builder.CreateAlignedLoad(type, pointer, Align(1));
    return builder.CreateMaskedLoad(type, pointer, Align(1), ConstantVector::get(isRead),
                                    Constant::getNullValue(type));
  };
  Values rows;
  for (unsigned row = 0; row < words; ++row) {
    Values records;
    for (unsigned lane = row; lane < lanes; lane += words)
      records.push_back(load(pointerOfLane(lane)));
    rows.push_back(builder.joinRows(records));
  }
  return transposeSquares(builder, rows);
}

Value* recordOfLane(LaneBuilder& builder, Value* first, unsigned lane) {
  return builder.CreatePtrAdd(first, builder.getInt64(uint64_t{lane} * Record::kBytes));
}

// A vector of integers for each word of the record.
Values loadWords(Gang& gang, const LaneAddresses& addresses, const Record& record,
                 unsigned wordBytes) {
  LaneBuilder& builder = gang.builder;
  const unsigned words = Record::kBytes / wordBytes;
  const unsigned together = std::min(builder.geometry.width, builder.unit.bits / 8 / wordBytes);
  Type* word = builder.getIntNTy(8 * wordBytes);
  const Align alignment(together * wordBytes);

  // Masked-off lanes borrow the first active lane's index, so that they cannot fault.
  Value* indices = addresses.indices();
  if (!LaneBuilder::isKnownFull(gang.mask)) {
    Value* valid = builder.CreateExtractElement(indices, builder.firstLane(gang.mask));
    indices = builder.CreateSelect(gang.mask, indices, builder.splat(valid));
  }
  Type* indexType = indices->getType()->getScalarType();
  builder.CreateAlignedStore(indices, builder.scratch(0), alignment);

  const auto loadGroup = [&](Value* group) {
    Value* firstLane = builder.CreateMul(builder.CreateZExt(group, builder.getInt64Ty()),
                                         builder.getInt64(together));
    Value* groupIndices = builder.CreateGEP(indexType, builder.scratch(0), firstLane);
    const Values columns = loadTransposed(
        builder, word, together,
        [&](unsigned lane) {
          // Volatile, or LLVM would extract each from the vector, which is slower.
          Value* index = builder.CreateLoad(
              indexType, builder.CreateConstGEP1_32(indexType, groupIndices, lane), true);
          return builder.CreatePtrAdd(addresses.hostPointer(index), builder.getInt64(record.start));
        },
        record.bytes);
    for (const auto [index, column] : enumerate(columns)) {
      builder.CreateAlignedStore(
          column, builder.CreateGEP(word, builder.scratch(1 + index), firstLane), alignment);
    }
  };
  builder.repeat(builder.getInt32(0), builder.getInt32(builder.geometry.width / together),
                 loadGroup);

  Values vectors;
  for (unsigned index = 0; index < words; ++index) {
    vectors.push_back(
        builder.CreateAlignedLoad(builder.vectorType(word), builder.scratch(1 + index), alignment));
  }
  return vectors;
}

}  // namespace

Values loadRowOfRecords(LaneBuilder& builder, Value* first, Type* word) {
  return loadTransposed(builder, word, builder.geometry.row,
                        [&](unsigned lane) { return recordOfLane(builder, first, lane); });
}

void storeRowOfRecords(LaneBuilder& builder, Value* first, const Values& words) {
  const Values rows = transposeSquares(builder, words);
  const unsigned count = words.size();
  for (unsigned lane = 0; lane < builder.geometry.row; ++lane) {
    Value* record = builder.CreateShuffleVector(
        rows[lane % count], createSequentialMask(lane - lane % count, count, 0));
    builder.CreateAlignedStore(record, recordOfLane(builder, first, lane), Align(1));
  }
}

bool widenAsRecord(Gang& gang, const Access& access) {
  LaneBuilder& builder = gang.builder;
  if (gang.records.takeLater(access)) return true;
  if (builder.geometry.width < Record::kNarrowestGang || builder.isSparse(gang.mask) ||
      gang.environment.variant().registeredMemory)
    return false;
  const AddressPattern pattern = classifyAddress(access, gang.divergence);
  if (pattern.kind != AddressPattern::Scattered || readsSmallTable(gang, access, pattern))
    return false;
  const std::optional<Record> record = gang.records.start(access);
  if (!record) return false;

  const unsigned wordBytes =
      access.instruction->getDataLayout().getTypeStoreSize(access.componentType());
  const Values words = loadWords(gang, LaneAddresses(gang, access, pattern), *record, wordBytes);
  const auto* word = words.begin();
  for (LoadInst* load : record->loads) {
    const Access part(*load);
    SmallVector<Values> components;
    for (unsigned index = 0; index < part.components(); ++index)
      components.push_back(
          {builder.CreateBitCast(*word++, builder.vectorType(part.componentType()))});
    gang.defineComponents(*load, std::move(components));
  }
  return true;
}

}  // namespace hostwarp::compiler
