#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cometune::kernels::user {

/// An expression of 64-bit integers, with C's operators and the functions min, max and divide_up.
/// It takes the variables' values, and throws InputError on overflow or a division by zero.
using Expression = std::function<std::int64_t(std::span<const std::int64_t> values)>;

/// Reads one or more, separated by commas. Throws InputError.
std::vector<Expression> parse_expressions(std::string_view text,
                                          const std::vector<std::string>& variables);

/// Whether C would take it as a name.
bool is_identifier(std::string_view text);

}  // namespace cometune::kernels::user
