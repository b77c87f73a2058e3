// Reads the words of the command line as numbers and paths.
#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <limits>

#include "arguments.hpp"
#include "cometune/base/error.hpp"

namespace cometune::cli {
namespace {

template <class Number>
bool read_whole_word(const std::string& word, Number& value) {
  const char* end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data(), end, value);
  return error == std::errc() && stop == end;
}

template <class Integer>
void read_count(const std::string& word, Integer& value) {
  constexpr double largest_exact = 0x1p53;
  std::uint64_t count = 0;
  if (!read_whole_word(word, count)) {
    double number = 0;
    if (!read_whole_word(word, number) || !(number >= 0) || number != std::floor(number)) {
      throw InputError(fmt::format("'{}' is not a whole number such as 0, 20 or 1e7", word));
    }
    if (number > largest_exact) {
      throw InputError(fmt::format("{} is too large", word));
    }
    count = static_cast<std::uint64_t>(number);
  }
  if (count > std::numeric_limits<Integer>::max()) {
    throw InputError(fmt::format("{} is too large", word));
  }
  value = static_cast<Integer>(count);
}

}  // namespace

void read_word(const std::string& word, std::string& value) {
  value = word;
}

void read_word(const std::string& word, std::filesystem::path& value) {
  if (word.empty()) {
    throw InputError("the path is empty");
  }
  value = word;
}

void read_word(const std::string& word, double& value) {
  if (!read_whole_word(word, value) || !std::isfinite(value)) {
    throw InputError(fmt::format("'{}' is not a number such as 2.5 or 1e-6", word));
  }
}

void read_word(const std::string& word, int& value) {
  read_count(word, value);
}

void read_word(const std::string& word, std::int64_t& value) {
  read_count(word, value);
}

void read_word(const std::string& word, std::uint64_t& value) {
  read_count(word, value);
}

}  // namespace cometune::cli
