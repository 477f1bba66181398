// The second half of docs/ptx.md is made from the instruction table.
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "ptx/forms.h"

namespace {

constexpr std::string_view kMarker =
    "<!-- The rest is generated: run ptx_parser_test with HOSTWARP_UPDATE_DOCS=1. -->\n";

std::string note(const hostwarp::ptx::Since& since) {
  if (since.target <= 10 && since.version <= 10) return "";
  return "  (sm_" + std::to_string(since.target) + ", PTX " + hostwarp::abi::dotted(since.version) +
         ")";
}

std::string generatedPart() {
  std::string text = "\n## Instructions\n";
  std::string_view fence;
  const auto startFamily = [&](const std::string& title) {
    text += std::string(fence) + "\n### " + title + "\n\n```\n";
    fence = "```\n";
  };
#define PTX_FAMILY(title) startFamily(title);
#define PTX_FORM(behavior, lowering, target, version, pattern) \
  text += (pattern) + note({target, version}) + "\n";
#include "ptx/instructions.def"

  text += "```\n\n## Words that came later than their form\n\n```\n";
#define PTX_LATER(target, version, pattern) text += (pattern) + note({target, version}) + "\n";
#define PTX_SPECIFIC(pattern) text += pattern "  (only targets that end in a or f)\n";
#include "ptx/instructions.def"

  text += "```\n\n## Refused\n\n";
#define PTX_REFUSED(pattern, subject) text += "- `" pattern "`: " subject "\n";
#include "ptx/instructions.def"

  text += "\n## Special registers\n\n";
  for (const auto& [name, since] : hostwarp::ptx::specialRegisters())
    text += "- `" + std::string(name) + "`" + note(since) + "\n";
  return text;
}

TEST(Docs, ListTheInstructionTable) {
  std::ostringstream page;
  page << std::ifstream(PTX_DOCS).rdbuf();
  const size_t marker = page.str().find(kMarker);
  ASSERT_NE(marker, std::string::npos);
  const std::string current = page.str().substr(0, marker + kMarker.size()) + generatedPart();
  if (std::getenv("HOSTWARP_UPDATE_DOCS")) std::ofstream(PTX_DOCS) << current;
  EXPECT_EQ(page.str(), current);
}

}  // namespace
