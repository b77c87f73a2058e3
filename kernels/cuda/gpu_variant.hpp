#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cometune/kernels/cuda/group_kernel.hpp"

namespace cometune::kernels::cuda {

/// The base of every GPU variant. A derived class describes one GroupKernel; this class adds the
/// `memory` knob, the sparse maps and the plan and, if asked, the `stream_below` knob, which gives
/// the groups with fewer vectors than that to the streaming kernel.
class GpuVariant : public ListVariant {
 public:
  std::vector<Knob> knobs(const Request& request) const final;
  Settings default_settings(const Request& request) const final;
  std::string objection(const Request& request, const Settings& settings) const final;
  double predicted_seconds(const Request& request, const Settings& settings) const final;
  std::unique_ptr<Plan> make_plan(const Request& request, const Settings& settings) const final;

  /// False if the kernel would need too much memory for a second direction. Its groups then go to
  /// the tiled kernel in that one, which reads the matrices in place.
  virtual bool has_room_to_transpose(const Request& /*request*/,
                                     const Settings& /*settings*/) const {
    return true;
  }

 protected:
  virtual bool shares_with_streaming() const { return false; }
  virtual Fuse fuse() const { return Fuse::maps; }

  virtual std::vector<Knob> kernel_knobs(const Request& request) const = 0;

  /// `groups` are those that the kernel would get in the request's direction, in all rounds; maybe
  /// none.
  virtual Settings kernel_defaults(const Request& request, const Groups& groups) const = 0;

  /// Choices have been checked against their labels, and every knob has a value.
  virtual std::string kernel_objection(const Request& request, const Settings& settings) const = 0;

  /// One application to these groups (at least one), with its launches and share of an update.
  virtual double kernel_seconds(const Request& request, const Settings& settings,
                                const Groups& groups) const = 0;

  virtual std::unique_ptr<GroupKernel> make_kernel(const Assignment& assignment,
                                                   const Settings& settings) const = 0;

  /// The groups of all rounds.
  Groups all_groups(const Request& request, Direction direction) const;
  Groups all_groups(const Request& request) const {
    return all_groups(request, request.direction());
  }

 private:
  std::vector<std::int64_t> useful_thresholds(const Request& request) const;
};

}  // namespace cometune::kernels::cuda
