// The findings of one process or of a whole run, as they are summed up and saved. Each is a result
// of SARIF 2.1.0, the format that code hosts show on pull requests.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hostwarp::check {

constexpr size_t kMostPrinted = 100;
// The topic under which a process sends its results to `hostwarp run`.
constexpr std::string_view kFindingTopic = "finding";

// "1 byte", "2 bytes".
std::string counted(uint64_t count, const char* noun);

class Verdict {
 public:
  // The path may be empty. Results that other processes have saved in the file are kept.
  explicit Verdict(std::string sarifPath) : sarifPath_(std::move(sarifPath)) {}

  // Takes a result from resultOf(), replacing any earlier result with the same process and place.
  void add(std::string_view result);

  // Throws std::runtime_error.
  void save() const;
  void printSummary() const;
  // Completes the SARIF file. Returns whether the run is to fail.
  bool finish();

 private:
  struct Entry {
    std::string process, place;
    uint64_t count;
    std::string result;
  };

  void saveOrComplain();

  const std::string sarifPath_;
  std::vector<Entry> entries_;
  std::map<std::pair<std::string, std::string>, size_t> indices_;  // By process and place.
  bool cannotSave_ = false;
};

}  // namespace hostwarp::check
