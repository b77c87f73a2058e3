#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "cometune/kernels/batches.hpp"
#include "cometune/kernels/user/expression.hpp"
#include "cometune/kernels/variant.hpp"

namespace cometune::kernels::user {

/// What expressions may name besides the knobs. All but the last two are also a source's macros;
/// those would take a compilation for each type of mesh in a core.
inline constexpr std::array size_names{"ROWS",          "COLUMNS",    "ROW_STRIDE",
                                       "COLUMN_STRIDE", "REAL_BYTES", "NUMBER_BYTES",
                                       "ENTRY_BYTES",   "COUNT",      "VECTORS"};
inline constexpr std::size_t compiled_sizes = size_names.size() - 2;

/// One line of a description, such as "knob THREADS 128 256".
struct DescriptionLine {
  std::string place;  ///< for messages, as in "mine.cu:3"
  std::string text;
};

/// A line of expressions.
struct Formula {
  DescriptionLine line;
  std::vector<Expression> expressions;

  /// Throws InputError, naming the line.
  std::vector<std::int64_t> evaluate(std::span<const std::int64_t> values) const;
};

/// What a user says of a kernel.
struct Description {
  std::string name;
  std::string summary = "a user's kernel";
  DeviceKind device = DeviceKind::cpu;
  std::vector<Numbers> numbers{Numbers::real};
  std::vector<Knob> knobs;
  std::vector<Formula> limits;
  /// Only a CUDA source has a launch shape.
  Formula grid;
  Formula block;
  Formula shared;

  /// For the formulas: the batch's sizes, and then the knobs.
  std::vector<std::int64_t> values_for(const Request& request, const DirectedBatch& batch,
                                       const Settings& settings) const;
};

enum class Form { cuda_source, shared_object };

/// Throws InputError, naming the line or else the file.
Description parse_description(const std::vector<DescriptionLine>& lines, Form form,
                              const std::filesystem::path& file);

}  // namespace cometune::kernels::user
