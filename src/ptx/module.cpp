#include "ptx/module.h"

#include <charconv>

#include "abi/kernel.h"
#include "ptx/body.h"
#include "ptx/constants.h"
#include "ptx/declarations.h"

namespace hostwarp::ptx {
namespace {

constexpr uint32_t kFirstWithParameterLists = 14, kFirstWithCallStack = 30;  // Versions of PTX.

bool isDefinition(const ParsedVariable& variable) {
  return variable.linkage != LinkDirective::Extern;
}
bool isDefinition(const ParsedFunction& function) { return function.isDefined(); }

// Reads digits from the front of `text`, and returns what follows them.
std::optional<std::string_view> readNumber(std::string_view text, uint32_t& number) {
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc()) return std::nullopt;
  return std::string_view(rest, text.end());
}

class ModuleParser {
 public:
  explicit ModuleParser(std::string_view text) : lexer_(text) { module_.text = text; }

  Dialect parseHeader() {
    parseVersion();
    lexer_.expect(".target");
    module_.dialect.target = {};
    do parseTarget();
    while (lexer_.accept(".target"));
    if (module_.dialect.target.capability == 0) lexer_.expected("a target such as sm_90");
    return module_.dialect;
  }

  ParsedModule parse() && {
    const uint32_t line = lexer_.line();
    parseHeader().requireKnownTarget(line);
    while (!lexer_.at(TokenKind::End)) parseTopLevel();
    checkRelocations();
    resolveAliases();
    return std::move(module_);
  }

 private:
  struct Alias {
    std::string_view name, of;
    uint32_t line;
  };

  void parseVersion() {
    lexer_.expect(".version");
    uint32_t major = 0, minor = 0;
    const auto rest = readNumber(lexer_.peek().text, major);
    if (!rest || !rest->starts_with('.') || readNumber(rest->substr(1), minor) != "" || minor > 9)
      lexer_.expected("a version such as 8.0");
    lexer_.take();
    module_.dialect.version = 10 * major + minor;
  }

  void parseTarget() {
    // The texture mode matters only to references, which fail where they are used. No GPU that
    // has doubles maps them to singles.
    constexpr std::string_view kWithoutEffect[] = {"texmode_unified", "texmode_independent",
                                                   "map_f64_to_f32"};
    do {
      const std::string_view word = lexer_.peek().text;
      const bool isArchitecture = word.starts_with("sm_") || word.starts_with("compute_");
      const auto target =
          isArchitecture ? abi::Architecture::parse(word.substr(word.find('_') + 1)) : std::nullopt;
      if (target)
        module_.dialect.target = *target;
      else if (word == "debug")
        module_.mayFuse = false;
      else if (std::ranges::find(kWithoutEffect, word) == std::end(kWithoutEffect))
        lexer_.expected("a target such as sm_90");
      lexer_.take();
    } while (lexer_.accept(","));
  }

  void parseTopLevel() {
    if (lexer_.accept(".address_size")) {
      if (!lexer_.accept("64")) lexer_.fail("only .address_size 64 is supported");
    } else if (lexer_.accept(".file")) {
      parseFile();
    } else if (lexer_.accept(".section")) {
      const bool hasStrings = lexer_.take() == ".debug_str";
      const std::string_view body = lexer_.takeBlock().text;
      if (hasStrings) module_.debugStrings = body;
    } else if (lexer_.accept(".pragma")) {
      skipPragma(lexer_);
    } else if (lexer_.accept(".alias")) {
      parseAlias();
    } else if (lexer_.at("@@") || lexer_.at("#") || lexer_.at(".loc")) {
      lexer_.skipLine();
    } else {
      parseSymbols();
    }
  }

  void parseFile() {
    const uint32_t number = parseCount(lexer_);
    const std::string_view name = lexer_.expect(TokenKind::String, "a file name");
    module_.files[number] = name.substr(1, name.size() - 2);
    while (lexer_.accept(",")) parseLiteral(lexer_);  // Its time and size.
  }

  void parseAlias() {
    Alias& alias = aliases_.emplace_back();
    alias.line = lexer_.line();
    alias.name = lexer_.expect(TokenKind::Name, "a name");
    lexer_.expect(",");
    alias.of = lexer_.expect(TokenKind::Name, "a name");
    lexer_.expect(";");
  }

  void parseSymbols() {
    const LinkDirective linkage = parseLinkage(lexer_);
    if (lexer_.at(".entry") || lexer_.at(".func")) return parseFunction(linkage);
    if (!atVariables(lexer_)) lexer_.expected("a directive, a variable or a function");
    for (ParsedVariable& variable : parseVariables(lexer_, linkage)) {
      const bool isPerThread =
          variable.space == StateSpace::Reg || variable.space == StateSpace::Local;
      if (isPerThread && module_.dialect.version < kFirstWithCallStack) {
        outerVariables_.push_back(std::move(variable));
        continue;
      }
      if (variable.space < StateSpace::Shared || variable.range)
        throw PtxError(variable.line, inQuotes(variable.name) + " must be declared in a function");
      add(std::move(variable), module_.variables, module_.variableIndex);
    }
  }

