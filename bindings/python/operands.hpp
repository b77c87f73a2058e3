#pragma once

#include <nanobind/ndarray.h>

#include <optional>

#include "handles.hpp"

namespace cometune::python {

using Input = nb::ndarray<nb::ro>;
using Output = nb::ndarray<>;

/// The batch that multiplies x by a where it lies; none if a must first be copied. Sizes may be 0.
/// Raises InputError if the two do not go together.
std::optional<cometune_batch> batch_of(const Input& a, const Input& x, bool is_fast);

/// Raises InputError unless y can take the product of that pair.
void check_output(const Input& a, const Input& x, const Output& y);

/// Whether its vectors follow one another, and are aligned.
bool is_packed(const Input& vectors);

/// Whether the ranges of memory that they span have a byte in common.
bool overlap(const Input& one, const Input& other);

}  // namespace cometune::python
