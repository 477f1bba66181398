#include "compiler/ptx/inline_ptx.h"

#include "compiler/ptx/body_lowering.h"
#include "compiler/ptx/inline_text.h"
#include "ptx/lexer.h"
#include "ptx/scopes.h"

namespace hostwarp::compiler {

using namespace lowering;

struct InlinePtx::State : OuterNames {
  explicit State(llvm::Function& function) : body(function, *this) {}

  GlobalSymbol find(std::string_view name) override {
    return {body.builder.module().getNamedValue(name)};
  }
  GlobalSymbol findHoisted(const ptx::ParsedVariable& variable) override {
    return find(variable.name);
  }

  Type typeFor(llvm::Type* type) const {
    const uint64_t bits = body.builder.module().getDataLayout().getTypeSizeInBits(type);
    const std::optional<Type> found =
        bits == 1 ? Type::Pred : ptx::typeNamed(".b" + std::to_string(bits));
    if (!found) throw ptx::PtxError(1, "an operand has " + std::to_string(bits) + " bits");
    return *found;
  }

  Register& declareOperand(size_t number, llvm::Type* type) {
    ptx::ParsedVariable& variable = operands.emplace_back();
    variable.name = texts.emplace_back(nameOfOperand(number));
    variable.space = StateSpace::Reg;
    variable.type = typeFor(type);
    scopes.declare(variable);
    return body.registerOf(variable);
  }

  void bind(Register& target, Value* value) {
    Builder& b = body.builder;
    if (value->getType()->isPointerTy() || value->getType()->isVectorTy() ||
        value->getType()->is16bitFPTy())
      value = b.CreateBitOrPointerCast(value, b.getIntNTy(target.bits));
    body.registers.write(target, value);
  }

  // Registers that are declared outside braces, or in braces left open, reach later strings.
  void keepOpenRegisters(ArrayRef<ptx::Statement> statements) {
    body.noteWrites(statements, [&](const ptx::ParsedVariable& variable, Register& target) {
      target.outlivesText =
          !variable.name.starts_with(kOperandPrefix) && scopes.isVisible(variable);
    });
  }

  llvm::SmallVector<Value*> lower(llvm::StringRef text, ArrayRef<llvm::Type*> outputs,
                                  ArrayRef<Value*> inputs, ArrayRef<Value*> tiedInputs) {
    dialect = {};
    if (!text.starts_with(kForEveryDevice)) dialect.target.capability = device->capability;
    std::vector<std::string> spellings;
    llvm::SmallVector<Register*> results;
    for (const auto [i, type] : llvm::enumerate(outputs)) {
      results.push_back(&declareOperand(i, type));
      spellings.push_back(nameOfOperand(i));
      if (i < tiedInputs.size() && tiedInputs[i]) bind(*results.back(), tiedInputs[i]);
    }
    for (Value* input : inputs) {
      if (std::string literal = literalFor(*input); !literal.empty()) {
        spellings.push_back(std::move(literal));
        continue;
      }
      bind(declareOperand(spellings.size(), input->getType()), input);
      spellings.push_back(nameOfOperand(spellings.size()));
    }

    std::vector<ptx::Statement>& statements =
        parsed.emplace_back(ptx::parseStatements(texts.emplace_back(substitute(text, spellings))));
    scopes.resolve(statements);
    keepOpenRegisters(statements);
    body.lower(statements);
    body.endInsertion();

    Builder& b = body.builder;
    llvm::SmallVector<Value*> values;
    for (const auto [result, type] : llvm::zip(results, outputs)) {
      const bool isPlain = type->isIntegerTy() || type->isFloatTy() || type->isDoubleTy();
      Value* value = body.registers.read(*result, isPlain ? type : b.getIntNTy(result->bits));
      values.push_back(b.CreateBitOrPointerCast(value, type));
    }
    body.registers.commit();
    return values;
  }

  BodyLowering body;
  ptx::Scopes scopes;
  // The two above point into these.
  std::deque<std::string> texts;
  std::deque<ptx::ParsedVariable> operands;
  std::deque<std::vector<ptx::Statement>> parsed;
};

InlinePtx::InlinePtx(llvm::Function& function, const abi::DeviceProfile& device, bool mayFuse)
    : state_(std::make_unique<State>(function)) {
  state_->device = &device;
  state_->mayFuse = mayFuse;
}

InlinePtx::~InlinePtx() = default;

llvm::Expected<llvm::SmallVector<Value*>> InlinePtx::lower(llvm::IRBuilderBase& builder,
                                                           llvm::StringRef text,
                                                           ArrayRef<llvm::Type*> outputs,
                                                           ArrayRef<Value*> inputs,
                                                           ArrayRef<Value*> tiedInputs) {
  llvm::Instruction& next = *builder.GetInsertPoint();
  const llvm::DebugLoc location = builder.getCurrentDebugLocation();
  state_->body.beginInsertion(next);
  state_->body.builder.SetCurrentDebugLocation(location);
  try {
    llvm::SmallVector<Value*> values = state_->lower(text, outputs, inputs, tiedInputs);
    builder.SetInsertPoint(&next);
    builder.SetCurrentDebugLocation(location);
    return values;
  } catch (const ptx::PtxError& error) {
    return llvm::createStringError("inline PTX " + ptx::inQuotes(text) + ", " + error.what());
  }
}

}  // namespace hostwarp::compiler
