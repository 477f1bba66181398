// The assembler blanks the .loc and .file directives of the PTX that it keeps in a cubin. But one
// of the cubin's tables gives each address a line of that PTX, and another gives it a line of
// source.
#pragma once

#include <string>

namespace hostwarp::image {

class Cubin;

// `ptx` is the cubin's only unit. Its lines keep their numbers.
void restoreSourceLines(std::string& ptx, const Cubin& cubin);

}  // namespace hostwarp::image
