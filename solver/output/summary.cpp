#include <algorithm>
#include <nlohmann/json.hpp>

#include "cometune/solver/output/peaking.hpp"
#include "cometune/solver/output/results.hpp"

namespace cometune::output {
namespace {

using Json = nlohmann::ordered_json;

Json pin_json(const PinPower& pin) {
  Json json = {{"power", pin.power}, {"mesh", pin.mesh}, {"layer", pin.layer},
               {"x", pin.x},         {"y", pin.y},       {"z", pin.z}};
  if (pin.sigma > 0) {
    json["sigma"] = pin.sigma;
  }
  return json;
}

Json powers_json(const Results& results) {
  const Powers& powers = results.powers;
  if (powers.pins.empty()) {
    return nullptr;
  }
  const auto peak = std::ranges::max_element(powers.meshes);
  const Peaking peaking = peaking_of(results.problem, powers);
  return {{"pins", powers.pins.size()},
          {"highest_pin", pin_json(powers.highest)},
          {"lowest_pin", pin_json(powers.lowest)},
          {"highest_mesh", {{"power", *peak}, {"mesh", peak - powers.meshes.begin()}}},
          {"peaking",
           {{"total", peaking.total},
            {"pin_column", peaking.pin_column},
            {"assembly", peaking.assembly},
            {"axial", peaking.axial}}}};
}

void add_kernel(Json& json, const core::KernelChoice& choice) {
  json["kernel"] = choice.kernel;
  json["kernel_description"] = choice.description;
  json["profile_match"] = profiles::name_of(choice.match);
  json["profile_reason"] = choice.reason;
  json["profile"] = choice.profile.empty() ? Json() : Json(choice.profile);
}

Json rank_json(const core::RankReport& report) {
  const core::RankReport::Load& load = report.load;
  const auto [communicating, waiting] = load.clocks;
  return {{"meshes", load.meshes},
          {"border_meshes", load.border_meshes},
          {"types", load.types},
          {"cut_faces", load.cut_faces},
          {"bytes_per_application", load.bytes_per_application},
          {"exchanges", load.exchanges},
          {"bytes_sent", load.bytes_sent},
          {"device", report.device},
          {"units", load.units},
          {"kernel_description", report.kernel},
          {"profile_match", profiles::name_of(load.match)},
          {"peak_bytes", load.peak_bytes},
          {"seconds",
           {{"computing", load.iteration_seconds - communicating - waiting},
            {"communicating", communicating},
            {"waiting", waiting}}}};
}

void add_solve(Json& json, const Results& results) {
  const model::Problem& problem = results.problem;
  const core::Solution& solution = *results.solution;
  json["method"] = solution.method;
  json["precision"] = solution.precision;
  json["residual"] = solution.distance.residual;
  json["estimated_error"] = {{"k", solution.distance.k_error},
                             {"currents", solution.distance.currents_error},
                             {"powers", solution.distance.powers_error}};
  json["applications"] = solution.applications;
  json["fast_applications"] = solution.fast_applications;
  json["low_order_applications"] = solution.low_order_applications;
  json["seconds"] = {{"generate", solution.library.generate_seconds},
                     {"load", solution.library.load_seconds},
                     {"solve", solution.solve_seconds}};
  const core::StepSeconds& steps = solution.steps;
  json["step_seconds"] = {{"planning", steps.planning},   {"low_order", steps.low_order},
                          {"iteration", steps.iteration}, {"results", steps.results},
                          {"adjoint", steps.adjoint},     {"power_sigma", steps.power_sigma}};
  if (solution.adjoint) {
    json["adjoint"] = {{"k", solution.adjoint->k},
                       {"applications", solution.adjoint->applications}};
  }
  json["device"] = results.origin.device;
  add_kernel(json, solution.kernels.sweep);
  add_kernel(json["low_order"], solution.kernels.low_order);
  add_kernel(json["reactions"], solution.kernels.reactions);
  if (solution.kernels.corrections) {
    add_kernel(json["corrections"], *solution.kernels.corrections);
  }
  for (const core::RankReport& report : solution.ranks) {
    json["exchange"] = report.exchange;
    json["ranks"].push_back(rank_json(report));
  }
  json["expansion"] = {{"space", problem.orders.space}, {"angle", problem.orders.angle}};
  json["histories"] = problem.histories;
  json["seed"] = problem.seed;
  json["generated"] = solution.library.generated;
  json["generated_histories"] = solution.library.histories;
  for (const core::ResponseUsed& response : solution.responses) {
    json["library"].push_back(response.file);
  }
}

void add_monte_carlo(Json& json, const Results& results) {
  const reference::Estimate& estimate = *results.estimate;
  json["method"] = "monte-carlo";
  json["histories"] = estimate.histories;
  json["settling_histories"] = estimate.settling_histories;
  json["histories_per_second"] = estimate.histories_per_second();
  json["populations"] = estimate.populations;
  json["generations"] = {
      {"relaxation", estimate.relaxation_generations},
      {"settling", estimate.settling_generations},
      {"counted", estimate.k_by_generation.size() - estimate.settling_generations}};
  json["mean_relative_sigma"] = {{"pins", estimate.mean_pin_noise},
                                 {"meshes", estimate.mean_mesh_noise}};
  json["seconds"] = {{"settle", estimate.settling_seconds}, {"count", estimate.seconds}};
  json["device"] = results.origin.device;
  json["seed"] = results.problem.seed;
}

}  // namespace

std::string summary_json(const Results& results) {
  const model::Problem& problem = results.problem;
  const core::Balance& balance = results.rates.balance;
  Json json = {{"format", "cometune-summary"}, {"format_version", results_format_version},
               {"title", problem.title},       {"k", results.k},
               {"k_sigma", results.k_sigma},   {"converged", results.converged}};
  json["warnings"] = results.warnings;
  if (problem.reference) {
    json["reference"] = {{"k", problem.reference->k},
                         {"sigma", problem.reference->sigma},
                         {"source", problem.reference->source},
                         {"difference_pcm", 1e5 * (results.k - problem.reference->k)}};
  }
  json["balance"] = {{"production", balance.production},
                     {"absorption", balance.absorption},
                     {"leakage", balance.leakage},
                     {"k", balance.k()}};
  json["powers"] = powers_json(results);
  if (results.rating) {
    const std::optional<double> source =
        results.rating->neutrons_per_second(problem, results.rates);
    json["rating"] = {{"watts", results.rating->watts},
                      {"mev_per_fission", results.rating->mev_per_fission},
                      {"neutrons_per_second", source ? Json(*source) : Json()}};
  }
  if (results.solution != nullptr) {
    add_solve(json, results);
  } else {
    add_monte_carlo(json, results);
  }
  json["version"] = results.origin.version;
  json["commit"] = results.origin.commit;
  json["command"] = results.origin.command;
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace cometune::output
