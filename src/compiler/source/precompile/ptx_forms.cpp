#include "compiler/source/precompile/ptx_forms.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/Support/Regex.h>

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// The first row whose pattern matches the whole name applies. In its PTX, \1 is a group of the
// match and <word> is the word as spell() has it. Without a semicolon, the operands follow in
// order.
struct IntrinsicRow {
  const char* pattern;
  const char* ptx;
};

// clang-format off
constexpr IntrinsicRow kMathForms[] = {
    {"(f|d)(add|sub|mul|div|rcp|sqrt)_(r.)",        R"(\2.<\3><ftz \1>.<\1>)"},
    {"fma(f?)_(r.)",                                R"(fma.<\2><ftz \1>.<\1>)"},
    {"fmaf_ieee_(r.)",                              R"(fma.<\1>.f32)"},
    {"(fma|sqrt)(f?)",                              R"(\1.rn<ftz \2>.<\2>)"},
    {"rsqrt(f?)",                                   R"(rsqrt.approx<ftz \1>.<\1>)"},
    {"f(min|max)(f?)",                              R"(\1<ftz \2>.<\2>)"},
    {"(floor|ceil|trunc)(f?)",                      R"(cvt.<\1><ftz \2>.<\2>.<\2>)"},
    {"saturatef",                                   R"(cvt<ftz f>.sat.f32.f32)"},
    {"llrint(f?)",                                  R"(cvt.rni.s64.<\1>)"},
    {"(float|double)2(u?int|u?ll)_(r.)",            R"(cvt.<\3>i<ftz \1>.<\2>.<\1>)"},
    {"(u?int|u?ll|double)2(float|double)_(r.)",     R"(cvt.<\3>.<\2>.<\1>)"},
    {"brev",                                        "brev.b32"},
    {"brevll",                                      "brev.b64"},
    {"byte_perm",                                   "{ .reg .b32 s; and.b32 s, $3, 0x7777; prmt.b32 $0, $1, $2, s; }"},
    {"(u?)mulhi",                                   R"(mul.hi.<\1int>)"},
    {"(u?)mul64hi",                                 R"(mul.hi.<\1ll>)"},
    {"(u?)mul24",                                   R"(mul24.lo.<\1int>)"},
    {"(u?)sad",                                     R"(sad.<\1int>)"},
    {"fast_(sin|cos)f",                             R"(\1.approx<ftz f>.f32)"},
    {"fast_fdividef",                               "div.approx<ftz f>.f32"},
    {"fast_log2f",                                  "lg2.approx<ftz f>.f32"},
    {"fast_(log|log10)f",                           R"(lg2.approx<ftz f>.f32 $0, $1; mul.rn<ftz f>.f32 $0, $0, <\1 of 2>;)"},
    {"fast_(exp|exp10)f",                           R"(mul.rn<ftz f>.f32 $0, $1, <log2 of \1>; ex2.approx<ftz f>.f32 $0, $0;)"},
    {"fast_powf",                                   "{ .reg .f32 t; lg2.approx<ftz f>.f32 t, $1; mul.rn<ftz f>.f32 t, t, $2;"
                                                    "  ex2.approx<ftz f>.f32 $0, t; }"},
    {"fast_tanf",                                   "{ .reg .f32 s, c; sin.approx<ftz f>.f32 s, $1; cos.approx<ftz f>.f32 c, $1;"
                                                    "  div.approx<ftz f>.f32 $0, s, c; }"},
};

