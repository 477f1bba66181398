#include "ptx/operand_types.h"

#include <unordered_map>

#include "ptx/lexer.h"

namespace hostwarp::ptx {
namespace {

// A letter for each operand. T and U are the instruction's first and second type; t and u also take
// a wider register. W is T, or twice as wide with .wide. 4 is .u32, and - is not checked here.
std::string_view signatureOf(std::string_view opcode) {
  static const auto kSignatures = [] {
    std::unordered_map<std::string_view, std::string_view> signatures;
    const auto add = [&](std::string_view letters, std::initializer_list<Opcode> opcodes) {
      for (const Opcode name : opcodes) signatures[name.text()] = letters;
    };
    add("TTTT", {"add", "addc", "sub",  "subc", "madc", "mul24", "mad24",   "fma",   "div",
                 "rem", "abs",  "neg",  "min",  "max",  "sad",   "and",     "or",    "xor",
                 "not", "cnot", "brev", "prmt", "lop3", "rcp",   "sqrt",    "rsqrt", "sin",
                 "cos", "lg2",  "ex2",  "tanh", "mov",  "cvta",  "copysign"});
    add("WTTW", {"mul", "mad"});
    add("TT44", {"shl", "shr", "bfe"});
    add("TTT44", {"bfi", "shf"});
    add("TTTT4", {"shfl"});
    add("TT4", {"redux"});
    add("4T4", {"popc", "clz", "bfind", "match"});
    add("4TU4", {"dp4a", "dp2a"});
    add("-TT", {"setp", "testp"});
    add("TTT", {"selp"});
    add("TUU", {"set"});
    add("TTTU", {"slct"});
    add("tuu", {"cvt"});
    add("t", {"ld", "ldu"});
    add("-t", {"st"});
    add("T-T", {"atom"});
    add("-T", {"red"});
    return signatures;
  }();
  const auto found = kSignatures.find(opcode);
  return found == kSignatures.end() ? "" : found->second;
}

bool hasSuitableKind(Type declared, Type wanted) {
  if (infoOf(declared).kind == TypeKind::Bits || infoOf(wanted).kind == TypeKind::Bits) return true;
  // The assembler takes .f16x2 for an integer too.
  return isFloat(wanted) ? declared == wanted : !isFloat(declared) || declared == Type::F16x2;
}

}  // namespace

void requireOperandTypes(const Instruction& instruction, const Form& form, uint32_t line) {
  const std::string_view signature = signatureOf(instruction.opcode);
  if (form.types.empty()) return;
  for (size_t index = 0; index < std::min(signature.size(), instruction.operands.size()); ++index) {
    const char letter = signature[index];
    const bool isSecond = (letter == 'U' || letter == 'u') && form.types.size() > 1;
    const Type wanted = letter == '4' ? Type::U32 : form.types[isSecond];
    const unsigned bits = bitsOf(wanted) << (letter == 'W' && form.has("wide"));
    const bool takesWider = letter == 't' || letter == 'u';

    const Operand& operand = instruction.operands[index];
    const ParsedVariable* variable = operand.binding.variable;
    if (letter == '-' || operand.kind != Operand::Kind::Name || !variable ||
        variable->space != StateSpace::Reg || variable->vectorWidth != 1 ||
        variable->type == Type::Pred)
      continue;
    const unsigned declaredBits = bitsOf(variable->type);
    if ((takesWider ? declaredBits < bits : declaredBits != bits) ||
        !hasSuitableKind(variable->type, wanted)) {
      throw PtxError(line, "operand " + std::to_string(index + 1) + " of " +
                               inQuotes(instruction.mnemonic) + " cannot be a register of type " +
                               std::string(infoOf(variable->type).name));
    }
  }
}

}  // namespace hostwarp::ptx
