// Zeroed pages in a nameless file, whose descriptor a program can hand to another process.
#pragma once

#include <memory>

#include "os/descriptor.h"
#include "os/pages.h"

namespace hostwarp::os {

// All of these throw std::system_error.
class PageFile final : public Pages {
 public:
  // What the file is for. Stored in the file, after the pages.
  struct Label {
    uint64_t kind = 0, value = 0;
    int64_t device = 0;
  };

  static std::unique_ptr<PageFile> create(uint64_t size, Label label);
  // The descriptor stays the caller's. Null unless this user has made the file.
  static std::unique_ptr<PageFile> open(int descriptor);

  const Label& label() const { return label_; }
  Descriptor newDescriptor() const;
  void mapAt(void* address) const override;

 private:
  PageFile(Descriptor file, uint64_t size, Label label);

  const HeldDescriptor file_;
  const Label label_;
};

}  // namespace hostwarp::os
