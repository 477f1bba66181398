// What -arch, -code and -gencode ask for, and the one target that stands for it here.
#pragma once

#include <string>
#include <vector>

#include "image/gpu_code.h"
#include "image/unit.h"

namespace hostwarp::cc {

struct BuildTarget {
  abi::Architecture architecture;  // What __CUDA_ARCH__ tells of.
  image::DeviceRange devices;
};

// Whatever can fail throws CcFailure.
class Architectures {
 public:
  void addArchitecture(const std::string& name);  // -arch
  void addCode(const std::string& name);          // -code
  void addPair(const std::string& pair);          // -gencode

  // The source of the code that nvcc's build would run: on the device that HOSTWARP_DEVICE names
  // if it has any for that, and otherwise on the most preferred one.
  BuildTarget choose() const;

 private:
  // What nvcc would put in the fatbin, and what it would compile the source for to make each.
  struct Fatbin {
    std::vector<image::GpuCode> codes;
    std::vector<abi::Architecture> sources;

    void add(const image::GpuCode& code, const abi::Architecture& source);
    void addShorthand(const std::string& name);
    std::optional<abi::Architecture> sourceFor(abi::Capability device) const;
    std::optional<BuildTarget> choose() const;
  };

  Fatbin pairs_;
  std::vector<std::string> architectures_;
  std::vector<image::GpuCode> codes_;
};

}  // namespace hostwarp::cc
