#include "os/message.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdio>

namespace hostwarp::os {
namespace {

// A real standard stream is open and not close-on-exec.
bool looksLikeStandardError() { return fcntl(STDERR_FILENO, F_GETFD) == 0; }

const bool startedWithoutStandardError = !looksLikeStandardError();

// Controls, line and paragraph separators, and the marks that reorder the text around them.
bool steersDisplay(char32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

// The length of the first character, or 0 if it is not printable UTF-8.
size_t printableLength(std::string_view text) {
  const unsigned char lead = text[0];
  const size_t length = std::countl_one(lead);
  if (length == 0) return steersDisplay(lead) ? 0 : 1;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  char32_t code = lead & (0x7f >> length);
  for (size_t index = 1; index < length; ++index) {
    if ((text[index] & 0xc0) != 0x80) return 0;
    code = code << 6 | (text[index] & 0x3f);
  }
  constexpr char32_t kLeastOfLength[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool isCharacter =
      code >= kLeastOfLength[length] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
  return isCharacter && !steersDisplay(code) ? length : 0;
}

// Buffers a message, so that messages from several processes seldom interleave.
class Writer {
 public:
  Writer() {
    flockfile(stderr);
    append("hostwarp: ");
  }
  Writer(const Writer&) = delete;
  ~Writer() {
    append("\n");
    flush();
    funlockfile(stderr);
    errno = callersError_;
  }

  void appendPrintable(std::string_view text, bool keepsLineEnds) {
    for (char escape[5]; !text.empty();) {
      const bool isKept = keepsLineEnds && text[0] == '\n';
      const std::string_view character = takePrintable(text, escape);
      append(isKept ? "\n" : character);
    }
  }

 private:
  void append(std::string_view piece) {
    if (size_ + piece.size() > sizeof buffer_) flush();
    size_ = std::ranges::copy(piece, buffer_ + size_).out - buffer_;
  }

  void flush() {
    if (hasStandardError()) fwrite(buffer_, 1, size_, stderr);
    size_ = 0;
  }

  const int callersError_ = errno;
  char buffer_[2048];
  size_t size_ = 0;
};

}  // namespace

bool hasStandardError() { return !startedWithoutStandardError && looksLikeStandardError(); }

void say(std::initializer_list<std::string_view> parts) {
  Writer writer;
  for (const std::string_view part : parts) writer.appendPrintable(part, /*keepsLineEnds=*/false);
}

void sayLines(std::string_view lines) { Writer().appendPrintable(lines, /*keepsLineEnds=*/true); }

std::string_view takePrintable(std::string_view& text, char (&buffer)[5]) {
  const size_t length = printableLength(text);
  const char* first = text.data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
  text.remove_prefix(std::max<size_t>(length, 1));
  if (length > 0) return {first, length};
  if (*first == '\n') return "\\n";
  if (*first == '\r') return "\\r";
  if (*first == '\t') return "\\t";
  snprintf(buffer, sizeof buffer, "\\x%02x", static_cast<unsigned char>(*first));
  return buffer;
}

}  // namespace hostwarp::os
