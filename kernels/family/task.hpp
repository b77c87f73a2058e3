#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "cometune/base/device.hpp"
#include "cometune/base/error.hpp"
#include "cometune/kernels/family/accuracy.hpp"

namespace cometune::kernels {

class Family;

/// What is to be computed, without its numbers. Each family derives its own kind.
struct Work {
  virtual ~Work() = default;

  std::string name;
  double flops = 0;  ///< of one application
  /// Applications that follow each change of the operator's numbers; 0 if they never change.
  std::int64_t applications_per_update = 0;
  /// The few sizes that describe it, by name, for plots; none where it has many.
  std::map<std::string, std::int64_t> sizes;
  std::vector<std::string> traits;  ///< what else sets it apart from work of the same sizes
};

/// A piece of any family's work, on a device and in an accuracy class. Copies share the work.
class Task {
 public:
  Task(const Family& family, std::shared_ptr<const Work> work, std::shared_ptr<Device> device,
       Accuracy accuracy)
      : family_(&family), work_(std::move(work)), device_(std::move(device)), accuracy_(accuracy) {
    COMETUNE_ASSERT(device_ != nullptr);
  }

  const Family& family() const { return *family_; }
  const Work& work() const { return *work_; }
  const std::shared_ptr<const Work>& shared_work() const { return work_; }
  Device& device() const { return *device_; }
  Accuracy accuracy() const { return accuracy_; }
  Precision precision() const { return precision_of(accuracy_); }

 protected:
  const std::shared_ptr<Device>& shared_device() const { return device_; }

 private:
  const Family* family_;
  std::shared_ptr<const Work> work_;
  std::shared_ptr<Device> device_;
  Accuracy accuracy_;
};

}  // namespace cometune::kernels