constexpr IntrinsicRow kIntrinsicForms[] = {
    {"read.ptx.sreg.warpsize",                      "mov.u32 $0, WARP_SZ;"},
    {"read.ptx.sreg.(clock64|globaltimer)",         R"(mov.u64 $0, %\1;)"},
    {"read.ptx.sreg.(lanemask|cluster|globaltimer)[.](.*)", R"(mov.u32 $0, %\1_\2;)"},
    {"read.ptx.sreg.(.*)",                          R"(mov.u32 $0, %\1;)"},
    {"is_explicit_cluster",                         "mov.pred $0, %is_explicit_cluster;"},
    {"barrier.cta.(sync|arrive)(.aligned)?.(all|count)",     R"(barrier.\1\2)"},
    {"barrier.cta.red.popc(.aligned)?.(all|count)",          R"(barrier.red.popc\1.u32)"},
    {"barrier.cta.red.(and|or)(.aligned)?.(all|count)",      R"(barrier.red.\1\2.pred)"},
    {"(barrier.cluster.*|bar.warp.sync|membar.*|fence.sc.cluster|exit)", R"(\1)"},
    {"shfl.sync.(idx|up|down|bfly).[if]32",         R"(shfl.sync.\1.b32 $0, $2, $3, $4, $1;)"},
    {"shfl.(idx|up|down|bfly).[if]32",              R"(shfl.\1.b32)"},
    {"vote.ballot.sync",                            "vote.sync.ballot.b32 $0, $2, $1;"},
    {"vote.ballot",                                 "vote.ballot.b32"},
    {"vote.(all|any|uni).sync",                     R"(vote.sync.\1.pred $0, $2, $1;)"},
    {"vote.(all|any|uni)",                          R"(vote.\1.pred)"},
    {"match.any.sync.i(32|64)",                     R"(match.any.sync.b\1 $0, $2, $1;)"},
    {"match.all.sync.i(32|64)p",                    R"(match.all.sync.b\1 $0|$1, $3, $2;)"},
    {"redux.sync.(and|or|xor)",                     R"(redux.sync.\1.b32)"},
    {"redux.sync.(u?)(add|min|max)",                R"(redux.sync.\2.<\1int>)"},
    {"(activemask|fns|prmt)",                       R"(\1.b32)"},
    {"isspacep.shared.cluster",                     "isspacep.shared::cluster"},
    {"(isspacep.*)",                                R"(\1)"},
    {"(mapa|getctarank)",                           R"(\1.u64)"},
    {"cp.async.(c[ag]).shared.global.([0-9]+)",     R"(cp.async.\1.shared.global [$0], [$1], \2;)"},
    {"cp.async.(c[ag]).shared.global.([0-9]+).s",   R"(cp.async.\1.shared.global [$0], [$1], \2, $2;)"},
    {"cp.async.(commit|wait).(group|all)",          R"(cp.async.\1_\2)"},
    {"(add|mul|fma|div|rcp|sqrt)([.]r[nzmp])(.ftz)?.(f|d)",  R"(\1\2\3.<\4>)"},
    {"(div|rcp|sqrt|rsqrt|lg2|sin|cos).approx(.ftz)?.(f|d)", R"(\1.approx\2.<\3>)"},
};
// clang-format on

StringRef spell(StringRef word, bool flushSubnormals) {
  if (word.consume_front("ftz ")) return flushSubnormals && word.starts_with("f") ? ".ftz" : "";
  return StringSwitch<StringRef>(word)
      .Cases({"f", "float"}, "f32")
      .Cases({"", "d", "double"}, "f64")
      .Case("int", "s32")
      .Case("uint", "u32")
      .Case("ll", "s64")
      .Case("ull", "u64")
      .Case("rd", "rm")
      .Case("ru", "rp")
      .Case("floor", "rmi")
      .Case("ceil", "rpi")
      .Case("trunc", "rzi")
      .Case("log of 2", "0f3F317218")
      .Case("log10 of 2", "0f3E9A209B")
      .Case("log2 of exp", "0f3FB8AA3B")
      .Case("log2 of exp10", "0f40549A78")
      .Default(word);
}

unsigned resultCount(const Function& callee) {
  const Type* type = callee.getReturnType();
  return type->isStructTy() ? type->getStructNumElements() : !type->isVoidTy();
}

// Numbers operands from $0 upwards.
class OperandNumbering {
 public:
  std::string list(unsigned count) {
    SmallVector<std::string> names;
    while (names.size() < count) names.push_back("$" + utostr(next_++));
    return join(names, ", ");
  }
  std::string vector(unsigned count) { return "{" + list(count) + "}"; }

 private:
  unsigned next_ = 0;
};

