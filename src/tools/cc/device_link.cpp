#include "tools/cc/device_link.h"

#include <set>

#include <llvm/Object/Archive.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/FileSystem.h>

#include "image/open.h"

namespace hostwarp::cc {
namespace {

namespace object = llvm::object;

// Clang's names, which are also nvcc's.
constexpr llvm::StringRef kSection = "__nv_relfatbin", kHookPrefix = "__cudaRegisterLinkedBinary";
constexpr size_t kUnitAlignment = 8;

// MODULE is the path of the linked module. Each hook is an alias of registerUnit.
constexpr const char* kRegistration = R"(
void** __cudaRegisterFatBinary(const void*);
void __cudaRegisterFatBinaryEnd(void**);
void __cudaUnregisterFatBinary(void**);
int atexit(void (*)(void));

static const unsigned char module[] __attribute__((section(".nv_fatbin"), aligned(8))) = {
#embed MODULE
};
static const struct { int magic, version; const void *image, *unused; } wrapper = {0x466243b1, 1, module};
static void** handle;

static void unregisterModule(void) { __cudaUnregisterFatBinary(handle); }
static void registerUnit(void (*registerGlobals)(void**)) {
  if (!handle) handle = __cudaRegisterFatBinary(&wrapper), atexit(unregisterModule);
  registerGlobals(handle);
  __cudaRegisterFatBinaryEnd(handle);
}
)";

}  // namespace

void RelocatableUnits::addObject(llvm::MemoryBufferRef bytes) {
  if (llvm::identify_magic(bytes.getBuffer()) != llvm::file_magic::elf_relocatable) return;
  const std::string name = bytes.getBufferIdentifier().str();
  const auto file = orFail(object::ObjectFile::createObjectFile(bytes), name);
  Object found;
  for (const object::SectionRef section : file->sections())
    if (orFail(section.getName(), name) == kSection)
      found.code = orFail(section.getContents(), name);
  for (const object::SymbolRef symbol : file->symbols()) {
    const llvm::StringRef hook = orFail(symbol.getName(), name);
    if (!hook.starts_with(kHookPrefix)) continue;
    const bool isCalled = orFail(symbol.getFlags(), name) & object::SymbolRef::SF_Undefined;
    (isCalled ? found.hooks : definedHooks_).push_back(hook.str());
  }
  if (found.hooks.empty() || found.code.empty()) return;
  if (!image::isContainer(found.code.c_str()))
    throw CcFailure(
        name + " has relocatable device code from nvcc; build all such files with one compiler");
  objects_.push_back(std::move(found));
}

void RelocatableUnits::addFile(const std::string& path) {
  const auto file = orFail(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(path)), path);
  if (llvm::identify_magic(file->getBuffer()) != llvm::file_magic::archive) return addObject(*file);
  const auto archive = orFail(object::Archive::create(*file), path);
  llvm::Error error = llvm::Error::success();
  for (const object::Archive::Child& member : archive->children(error))
    addObject(orFail(member.getMemoryBufferRef(), path));
  if (error) throw CcFailure(path + ": " + llvm::toString(std::move(error)));
}

void RelocatableUnits::addLibrary(const std::string& name, const CommandWords& folders) {
  for (const std::string& folder : folders) {
    const std::string stem = (llvm::Twine(folder) + "/lib" + name).str();
    if (llvm::sys::fs::exists(stem + ".so")) return;
    if (llvm::sys::fs::exists(stem + ".a")) return addFile(stem + ".a");
  }
}

std::vector<const RelocatableUnits::Object*> RelocatableUnits::unclaimed() const {
  std::vector<const Object*> objects;
  for (const Object& object : objects_)
    if (!llvm::is_contained(definedHooks_, object.hooks.front())) objects.push_back(&object);
  return objects;
}

void RelocatableUnits::link(const std::string& object, Tools& tools) const {
  std::set<std::string_view> seen;  // A library may be named twice.
  std::set<std::string> hooks;
  image::Units units;
  for (const Object* input : unclaimed()) {
    hooks.insert(input->hooks.begin(), input->hooks.end());
    if (!seen.insert(input->code).second) continue;
    for (size_t offset = 0; offset < input->code.size();) {
      const std::string_view rest = std::string_view(input->code).substr(offset);
      units.push_back(
          image::readContainerUnit(std::string(rest.substr(0, image::binaryImageSize(rest)))));
      offset += image::alignUp(units.back()->bytes().size(), kUnitAlignment);
    }
  }

  const std::string module = tools.temporaryFile("module"), source = tools.temporaryFile("c");
  std::string text;
  if (!units.empty()) {
    writeFile(module, image::linkImage(std::move(units)));
    text = kRegistration;
  }
  for (const std::string& hook : hooks)
    text +=
        "void " + hook +
        R"((void (*)(void**)) __attribute__((weak, visibility("hidden"), alias("registerUnit")));)"
        "\n";
  writeFile(source, text);
  tools.run({clangPath(), "-w", "-fPIC", "-DMODULE=\"" + module + "\"", "-x", "c", source, "-c",
             "-o", object});
}

}  // namespace hostwarp::cc
