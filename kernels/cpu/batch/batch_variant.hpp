#pragma once

#include "cometune/kernels/cpu/batch/portions.hpp"
#include "cometune/kernels/cpu/variants.hpp"

namespace cometune::kernels::cpu {

/// A variant for regular workloads, whose one knob is `threads`.
class PortionVariant : public Variant {
 public:
  std::vector<Knob> knobs(const Request& request) const override { return {threads_knob(request)}; }

  Settings default_settings(const Request& request) const override {
    return {{"threads", request.device().info().units}};
  }

  std::string objection(const Request& request, const Settings& settings) const override {
    return request.batches().empty()
               ? "it takes only regular workloads"
               : first_objection({threads_objection(settings), own_objection(request)});
  }

 protected:
  /// How a library does on one core.
  struct Rates {
    double portion_seconds = 0;  ///< for a call
    double product_seconds = 0;  ///< for each product that does not share its matrix
    double share_of_peak = 1;
  };

  virtual std::string own_objection(const Request& /*request*/) const { return {}; }

  /// The cost model of all these variants.
  static double seconds_at(const Rates& rates, const Request& request, const Settings& settings);

  static int threads_in(const Settings& settings) {
    return static_cast<int>(settings.at("threads"));
  }
};

/// Why a BLAS with 32-bit integers cannot take the request; empty if it can.
std::string cblas_objection(const Request& request);

}  // namespace cometune::kernels::cpu
