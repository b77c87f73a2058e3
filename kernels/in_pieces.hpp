#pragma once

#include "cometune/kernels/variant.hpp"

namespace cometune::kernels {

/// Gives a variant that lists its products only a piece of a very large batch. That one plan then
/// runs on each piece in turn, so planning does not grow with the batch's counts. Any other
/// request passes through as it is.
class InPieces final : public ListVariant {
 public:
  explicit InPieces(const ListVariant& inner) : inner_(inner) {}

  VariantInfo info() const override { return inner_.info(); }
  std::string why_left_out(const Task& task) const override;
  bool is_trusted(const Task& task) const override { return inner_.is_trusted(task); }

  std::vector<Knob> knobs(const Request& request) const override;
  Settings default_settings(const Request& request) const override;
  std::string objection(const Request& request, const Settings& settings) const override;
  double predicted_seconds(const Request& request, const Settings& settings) const override;
  std::unique_ptr<Plan> make_plan(const Request& request, const Settings& settings) const override;

 private:
  const ListVariant& inner_;
};

}  // namespace cometune::kernels
