// Textures and surfaces. This reads the operands; the device library does the rest.
#include "abi/texture.h"
#include "compiler/ptx/floats.h"
#include "compiler/ptx/instructions/memory.h"

namespace hostwarp::compiler::lowering {
namespace {

using abi::Boundary;
using abi::TextureShape;

struct TextureGeometry {
  explicit TextureGeometry(const Op& op) {
    const Modifier name = op.oneOf({"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"});
    isLayered = name.text().starts_with('a');
    shape = name == "cube" || name == "acube" ? TextureShape::Cube
            : name == "3d"                    ? TextureShape::Volume
                                              : TextureShape::Plane;
    axes = shape == TextureShape::Cube ? 3 : name.text()[isLayered] - '0';
  }

  TextureShape shape;
  unsigned axes;
  bool isLayered;
};

// The library takes and gives vectors of four. What is missing is zero.
Value* vectorOf(Builder& b, ArrayRef<Value*> elements, Type type) {
  Value* vector = llvm::Constant::getNullValue(llvm::FixedVectorType::get(b.typeOf(type), 4));
  for (const auto [i, element] : llvm::enumerate(elements))
    vector = b.CreateInsertElement(vector, b.CreateBitCast(element, b.typeOf(type)), i);
  return vector;
}

// The first words of a vector, which may be padded. A lone word needs no braces.
ValueList readWords(Op& op, const Operand& vector, unsigned count, Type type) {
  ValueList words = op.readVector(vector, type, std::max(count, componentCount(vector)));
  words.truncate(count);
  return words;
}

Value* readObject(Op& op, const Operand& address, size_t parts) {
  if (address.kind != Operand::Kind::Address || address.elements.size() < parts)
    op.fail("expected a texture or surface in brackets");
  const ptx::ParsedVariable* holder = address.elements[0].binding.variable;
  if (address.elements.size() > parts || !holder || holder->space != StateSpace::Reg)
    op.fail("references and samplers are not supported: use a texture or surface object");
  return op.b.CreateIntToPtr(op.read(address.elements[0], Type::U64), op.b.getPtrTy());
}

// The operand [object, {layer, coordinates}].
struct TextureOperand : TextureGeometry {
  TextureOperand(Op& op, size_t position, Type type)
      : TextureGeometry(op), object(readObject(op, op.operand(position), 2)) {
    const Operand& vector = op.operand(position).elements[1];
    const ValueList words = readWords(op, vector, isLayered + axes, type);
    layer = isLayered ? readWords(op, vector, 1, Type::U32)[0] : op.b.getInt32(0);
    coordinates = vectorOf(op.b, ArrayRef(words).drop_front(isLayered), type);
  }

  // Another operand with a word for each axis.
  Value* readPerAxis(Op& op, size_t position, Type type) const {
    return vectorOf(op.b, readWords(op, op.operand(position), axes, type), type);
  }

