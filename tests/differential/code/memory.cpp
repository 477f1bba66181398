#include "code/memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

namespace hostwarp::differential {
namespace {

Type pointerTypeIn(Space space) {
  return space == Space::Shared ? Type::SharedPointer : Type::Pointer;
}

u64 bitsOf(const void* address) { return reinterpret_cast<u64>(address); }

// The model has one kind of address.
Pointer convert(Builder& code, const Pointer& from, Type type, Space space, const Spelling& text) {
  return {code.produce(type, text, {from.address},
                       [=](Block&, Thread& thread) { return from.address.of(thread); }),
          space};
}

void writeStore(Builder& code, const Pointer& to, const Value& word) {
  code.write({"st" + nameOf(to.space).ptx + ".u32 [$0], $1;", "*$0 = $1;"}, {to.address, word});
}

}  // namespace

Spelling nameOf(Space space) {
  const Spelling names[] = {{"", ""},
                            {".global", "global"},
                            {".shared", "shared"},
                            {".local", "local"},
                            {".const", "constant"}};
  return names[static_cast<size_t>(space)];
}

const char* cudaQualifierOf(Space space) {
  return space == Space::Global ? "__device__" : "__constant__";
}

Array declareLocal(Builder& code, u32 words) {
  const std::string name = code.freshName("array");
  code.declare({fmt::format(".local .align 4 .u32 {}[{}];", name, words),
                fmt::format("unsigned {}[{}];", name, words)});
  return {name, Space::Local, words, [at = code.reserveLocalWords(words)](Block&, Thread& thread) {
            return &thread.frame.local[at];
          }};
}

Array declareShared(Module& module, u32 words) {
  const std::string name = module.freshName("shared");
  module.declare({fmt::format(".shared .align 4 .u32 {}[{}];", name, words),
                  fmt::format("__shared__ unsigned {}[{}];", name, words)});
  const u32 at = std::exchange(module.sharedWords, module.sharedWords + words);
  return {name, Space::Shared, words, [at](Block& block, Thread&) { return &block.shared[at]; }};
}

Array declareReadOnly(Module& module, Space space, const std::vector<u32>& contents) {
  const std::string name = module.freshName(nameOf(space).cuda.c_str());
  std::vector<Spelling> words;
  for (const u32 word : contents) words.push_back(Value(word).name());
  const Spelling list = listOf(words);
  module.declare(
      {fmt::format("{} .align 4 .u32 {}[{}] = {{{}}};", nameOf(space).ptx, name, words.size(),
                   list.ptx),
       fmt::format("{} unsigned {}[] = {{{}}};", cudaQualifierOf(space), name, list.cuda)});
  return {name, space, static_cast<u32>(words.size()),
          [copy = std::make_shared<std::vector<u32>>(contents)](Block&, Thread&) {
            return copy->data();
          }};
}

Pointer startOf(Builder& code, const Array& array) {
  const Type type = pointerTypeIn(array.space);
  const Spelling text{fmt::format("mov.u{} $0, {};", 8 * bytesInPtx(type), array.name),
                      "$0 = " + array.name + ";"};
  return {code.produce(
              type, text, {},
              [=](Block& block, Thread& thread) { return bitsOf(array.start(block, thread)); }),
          array.space};
}

Pointer advance(Builder& code, const Pointer& from, const Value& index) {
  const char* form = from.address.type == Type::SharedPointer ? "lo" : "wide";
  const Spelling text{fmt::format("mad.{}.u32 $0, $2, 4, $1;", form), "$0 = $1 + $2;"};
  return {code.produce(from.address.type, text, {from.address, index},
                       [=](Block&, Thread& thread) {
                         return from.address.of(thread) + index.of(thread) * 4;
                       }),
          from.space};
}

Pointer elementOf(Builder& code, const Array& array, const Value& index) {
  return advance(code, startOf(code, array), index);
}

Value wordsBetween(Builder& code, const Pointer& first, const Pointer& last) {
  const char* ptx =
      first.address.type == Type::SharedPointer
          ? "sub.u32 $0, $2, $1; shr.u32 $0, $0, 2;"
          : "{ .reg .b64 gap; sub.u64 gap, $2, $1; shr.s64 gap, gap, 2; cvt.u32.u64 $0, gap; }";
  return code.produce(Type::Word, {ptx, "$0 = $2 - $1;"}, {first.address, last.address},
                      [=](Block&, Thread& thread) { return last.of(thread) - first.of(thread); });
}

Pointer toGeneric(Builder& code, const Pointer& pointer) {
  const std::string ptx = pointer.space == Space::Shared
                              ? "cvt.u64.u32 $0, $1; cvta.shared.u64 $0, $0;"
                              : "cvta" + nameOf(pointer.space).ptx + ".u64 $0, $1;";
  return convert(code, pointer, Type::Pointer, Space::Generic, {ptx, "$0 = $1;"});
}

Pointer toShort(Builder& code, const Pointer& pointer) {
  return convert(code, pointer, Type::ShortAddress, pointer.space,
                 {pointer.space == Space::Shared ? "mov.u32 $0, $1;" : "cvt.u32.u64 $0, $1;",
                  "$0 = __cvta_generic_to_" + nameOf(pointer.space).cuda + "($1);"});
}

Pointer fromShort(Builder& code, const Pointer& pointer) {
  return convert(code, pointer, pointerTypeIn(pointer.space), pointer.space,
                 {pointer.space == Space::Shared ? "mov.u32 $0, $1;" : "cvt.u64.u32 $0, $1;",
                  "$0 = (unsigned*)__cvta_" + nameOf(pointer.space).cuda + "_to_generic($1);"});
}

Value load(Builder& code, const Pointer& from, u32 wordsOn) {
  const Spelling text{fmt::format("ld{}.u32 $0, [$1 + {}];", nameOf(from.space).ptx, 4 * wordsOn),
                      fmt::format("$0 = $1[{}];", wordsOn)};
  return code.produce(Type::Word, text, {from.address},
                      [=](Block&, Thread& thread) { return from.of(thread)[wordsOn]; });
}

Value loadVolatile(Builder& code, const Pointer& from) {
  const Spelling text{"ld.volatile" + nameOf(from.space).ptx + ".u32 $0, [$1];",
                      "$0 = *(volatile unsigned*)$1;"};
  return code.produce(Type::Word, text, {from.address},
                      [=](Block&, Thread& thread) { return *from.of(thread); });
}

Value loadElement(Builder& code, const Pointer& from, const Value& index, bool isSigned, u32 bytes,
                  const Value& inside) {
  const Spelling forms[] = {{"u8 $0", "unsigned char"},
                            {"u16 $0", "unsigned short"},
                            {"u32 $0", "unsigned"},
                            {"v2.u32 {$0, $1}", "uint2"},
                            {"v4.u32 {$0, $2, $3, $1}", "uint4"}};
  const Spelling& form = forms[std::countr_zero(bytes)];
  const Value first = code.fresh(Type::Word), last = code.fresh(Type::Word);
  const Values operands{
      first,        last, code.fresh(Type::Word), code.fresh(Type::Word), code.fresh(Type::Pointer),
      from.address, index};
  const std::string element = fmt::format("(({}*)$5)[{}$6]", form.cuda, isSigned ? "(int)" : "");
  code.assign(first, 0);
  code.assign(last, 0);
  code.write({fmt::format("mad.wide.{}32 $4, $6, {}, $5;", isSigned ? 's' : 'u', bytes), ""},
             operands);
  code.predicated(inside, [&] {
    code.write({"ld" + nameOf(from.space).ptx + "." + form.ptx + ", [$4];",
                bytes <= 4 ? "$0 = " + element + ";"
                           : fmt::format("{{ {} whole = {}; $0 = whole.x, $1 = whole.{}; }}",
                                         form.cuda, element, bytes == 8 ? 'y' : 'w')},
               operands);
    code.modelEach([=](Block&, Thread& thread) {
      std::array<u32, 4> words{};
      const i64 offset = i64{static_cast<i32>(index.of(thread))} * bytes;
      std::memcpy(words.data(), reinterpret_cast<const char*>(from.of(thread)) + offset, bytes);
      first.set(thread, words[0]);
      if (bytes > 4) last.set(thread, words[bytes / 4 - 1]);
    });
  });
  return code.compute("add.u32", {first, last});
}

void store(Builder& code, const Pointer& to, const Value& word) {
  writeStore(code, to, word);
  code.modelEach([=](Block&, Thread& thread) { *to.of(thread) = word.of(thread); });
}

void storeInConflict(Builder& code, const Pointer& to, const Value& word) {
  writeStore(code, to, word);
  code.model([=](Block&, Threads& threads) {
    std::ranges::sort(threads, std::greater(), &Thread::index);
    for (Thread* thread : threads) *to.of(*thread) = word.of(*thread);
  });
}

void addAtomically(Builder& code, const Pointer& to, const Value& word) {
  code.write({"red" + nameOf(to.space).ptx + ".add.u32 [$0], $1;", "atomicAdd($0, $1);"},
             {to.address, word});
  code.modelEach([=](Block&, Thread& thread) { *to.of(thread) += word.of(thread); });
}

}  // namespace hostwarp::differential
