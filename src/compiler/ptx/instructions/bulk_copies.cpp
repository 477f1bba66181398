// Bulk copies, with and without tensor maps. The engine performs them: each is one call here.
#include <bit>

#include "abi/bulk_copy.h"
#include "compiler/ptx/instructions/memory.h"

namespace hostwarp::compiler::lowering {
namespace {

using abi::BulkCopy;
using abi::BulkForm;

// The operands of __hw_copy_bulk.
class BulkOperands {
 public:
  explicit BulkOperands(Op& op) : op_(op), b(op.b), words_(kWords, b.getInt64(0)) {
    using enum abi::BulkReduction;
    constexpr struct {
      Modifier name;
      abi::BulkReduction reduction;
    } kReductions[] = {{"add", Add}, {"min", Min}, {"max", Max}, {"inc", Inc},
                       {"dec", Dec}, {"and", And}, {"or", Or},   {"xor", Xor}};
    for (const auto& [name, reduction] : kReductions)
      if (op.has(name)) form.reduction = reduction;
    if (op.has("bulk_group")) form.direction = BulkForm::Store;
    if (op.has("prefetch")) form.direction = BulkForm::Prefetch;
  }

  void set(size_t offset, Value* value) {
    if (value->getType()->isPointerTy())
      value = b.CreatePtrToInt(value, b.module().getDataLayout().getIntPtrType(value->getType()));
    Value*& word = words_[offset / sizeof(uint64_t)];
    word = b.CreateOr(word, b.CreateShl(b.resize(value, 64), offset % sizeof(uint64_t) * 8));
  }
  void setShared(size_t offset, size_t position) {
    set(offset, op_.address(position, StateSpace::Shared));
  }
  void readMulticast(size_t position) {
    form.isMulticast = op_.has("multicast::cluster");
    if (form.isMulticast) set(offsetof(BulkCopy, blocks), op_.read(position, Type::B16));
  }

  void issue() {
    set(offsetof(BulkCopy, form), b.getInt64(std::bit_cast<uint64_t>(form)));
    b.call("__hw_copy_bulk", b.getVoidTy(), words_);
  }

  BulkForm form;

 private:
  static constexpr size_t kWords = offsetof(BulkCopy, firstSite) / sizeof(uint64_t);

  Op& op_;
  Builder& b;
  ValueList words_;
};

abi::ElementType elementTypeOf(Type type) {
  using enum abi::ElementType;
  if (isFloat(type))
    return type == Type::F16 ? F16 : type == Type::BF16 ? BF16 : type == Type::F32 ? F32 : F64;
  if (bitsOf(type) == 64) return isSigned(type) ? S64 : U64;
  return isSigned(type) ? S32 : U32;
}

void readByteMasks(Op& op, BulkOperands& request) {
  Builder& b = op.b;
  Value* whole = b.getInt32(BulkCopy::kWholeUnit);
  const auto set = [&](size_t offset, Value* mask) { request.set(offset, b.resize(mask, 16)); };
  const bool ignoresEnds = op.has("ignore_oob");
  set(offsetof(BulkCopy, linear.ofEachUnit),
      op.has("cp_mask") ? op.read(op.operandCount() - 1, Type::B16) : whole);
  set(offsetof(BulkCopy, linear.ofFirstUnit),
      ignoresEnds ? b.CreateShl(whole, op.readWord(3)) : whole);
  set(offsetof(BulkCopy, linear.ofLastUnit),
      ignoresEnds ? b.CreateLShr(whole, op.readWord(4)) : whole);
}

// [map, {coordinates}]
void readBox(Op& op, size_t position, BulkOperands& request) {
  BulkForm& form = request.form;
  form.rank = op.oneOf({"1d", "2d", "3d", "4d", "5d"}).text()[0] - '0';
  form.layout = !op.oneOf({"im2col", "im2col_no_offs"}).empty() ? BulkForm::Im2col
                : op.has("tile::gather4")                       ? BulkForm::FourRows
                                                                : BulkForm::Tile;
  const Operand& box = op.operand(position);
  if (box.kind != Operand::Kind::Address || box.elements.size() != 2)
    op.fail("expected a tensor map and coordinates in brackets");
  request.set(offsetof(BulkCopy, address), op.pointerTo(box.elements[0], StateSpace::Generic));
  const unsigned count = form.layout == BulkForm::FourRows ? 5 : form.rank;
  for (const auto [i, value] : llvm::enumerate(op.readVector(box.elements[1], Type::S32, count)))
    request.set(offsetof(BulkCopy, box.coordinates) + i * sizeof(int32_t), value);
}

}  // namespace

void lowerBulkCopy(Op& op) {
  Builder& b = op.b;
  BulkOperands request(op);
  BulkForm& form = request.form;
  const bool isStore = form.direction == BulkForm::Store;
  form.isWithinCluster = !op.has("global");
  if (op.has("reduce")) form.type = elementTypeOf(op.type());
  Value* other =
      op.address(isStore ? 0 : 1, form.isWithinCluster ? StateSpace::Shared : StateSpace::Global);
  request.set(offsetof(BulkCopy, address), b.CreateAddrSpaceCast(other, b.getPtrTy()));
  request.setShared(offsetof(BulkCopy, shared), isStore ? 1 : 0);
  request.set(offsetof(BulkCopy, linear.bytes), op.readWord(2));
  readByteMasks(op, request);
  if (!isStore) request.setShared(offsetof(BulkCopy, mbarrier), op.has("ignore_oob") ? 5 : 3);
  request.readMulticast(4);
  request.issue();
}

void lowerTensorCopy(Op& op) {
  BulkOperands request(op);
  const bool isLoad = request.form.direction == BulkForm::Load;
  size_t next = 0;
  if (isLoad) request.setShared(offsetof(BulkCopy, shared), next++);
  readBox(op, next++, request);
  if (isLoad) request.setShared(offsetof(BulkCopy, mbarrier), next++);
  if (op.has("bulk_group")) request.setShared(offsetof(BulkCopy, shared), next++);
  if (op.has("im2col")) {
    const ValueList offsets = op.readVector(next++, Type::B16, request.form.rank - 2);
    for (const auto [i, offset] : llvm::enumerate(offsets))
      request.set(offsetof(BulkCopy, box.pixelOffsets) + i * sizeof(uint16_t), offset);
  }
  request.readMulticast(next);
  request.issue();
}

}  // namespace hostwarp::compiler::lowering
