// What nvidia-smi prints, in the layouts that scripts parse.
#pragma once

#include <string>
#include <vector>

#include "tools/smi/fields.h"

namespace hostwarp::smi {

using Devices = std::vector<nvmlDevice_t>;

// The parts between commas, without spaces round them.
std::vector<std::string> split(const std::string& list);

struct CsvFormat {
  explicit CsvFormat(const std::string& list);

  bool hasHeader = true, hasUnits = true;
};

void printVersions();
void printList(const Devices& devices);
void printTable(const Devices& devices);
void printDetails(const Devices& devices);
void printQuery(const Devices& devices, const std::string& fields, const CsvFormat& format);
// NVML knows of no processes, so this is a header at most.
void printProcessQuery(const std::string& fields, const CsvFormat& format);

}  // namespace hostwarp::smi
