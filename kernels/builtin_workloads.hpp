#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cometune/kernels/workload.hpp"

namespace cometune::kernels {

/// vhtr, i2s, ahtr, depleted, unique, ragged and tiny. All are synthetic: they have the shapes of
/// real problems, not their numbers.
std::vector<std::string> builtin_workload_names();

/// Throws InputError, listing the names, for any other name.
Workload builtin_workload(std::string_view name);

/// One line for reports, starting with "synthetic". Throws as `builtin_workload` does.
std::string builtin_workload_summary(std::string_view name);

/// A synthetic core whose opposite boundaries are joined.
struct CoreShape {
  std::int32_t faces = 0;    ///< of a mesh; even
  std::int32_t moments = 0;  ///< of a face
  std::vector<std::int32_t> meshes_per_type;
};

/// Each mesh type has faces² matrices of moments × moments. x and the products' output hold one
/// mesh after another, the types interleaved; the `after` map takes each face, with signs, to the
/// opposite face of a neighbour.
Workload core_workload(std::string name, const CoreShape& shape);

}  // namespace cometune::kernels