  void parseFunction(LinkDirective linkage) {
    ParsedFunction function;
    function.linkage = linkage;
    function.isKernel = lexer_.take() == ".entry";
    parseSignature(lexer_, function);
    checkDirectives(function);
    if (lexer_.at("{")) {
      function.bodyLine = lexer_.line();
      const Lexer::BracedText block = lexer_.takeBlock();
      function.body = block.text;
      if (block.mayDeclareVariables) hoistVariables(function);
    } else if (!lexer_.accept(";") && !lexer_.at(TokenKind::Dotted)) {
      lexer_.expected("'{' or ';'");
    }
    if (function.isKernel) {
      if (module_.dialect.version < kFirstWithParameterLists) hoistParameters(function);
      layOutParameters(function);
      function.outerVariables = outerVariables_;
    }
    add(std::move(function), module_.functions, module_.functionIndex);
  }

  void checkDirectives(const ParsedFunction& function) const {
    const Directives& directives = function.directives;
    const auto require = [&](bool isUsed, const Since& since, const char* name) {
      if (isUsed) module_.dialect.require(since, name, function.line);
    };
    require(directives.requiredCluster.has_value(), kClusters, ".reqnctapercluster");
    require(directives.maxClusterRank.has_value(), kClusters, ".maxclusterrank");
    require(directives.explicitCluster, kClusters, ".explicitcluster");
    require(directives.blocksAreClusters, {90, 90}, ".blocksareclusters");
    if (directives.blocksAreClusters && !(directives.requiredThreads && directives.requiredCluster))
      throw PtxError(function.line, ".blocksareclusters needs .reqntid and .reqnctapercluster");
  }

  static void hoistParameters(ParsedFunction& kernel) {
    for (Statement& statement : parseBody(kernel))
      if (auto* declaration = std::get_if<Declaration>(&statement.content))
        for (ParsedVariable& variable : declaration->variables)
          if (variable.space == StateSpace::Param) kernel.parameters.push_back(std::move(variable));
    kernel.hasParametersInBody = true;
  }

  static void layOutParameters(ParsedFunction& kernel) {
    for (ParsedVariable& parameter : kernel.parameters) {
      if (parameter.space != StateSpace::Param)
        throw PtxError(parameter.line, "a kernel's parameter must be .param");
      const uint64_t mask = parameter.alignment - 1;
      parameter.offset = (kernel.parameterBytes + mask) & ~mask;
      kernel.parameterBytes = parameter.offset + parameter.bytes;
      if (kernel.parameterBytes > abi::kMaxParameterBytes)
        throw PtxError(parameter.line, "the parameters of " + inQuotes(kernel.name) +
                                           " take over " + std::to_string(abi::kMaxParameterBytes) +
                                           " bytes");
    }
  }

  void hoistVariables(const ParsedFunction& function) {
    for (Statement& statement : parseBody(function)) {
      auto* declaration = std::get_if<Declaration>(&statement.content);
      if (!declaration) continue;
      for (ParsedVariable& variable : declaration->variables) {
        if (variable.space != StateSpace::Global && variable.space != StateSpace::Const) continue;
        auto name = std::make_shared<const std::string>(hoistedName(module_, variable));
        variable.name = *module_.hoistedNames.emplace_back(std::move(name));
        add(std::move(variable), module_.variables, module_.variableIndex);
      }
    }
  }

  template <class Item>
  void add(Item item, std::vector<Item>& items,
           std::unordered_map<std::string_view, uint32_t>& index) {
    const auto [entry, isNew] = index.try_emplace(item.name, items.size());
    const bool isBothKinds =
        module_.variableIndex.contains(item.name) && module_.functionIndex.contains(item.name);
    if (isBothKinds || (!isNew && isDefinition(item) && isDefinition(items[entry->second])))
      throw PtxError(item.line, inQuotes(item.name) + " is defined twice");
    if (isNew)
      items.push_back(std::move(item));
    else if (isDefinition(item))
      items[entry->second] = std::move(item);
  }

  void checkRelocations() const {
    for (const ParsedVariable& variable : module_.variables)
      for (const AddressInitializer& relocation : variable.relocations)
        if (!module_.findVariable(relocation.symbol) && !module_.findFunction(relocation.symbol))
          throw PtxError(variable.line, inQuotes(relocation.symbol) + " is not declared");
  }

  void resolveAliases() {
    for (const Alias& alias : aliases_) {
      const ParsedFunction* declared = module_.findFunction(alias.name);
      const ParsedFunction* original = module_.findFunction(alias.of);
      if (!declared || declared->isDefined() || !original || !original->isDefined())
        throw PtxError(alias.line, ".alias needs a declared function, and then a defined one");
      ParsedFunction copy = *original;
      static_cast<ParsedSymbol&>(copy) = *declared;
      copy.aliasOf = alias.of;
      module_.functions[module_.functionIndex[alias.name]] = std::move(copy);
    }
  }

  Lexer lexer_;
  ParsedModule module_;
  std::vector<Alias> aliases_;
  std::vector<ParsedVariable> outerVariables_;
};

}  // namespace

const ParsedVariable* ParsedModule::findVariable(std::string_view name) const {
  const auto found = variableIndex.find(name);
  return found == variableIndex.end() ? nullptr : &variables[found->second];
}

const ParsedFunction* ParsedModule::findFunction(std::string_view name) const {
  const auto found = functionIndex.find(name);
  return found == functionIndex.end() ? nullptr : &functions[found->second];
}

Dialect dialectOf(std::string_view text) { return ModuleParser(text).parseHeader(); }

ParsedModule indexModule(std::string_view text) {
  text = text.substr(0, kMaxTextBytes + 1);
  text = text.substr(0, text.find('\0'));
  if (text.size() > kMaxTextBytes)
    throw PtxError(1, "the text is longer than " + std::to_string(kMaxTextBytes) + " bytes");
  return ModuleParser(text).parse();
}

}  // namespace hostwarp::ptx
