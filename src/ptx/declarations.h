// The grammar that modules and bodies share: variables and signatures.
#pragma once

#include <vector>

#include "ptx/lexer.h"
#include "ptx/module.h"

namespace hostwarp::ptx {

LinkDirective parseLinkage(Lexer& lexer);

bool atVariables(const Lexer& lexer);
// `.global .u32 a, b[2] = {1, 2};`
std::vector<ParsedVariable> parseVariables(Lexer& lexer, LinkDirective linkage);

// `(results) name (parameters) directives`, all but the name optional.
void parseSignature(Lexer& lexer, ParsedFunction& function);

// Old PTX may follow .const by a bank, as in `.const[2]`. Its variables differ by address too.
void skipConstantBank(Lexer& lexer);

// What follows the word .pragma, up to its semicolon. No pragma changes a result.
void skipPragma(Lexer& lexer);

}  // namespace hostwarp::ptx
