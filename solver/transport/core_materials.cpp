#include "cometune/solver/transport/core_materials.hpp"

#include <algorithm>
#include <map>
#include <string>

namespace cometune::transport {

CoreMaterials::CoreMaterials(std::span<const model::MeshType> types) {
  std::map<std::string, int> by_name;
  for (const model::MeshType& type : types) {
    numbers_.emplace_back();
    for (const model::Material& material : type.materials) {
      const auto [found, is_new] = by_name.try_emplace(material.name, all_.size());
      if (is_new) {
        all_.push_back(&material);
      }
      numbers_.back().push_back(found->second);
    }
  }
  const auto knows = [](const model::Material* material) { return !material->delayed.empty(); };
  has_delayed_ = std::ranges::any_of(all_, knows) &&
                 std::ranges::all_of(all_, [&](const model::Material* material) {
                   return knows(material) || !material->fuel;
                 });
  list_speeds();
}

void CoreMaterials::list_speeds() {
  const auto first = std::ranges::find_if(
      all_, [](const model::Material* material) { return !material->inverse_speed.empty(); });
  if (first == all_.end()) {
    return;
  }
  const std::vector<double>& usual = (*first)->inverse_speed;
  for (const model::Material* material : all_) {
    const auto& own = material->inverse_speed.empty() ? usual : material->inverse_speed;
    inverse_speeds_.insert(inverse_speeds_.end(), own.begin(), own.end());
    speeds_vary_ = speeds_vary_ || own != usual;
  }
}

std::vector<double> CoreMaterials::delayed_shares() const {
  std::vector<double> shares;
  for (const model::Material* material : all_) {
    const std::size_t end = shares.size() + material->scatter.front().size();
    shares.insert(shares.end(), material->delayed.begin(), material->delayed.end());
    shares.resize(end);
  }
  return shares;
}

}  // namespace cometune::transport