  Value *object, *layer, *coordinates;
};

// The last operands: perhaps offsets, and perhaps a value that only depth textures compare with.
Value* readOffsets(Op& op, const TextureOperand& place, size_t position) {
  const bool hasOffsets =
      position < op.operandCount() && op.operand(position).kind == Operand::Kind::Vector;
  Value* offsets =
      hasOffsets ? place.readPerAxis(op, position, Type::S32) : vectorOf(op.b, {}, Type::S32);
  if (position + hasOffsets < op.operandCount()) op.read(position + hasOffsets, Type::F32);
  return offsets;
}

Value* callForTexel(Builder& b, const char* function, ArrayRef<Value*> arguments) {
  return b.call(function, llvm::FixedVectorType::get(b.getInt32Ty(), 4), arguments);
}

// A predicate after the result says that the texel is resident, as all are.
void writeTexel(Op& op, Value* texel) {
  Builder& b = op.b;
  ValueList channels;
  for (unsigned i = 0; i < 4; ++i) channels.push_back(b.CreateExtractElement(texel, i));
  if (op.type() == Type::F16 || op.type() == Type::F16x2)
    for (Value*& channel : channels)
      channel = narrow(b, b.CreateBitCast(channel, b.getFloatTy()), Type::F16);
  if (op.type() == Type::F16x2)
    channels = {b.join({channels[0], channels[1]}), b.join({channels[2], channels[3]})};

  const Operand& target = op.operand(0);
  if (target.kind != Operand::Kind::Pair) return op.writeVector(channels);
  op.writeVector(target.elements[0], channels);
  op.write(target.elements[1], b.getTrue());
}

Value* readDetail(Op& op, const TextureOperand& place) {
  Builder& b = op.b;
  if (op.has("level"))
    return b.call("textureDetail", b.getInt32Ty(), {place.object, op.read(2, Type::F32)});
  if (!op.has("grad")) return b.call("textureBaseDetail", b.getInt32Ty(), place.object);
  return b.call(
      "textureGradientDetail", b.getInt32Ty(),
      {place.object, place.coordinates, place.readPerAxis(op, 2, Type::F32),
       place.readPerAxis(op, 3, Type::F32), b.getInt1(place.shape == TextureShape::Cube)});
}

// Calls `access` with the address of a surface instruction's bytes, if they are to be touched.
void accessSurface(Op& op, size_t position, llvm::function_ref<void(Value*)> access) {
  Builder& b = op.b;
  const TextureOperand place(op, position, Type::S32);
  const Boundary boundary = op.has("trap")    ? Boundary::Trap
                            : op.has("clamp") ? Boundary::Clamp
                                              : Boundary::Zero;
  Value* const arguments[] = {place.object, place.coordinates, place.layer,
                              b.getInt32(op.vectorWidth() * bytesOf(op.type())),
                              b.enumerator(boundary)};
  op.body.when(b.call("surfaceAdmits", b.getInt1Ty(), arguments),
               [&] { access(b.call("surfaceAddress", b.getPtrTy(), arguments)); });
}

llvm::Type* surfaceDataType(Op& op) {
  llvm::Type* element = op.b.typeOf(op.type());
  return op.vectorWidth() == 1 ? element : llvm::FixedVectorType::get(element, op.vectorWidth());
}

// Rows are packed, so an access that is aligned in its row need not be in memory.
constexpr llvm::Align kSurfaceAlignment;

}  // namespace

void lowerTextureSample(Op& op) {
  const TextureOperand place(op, 1, Type::F32);
  Value* detail = readDetail(op, place);
  Value* offsets = readOffsets(op, place, 2 + op.has("level") + 2 * op.has("grad"));
  const char* function = place.shape == TextureShape::Cube     ? "sampleCube"
                         : place.shape == TextureShape::Volume ? "sampleVolume"
                                                               : "samplePlane";
  writeTexel(op, callForTexel(op.b, function,
                              {place.object, place.coordinates, offsets, place.layer, detail}));
}

void lowerTextureFetch(Op& op) {
  Builder& b = op.b;
  const TextureOperand place(op, 1, Type::S32);
  Value* level = op.has("level") ? op.readWord(2) : b.getInt32(0);
  Value* at = b.CreateAdd(place.coordinates, readOffsets(op, place, 2 + op.has("level")));
  writeTexel(op,
             op.has("1d")
                 ? callForTexel(b, "fetchFromBuffer",
                                {place.object, b.CreateExtractElement(at, uint64_t{0})})
                 : callForTexel(b, "fetchFromArray",
                                {place.object, at, place.layer, level, b.enumerator(place.shape)}));
}

void lowerTextureGather(Op& op) {
  const TextureOperand place(op, 1, Type::F32);
  const size_t channel = std::string_view("rgba").find(op.oneOf({"r", "g", "b", "a"}).text());
  writeTexel(op, callForTexel(op.b, "gatherTexels",
                              {place.object, place.coordinates, readOffsets(op, place, 2),
                               place.layer, op.b.getInt32(channel)}));
}

void lowerTextureSize(Op& op) {
  Builder& b = op.b;
  const unsigned axis = op.has("width") ? 0 : op.has("height") ? 1 : 2;
  Value* level = op.has("level") ? op.readWord(2) : b.getInt32(0);
  op.write(b.call("textureSize", b.getInt32Ty(),
                  {readObject(op, op.operand(1), 1), b.getInt32(axis), level}));
}

void lowerSurfaceLoad(Op& op) {
  Builder& b = op.b;
  llvm::Type* type = surfaceDataType(op);
  Value* result = op.body.registers.allocate(type, llvm::Align(16));
  b.CreateStore(llvm::Constant::getNullValue(type), result);
  accessSurface(op, 1, [&](Value* address) {
    b.CreateStore(b.CreateAlignedLoad(type, address, kSurfaceAlignment), result);
  });
  Value* data = b.CreateLoad(type, result);
  ValueList elements;
  for (unsigned i = 0; i < op.vectorWidth(); ++i)
    elements.push_back(type->isVectorTy() ? b.CreateExtractElement(data, i) : data);
  op.writeVector(elements);
}

void lowerSurfaceStore(Op& op) {
  const ValueList elements = op.readVector(1, op.type(), op.vectorWidth());
  accessSurface(op, 0, [&](Value* address) {
    storeElements(op.b, address, elements)->setAlignment(kSurfaceAlignment);
  });
}

void lowerSurfaceReduction(Op& op) {
  Value* operand = op.readVector(1, op.type(), 1)[0];
  accessSurface(op, 0, [&](Value* address) { updateAtomically(op, address, operand); });
}

}  // namespace hostwarp::compiler::lowering
