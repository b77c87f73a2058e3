#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cometune/kernels/variant.hpp"
#include "random_workloads.hpp"

namespace cometune::testing {

/// The three kinds of data of the accuracy classes.
enum class Data { positive, mixed_signs, wide };

/// An array on the device with a twin on the host. NaN surrounds it and fills its unused parts.
class GuardedArray {
 public:
  /// `used` are the ranges that will hold numbers. Of a huge array only their surroundings are
  /// ever touched. `shift` misaligns the array by that many numbers.
  GuardedArray(const kernels::Request& request, std::int64_t size,
               const std::vector<kernels::Range>& used, int shift);

  void* on_host() const;
  void* on_device() const;
  void poison();
  void set(std::int64_t index, double value);
  void upload();

  /// Returns the bytes that came, guards included.
  std::string download();

  bool guards_hold() const;

 private:
  char* at(const Buffer& buffer, std::int64_t index) const;

  Device& device_;
  std::int64_t number_bytes_;
  std::int64_t size_;
  std::int64_t origin_;
  std::vector<kernels::Range> touched_;
  Buffer host_;
  Buffer memory_;
};

/// Runs one plan against the reference.
class PlanTrial {
 public:
  PlanTrial(const kernels::Request& request, const kernels::Candidate& candidate, Random& random);

  /// Draws new matrices and hands them to the plan.
  void update(Data data);

  /// Applies the plan twice to new vectors. Returns what was wrong; empty if nothing was.
  std::string apply(kernels::Direction direction, kernels::Scalars scalars);

  const kernels::Plan& plan() const { return *plan_; }

 private:
  int draw_shift();
  void fill(GuardedArray& array, const std::vector<kernels::Range>& vectors);

  kernels::Request request_;
  bool baseline_;
  Random& random_;
  Data data_ = Data::positive;
  std::unique_ptr<GuardedArray> matrices_;
  std::unique_ptr<kernels::Plan> plan_;
};

}  // namespace cometune::testing