std::optional<std::string> lookUp(ArrayRef<IntrinsicRow> forms, StringRef name,
                                  const Function& callee, bool flushSubnormals) {
  for (const IntrinsicRow& form : forms) {
    const Regex pattern("^" + std::string(form.pattern) + "$");
    if (!pattern.match(name)) continue;
    std::string ptx = pattern.sub(form.ptx, name);
    for (size_t open; (open = ptx.find('<')) != std::string::npos;) {
      const size_t length = ptx.find('>', open) - open;
      ptx.replace(open, length + 1, spell(ptx.substr(open + 1, length - 1), flushSubnormals).str());
    }
    if (ptx.find(';') == std::string::npos)
      ptx += " " + OperandNumbering().list(resultCount(callee) + callee.arg_size()) + ";";
    return ptx;
  }
  return std::nullopt;
}

std::optional<std::string> matrixMove(StringRef name, const Function& callee) {
  SmallVector<StringRef> parts;
  if (!Regex("^wmma.(m[0-9nk]+).(load.[abc]|store.d).(row|col).stride.(.*)$").match(name, &parts))
    return std::nullopt;
  const std::string opcode =
      join_items(".", "wmma", parts[2], "sync.aligned", parts[3], parts[1], parts[4]) + " ";
  OperandNumbering operands;
  const std::string loaded = operands.vector(resultCount(callee));
  const std::string address = "[" + operands.list(1) + "]";
  const std::string stored = operands.vector(callee.arg_size() - 2);
  return opcode + (resultCount(callee) ? loaded + ", " + address : address + ", " + stored) + ", " +
         operands.list(1) + ";";
}

// The intrinsic names the types of D and C if A and B are f16, and otherwise the type of A and B.
std::optional<std::string> matrixMultiply(StringRef name, const Function& callee) {
  SmallVector<StringRef> parts;
  if (!Regex("^wmma.(m([0-9]+)n([0-9]+)k[0-9]+).mma(.[a-z]+.popc)?(.(row|col).(row|col))([.]r.)?"
             "[.]([a-z]+[0-9]+)(.f16|.f32)?(.satfinite)?$")
           .match(name, &parts))
    return std::nullopt;
  const StringRef shape = parts[1], bitOperation = parts[4], layouts = parts[5],
                  rounding = parts[8], type = parts[9], halfAccumulator = parts[10],
                  saturation = parts[11];
  const bool isHalf = !halfAccumulator.empty();
  const StringRef sum = type == "f64" ? type : type.contains('f') ? "f32" : "s32";
  const std::string types =
      isHalf ? (type + halfAccumulator).str() : join_items(".", sum, type, type, sum);

  const unsigned m = std::stoi(parts[2].str()), n = std::stoi(parts[3].str());
  const unsigned inD = resultCount(callee), inC = !isHalf ? inD : halfAccumulator == ".f16" ? 4 : 8;
  const unsigned factors = callee.arg_size() - inC,
                 inA = isHalf ? factors / 2 : factors * m / (m + n);
  OperandNumbering operands;
  SmallVector<std::string> vectors;
  for (const unsigned count : {inD, inA, factors - inA, inC})
    vectors.push_back(operands.vector(count));
  return ("wmma.mma" + bitOperation + ".sync.aligned" + layouts + "." + shape + rounding + "." +
          types + saturation + " " + join(vectors, ", ") + ";")
      .str();
}

}  // namespace

std::optional<std::string> ptxFormOf(const Function& callee, bool flushSubnormals) {
  if (callee.getIntrinsicID() == Intrinsic::trap) return "trap;";
  StringRef name =
      callee.getIntrinsicID() ? Intrinsic::getBaseName(callee.getIntrinsicID()) : callee.getName();
  if (name.consume_front("__nv_")) return lookUp(kMathForms, name, callee, flushSubnormals);
  if (!name.consume_front("llvm.nvvm.")) return std::nullopt;
  if (auto ptx = matrixMove(name, callee)) return ptx;
  if (auto ptx = matrixMultiply(name, callee)) return ptx;
  return lookUp(kIntrinsicForms, name, callee, flushSubnormals);
}

}  // namespace hostwarp::compiler
