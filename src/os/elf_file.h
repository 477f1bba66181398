// A read-only view of a 64-bit ELF file. It is preloaded into every process that `hostwarp run`
// starts, so it uses libc alone and never allocates. Whatever is absent or damaged reads as empty.
#pragma once

#include <elf.h>

#include <span>
#include <string_view>

namespace hostwarp::os {

class ElfView {
 public:
  struct SymbolTable {
    std::span<const Elf64_Sym> symbols;
    std::string_view names;

    // Ends in a NUL.
    const char* nameOf(const Elf64_Sym& symbol) const;
    const Elf64_Sym* find(const char* name) const;
  };

  // The bytes must be aligned to 8.
  explicit ElfView(std::string_view bytes) : bytes_(bytes) {}

  std::string_view bytes() const { return bytes_; }

  // Null unless it is an ELF file.
  const Elf64_Ehdr* header() const;
  std::string_view section(const char* name) const;
  uint64_t sectionAddress(const char* name) const;
  const char* soname() const;
  SymbolTable symbols(Elf64_Word type) const;  // SHT_SYMTAB or SHT_DYNSYM.

  template <class Item>
  static std::span<const Item> viewAs(std::string_view bytes) {
    if (reinterpret_cast<uintptr_t>(bytes.data()) % alignof(Item) != 0) return {};
    return {reinterpret_cast<const Item*>(bytes.data()), bytes.size() / sizeof(Item)};
  }

  // Calls `visit` with the text of each dynamic entry that has the tag, such as DT_NEEDED.
  template <class Visit>
  void forEachDynamicString(Elf64_Sxword tag, Visit visit) const {
    const std::string_view strings = section(".dynstr");
    for (const Elf64_Dyn& entry : viewAs<Elf64_Dyn>(section(".dynamic")))
      if (entry.d_tag == tag) visit(stringAt(strings, entry.d_un.d_val));
  }

 private:
  static const char* stringAt(std::string_view strings, size_t offset);

  std::string_view range(uint64_t offset, uint64_t size) const;
  std::span<const Elf64_Shdr> sections() const;
  size_t findSection(const char* name) const;
  const char* sectionName(size_t section) const;
  std::string_view contents(size_t section) const;

  std::string_view bytes_;
};

class ElfFile : public ElfView {
 public:
  explicit ElfFile(const char* path);
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;
  ~ElfFile();
};

}  // namespace hostwarp::os
