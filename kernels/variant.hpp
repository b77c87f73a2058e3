#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cometune/kernels/accuracy.hpp"
#include "cometune/kernels/plan.hpp"
#include "cometune/kernels/schedule.hpp"

namespace cometune::kernels {

/// A value for each of a variant's knobs, by the knob's name.
using Settings = std::map<std::string, std::int64_t>;

struct Knob {
  std::string name;
  std::string meaning;
  std::vector<std::int64_t> values;  ///< what a search tries; a user may pin others
  std::vector<std::string> labels;   ///< for a choice, the names of the values 0, 1, ...
};

/// What is to be planned: a valid workload, a device and an accuracy class. Cheap to copy; a plan
/// keeps a copy, so the caller's workload need not outlive it.
class Request {
 public:
  /// Throws InputError if the workload is not valid.
  Request(Workload workload, std::shared_ptr<Device> device, Accuracy accuracy);

  const Workload& workload() const;
  Device& device() const;
  Accuracy accuracy() const;
  Precision precision() const { return precision_of(accuracy()); }

  /// Made on first use, and shared by all copies of this request.
  const Schedule& schedule(Direction direction, Fuse fuse) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

struct VariantInfo {
  std::string name;
  DeviceKind device = DeviceKind::cpu;
  bool baseline = false;  ///< the thesis' or a vendor's way, not one of our own
  int version = 1;        ///< raised when stored settings no longer mean what they did
  std::string summary;    ///< one line
};

/// A kernel with its knobs and their constraints.
class Variant {
 public:
  virtual ~Variant() = default;

  virtual VariantInfo info() const = 0;

  /// On a GPU these include `memory` (explicit, unified), of which a search tries only explicit.
  virtual std::vector<Knob> knobs(const Request& request) const = 0;

  /// The variant's best guess, with a value for every knob.
  virtual Settings default_settings(const Request& request) const = 0;

  /// Why these settings cannot serve the request; empty if they can. Takes any values for the
  /// knobs, allocates nothing and runs nothing.
  virtual std::string objection(const Request& request, const Settings& settings) const = 0;

  /// The cost model: seconds for one application and its share of an update.
  virtual double predicted_seconds(const Request& request, const Settings& settings) const = 0;

  /// Needs settings that meet no objection.
  virtual std::unique_ptr<Plan> make_plan(const Request& request,
                                          const Settings& settings) const = 0;
};

/// A variant with its settings.
struct Candidate {
  const Variant* variant = nullptr;
  Settings settings;
};

/// The `memory` knob's choice, which holds for the plan's buffers and the harness' matrices.
Memory memory_of(const Settings& settings);

}  // namespace cometune::kernels
