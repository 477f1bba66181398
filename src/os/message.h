// Hostwarp's messages on standard error. They quote users' names and paths, which must not control
// a terminal or forge a line in a CI log. Printing a message needs only libc.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

namespace hostwarp::os {

// False if it is closed, or if its number has gone to a file that the program opened for itself.
bool hasStandardError();

// Whether HOSTWARP_LOG asks for a trace.
bool isLogging() noexcept;

// Writes "hostwarp: " and the parts, made printable, as one line.
void say(std::initializer_list<std::string_view> parts);
inline void say(std::string_view line) { say({line}); }
// Keeps line ends, so the caller must pass what it quotes through printable().
void sayLines(std::string_view lines);

// Takes one character off the text, and returns it or its escape, which lives in `buffer`.
std::string_view takePrintable(std::string_view& text, char (&buffer)[5]);

// Control characters, and bytes that are not UTF-8, become escapes such as \n and \x1b.
inline std::string printable(std::string_view text) {
  std::string result;
  for (char buffer[5]; !text.empty();) result += takePrintable(text, buffer);
  return result;
}

}  // namespace hostwarp::os
