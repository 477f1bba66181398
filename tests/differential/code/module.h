// The text of a kernel and all that it uses. Names begin with the kernel's, so that the modules of
// many kernels can be joined.
#pragma once

#include "code/value.h"

namespace hostwarp::differential {

struct Module {
  Language language;
  std::string kernel;
  std::string declarations, definitions;
  u32 sharedWords = 0;
  u32 names = 0;

  std::string freshName(const char* stem) { return kernel + "_" + stem + std::to_string(names++); }
  void declare(const Spelling& declaration) { declarations += declaration.in(language) + '\n'; }
  void define(const Spelling& head, const std::string& body) {
    definitions += head.in(language) + ' ' + body;
  }
};

// What a file of such modules begins with.
inline const Spelling kFileHead = {".version 8.0\n.target sm_80\n.address_size 64\n",
                                   "using u64 = unsigned long long;\n"};

// The items with commas between them.
inline Spelling listOf(const std::vector<Spelling>& items) {
  Spelling list;
  for (const Spelling& item : items) {
    const char* comma = &item == items.data() ? "" : ", ";
    list = {list.ptx + comma + item.ptx, list.cuda + comma + item.cuda};
  }
  return list;
}

}  // namespace hostwarp::differential
