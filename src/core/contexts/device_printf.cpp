#include "core/contexts/device_printf.h"

#include <cstdio>
#include <cstring>
#include <string_view>
#include <utility>

namespace hostwarp::core {
namespace {

// Expands one format. Each argument is packed at its natural alignment, after C's promotions.
class Formatter {
 public:
  Formatter(Address arguments, const DeviceReader& read) : next_(arguments), read_(read) {}

  int argumentCount() const { return argumentCount_; }

  std::string expand(std::string_view format) {
    rest_ = format;
    while (!rest_.empty()) {
      text_ += skip(rest_.find('%'));
      if (!rest_.empty()) convert();
    }
    return std::move(text_);
  }

 private:
  std::string_view skip(size_t count) {
    const std::string_view skipped = rest_.substr(0, count);
    rest_.remove_prefix(skipped.size());
    return skipped;
  }

  std::string_view skipAll(const char* characters) {
    return skip(rest_.find_first_not_of(characters));
  }

  template <class T>
  T argument() {
    T value;
    next_ = roundUp(next_, sizeof value);
    std::memcpy(&value, read_(next_), sizeof value);
    next_ += sizeof value;
    ++argumentCount_;
    return value;
  }

  std::string number() {
    if (!rest_.starts_with('*')) return std::string(skipAll("0123456789"));
    skip(1);
    return std::to_string(argument<int>());
  }

  template <class T>
  void append(const std::string& specification, T value) {
    const int length = std::snprintf(nullptr, 0, specification.c_str(), value);
    if (length <= 0) return;
    const size_t start = text_.size();
    text_.resize(start + length);
    std::snprintf(&text_[start], length + 1, specification.c_str(), value);
  }

  void convert() {
    const std::string_view start = rest_;
    std::string specification(skip(1));
    specification += skipAll("-+ #0");
    specification += number();
    if (rest_.starts_with('.')) {
      skip(1);
      if (const std::string precision = number(); !precision.starts_with('-'))
        specification += '.' + precision;
    }
    const std::string_view length = skipAll("hl");  // The GPU has no other length modifiers.
    const char conversion = rest_.empty() ? '\0' : skip(1)[0];
    const auto isAmong = [&](std::string_view all) { return all.find(conversion) != all.npos; };

    if (isAmong("diouxX") && !length.empty() && length[0] != 'h') {
      append(specification + "ll" + conversion, argument<long long>());
    } else if (isAmong("diouxX")) {
      append(specification +
                 (length == "hh"   ? "hh"
                  : length.empty() ? ""
                                   : "h") +
                 conversion,
             argument<int>());
    } else if (isAmong("fFeEgGaA")) {
      append(specification + conversion, argument<double>());
    } else if (conversion == 'c') {
      append(specification + conversion, argument<int>());
    } else if (conversion == 'p') {
      append(specification + conversion, argument<void*>());
    } else if (conversion == 's') {
      const auto string = argument<Address>();
      append(specification + conversion, string ? read_(string) : "(null)");
    } else if (conversion == '%') {
      text_ += '%';
    } else {
      text_ += start.substr(0, start.size() - rest_.size());
    }
  }

  Address next_;
  const DeviceReader& read_;
  std::string_view rest_;
  std::string text_;
  int argumentCount_ = 0;
};

}  // namespace

int DevicePrintf::print(Address format, Address arguments, const DeviceReader& read) {
  if (format == 0) return -1;
  Formatter formatter(arguments, read);
  const std::string text = formatter.expand(read(format));

  const std::lock_guard lock(mutex_);
  text_ += text;
  isInUse_ = hasText_ = true;
  // The GPU would overwrite its oldest output here.
  if (text_.size() > limits_.get(CU_LIMIT_PRINTF_FIFO_SIZE)) writeOut();
  return formatter.argumentCount();
}

void DevicePrintf::flush() {
  if (!hasText_) return;
  const std::lock_guard lock(mutex_);
  writeOut();
}

void DevicePrintf::flushWithoutWaiting() {
  if (!hasText_) return;
  const std::lock_guard lock(mutex_);
  if (ftrylockfile(stdout) == 0) {
    writeOut();
    funlockfile(stdout);
    return;
  }
  dprintf(fileno_unlocked(stdout), "%s", std::exchange(text_, {}).c_str());
  hasText_ = false;
}

void DevicePrintf::writeOut() {
  std::fwrite(text_.data(), 1, text_.size(), stdout);
  std::fflush(stdout);
  text_.clear();
  hasText_ = false;
}

}  // namespace hostwarp::core
