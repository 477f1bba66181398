#include "os/elf_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cstring>

#include "os/descriptor.h"

namespace hostwarp::os {
namespace {

std::string_view mapFile(const char* path) {
  const Descriptor file(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status;
  if (!file || fstat(file.get(), &status) != 0) return {};
  const void* start = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (start == MAP_FAILED) return {};
  return {static_cast<const char*>(start), size_t(status.st_size)};
}

}  // namespace

ElfFile::ElfFile(const char* path) : ElfView(mapFile(path)) {}

ElfFile::~ElfFile() {
  if (!bytes().empty()) munmap(const_cast<char*>(bytes().data()), bytes().size());
}

const Elf64_Ehdr* ElfView::header() const {
  const auto headers = viewAs<Elf64_Ehdr>(bytes_);
  const bool isElf = !headers.empty() && memcmp(headers[0].e_ident, ELFMAG, SELFMAG) == 0 &&
                     headers[0].e_ident[EI_CLASS] == ELFCLASS64;
  return isElf ? headers.data() : nullptr;
}

std::string_view ElfView::section(const char* name) const { return contents(findSection(name)); }

uint64_t ElfView::sectionAddress(const char* name) const {
  const size_t index = findSection(name);
  return index < sections().size() ? sections()[index].sh_addr : 0;
}

const char* ElfView::soname() const {
  const char* soname = "";
  forEachDynamicString(DT_SONAME, [&](const char* name) { soname = name; });
  return soname;
}

ElfView::SymbolTable ElfView::symbols(Elf64_Word type) const {
  const auto all = sections();
  for (size_t index = 0; index < all.size(); ++index)
    if (all[index].sh_type == type)
      return {viewAs<Elf64_Sym>(contents(index)), contents(all[index].sh_link)};
  return {};
}

const char* ElfView::SymbolTable::nameOf(const Elf64_Sym& symbol) const {
  return stringAt(names, symbol.st_name);
}

const Elf64_Sym* ElfView::SymbolTable::find(const char* name) const {
  for (const Elf64_Sym& symbol : symbols)
    if (strcmp(nameOf(symbol), name) == 0) return &symbol;
  return nullptr;
}

const char* ElfView::stringAt(std::string_view strings, size_t offset) {
  return offset < strings.size() && strings.back() == '\0' ? &strings[offset] : "";
}

std::string_view ElfView::range(uint64_t offset, uint64_t size) const {
  if (offset > bytes_.size() || size > bytes_.size() - offset) return {};
  return {bytes_.data() + offset, size};
}

std::span<const Elf64_Shdr> ElfView::sections() const {
  const Elf64_Ehdr* start = header();
  if (!start) return {};
  return viewAs<Elf64_Shdr>(range(start->e_shoff, start->e_shnum * sizeof(Elf64_Shdr)));
}

size_t ElfView::findSection(const char* name) const {
  size_t index = 0;
  while (index < sections().size() && strcmp(sectionName(index), name) != 0) ++index;
  return index;
}

const char* ElfView::sectionName(size_t section) const {
  return stringAt(contents(header()->e_shstrndx), sections()[section].sh_name);
}

std::string_view ElfView::contents(size_t section) const {
  const auto all = sections();
  if (section >= all.size() || all[section].sh_type == SHT_NOBITS) return {};
  return range(all[section].sh_offset, all[section].sh_size);
}

}  // namespace hostwarp::os
