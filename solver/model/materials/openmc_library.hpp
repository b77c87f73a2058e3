#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cometune/solver/model/materials/materials.hpp"

namespace cometune::model {

/// One set of macroscopic cross sections in an OpenMC multigroup library.
struct LibrarySet {
  std::filesystem::path file;
  std::string name;
  std::optional<double> temperature;  ///< K; needed only if the set has several
  Reading reading;
};

/// The names of a library's sets.
Names list_library(const std::filesystem::path& file, const Entry& source);

NamedMaterial read_library_set(const LibrarySet& set, const std::string& material_name);

}  // namespace cometune::model
