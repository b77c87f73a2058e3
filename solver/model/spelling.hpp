#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// How people spell numbers and keywords, and how messages spell them back.

namespace cometune::model {

using Names = std::vector<std::string>;

std::string_view trim(std::string_view text);

/// A finite number as C, Fortran or YAML writes it: 1e7, +1.0D-3, 10_000.
std::optional<double> parse_number(std::string_view text);

/// Lower case, with hyphens as underscores.
std::string as_keyword(std::string_view text);

/// In quotes, and cut short if long.
std::string quote(std::string_view text);

/// The remedy for an unknown word: the nearest known one, or else the list.
std::string suggest(std::string_view word, const Names& known);

}  // namespace cometune::model
