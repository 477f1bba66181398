// A container as text, which is what `hostwarp-cc -ptx` writes: programs take PTX up to its first
// zero byte, put it in string literals, and change its line ends.
#pragma once

#include <string>
#include <string_view>

namespace hostwarp::image {

std::string containerAsText(std::string_view container);

bool isModuleText(std::string_view text);
// Decodes such a text. The container has yet to be checked.
std::string containerInText(std::string_view text);

}  // namespace hostwarp::image
