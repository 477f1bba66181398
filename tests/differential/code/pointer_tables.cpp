#include "code/pointer_tables.h"

#include <fmt/core.h>

#include <algorithm>

namespace hostwarp::differential {
namespace {

// As one expression, so that a compiler sees a constant initialiser.
std::string inCuda(const Target& target) {
  return target.array.name + " + " + target.index.name().cuda;
}

Value readEntry(Builder& code, Type type, const Spelling& text, const std::vector<Target>& targets,
                const Value& pick) {
  return code.produce(type, text, {pick}, [=](Block& block, Thread& thread) {
    const Target& target = targets[pick.of(thread)];
    return reinterpret_cast<u64>(target.array.start(block, thread) + target.index.of(thread));
  });
}

}  // namespace

std::string loadEntry(const std::string& table, Space home, u32 bytes) {
  return fmt::format(
      "{{ .reg .b64 entry; mov.u64 entry, {}; mad.wide.u32 entry, $1, {}, entry; "
      "ld{}.b{} $0, [entry]; }}",
      table, bytes, nameOf(home).ptx, 8 * bytes);
}

Pointer pickFromLocalTable(Builder& code, const std::vector<Target>& targets, Form form,
                           u32 entriesPerStore, const Value& pick) {
  std::vector<Spelling> entries;
  Pointer entry;
  for (const Target& target : targets) {
    entry = elementOf(code, target.array, target.index);
    std::string cuda = inCuda(target);
    if (form == Form::Generic) entry = toGeneric(code, entry);
    if (form == Form::Short) {
      entry = toShort(code, entry);
      cuda = fmt::format("(unsigned)__cvta_generic_to_{}({})", nameOf(entry.space).cuda, cuda);
    }
    entries.push_back({entry.address.name().ptx, cuda});
  }

  const Type type = entry.address.type;
  const u32 bytes = bytesInPtx(type), count = std::min(entriesPerStore, 16 / bytes);
  const std::string table = code.freshName("table");
  code.declare({fmt::format(".local .align 16 .b8 {}[{}];", table, bytes * entries.size()), ""});
  for (u32 first = 0; first < entries.size(); first += count) {
    const std::string list = listOf({&entries[first], &entries[first] + count}).ptx;
    code.write(
        {fmt::format("st.local{}.b{} [{} + {}], {};", count > 1 ? fmt::format(".v{}", count) : "",
                     8 * bytes, table, first * bytes, count > 1 ? "{" + list + "}" : list),
         ""});
  }
  const Spelling text{loadEntry(table, Space::Local, bytes),
                      fmt::format("{{ {} table[] = {{{}}}; $0 = table[$1]; }}", nameOf(type).cuda,
                                  listOf(entries).cuda)};
  const Pointer picked{readEntry(code, type, text, targets, pick), entry.space};
  return form == Form::Short ? fromShort(code, picked) : picked;
}

Pointer pickFromModuleTable(Builder& code, Module& module, const std::vector<Target>& targets,
                            Space home, const Value& pick) {
  std::vector<Spelling> entries;
  for (const Target& target : targets) {
    entries.push_back({fmt::format("generic({}) + {}", target.array.name, 4 * target.index.bits),
                       inCuda(target)});
  }
  const std::string table = module.freshName("table");
  const Spelling list = listOf(entries);
  module.declare(
      {fmt::format("{} .align 8 .u64 {}[{}] = {{{}}};", nameOf(home).ptx, table, entries.size(),
                   list.ptx),
       fmt::format("{} unsigned* {}[] = {{{}}};", cudaQualifierOf(home), table, list.cuda)});
  const Spelling text{loadEntry(table, home, 8), "$0 = " + table + "[$1];"};
  return {readEntry(code, Type::Pointer, text, targets, pick), Space::Generic};
}

}  // namespace hostwarp::differential
