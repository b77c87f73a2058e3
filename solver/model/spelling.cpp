#include "cometune/solver/model/spelling.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>

namespace cometune::model {
namespace {

constexpr std::size_t longest_quote = 60;

std::size_t edit_distance(const std::string& first, const std::string& second) {
  std::vector<std::size_t> row(second.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : first) {
    std::size_t diagonal = row[0]++;
    for (std::size_t index = 1; index < row.size(); ++index) {
      const std::size_t replaced = diagonal + (letter == second[index - 1] ? 0 : 1);
      diagonal = row[index];
      row[index] = std::min({replaced, row[index] + 1, row[index - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\n");
  if (first == std::string_view::npos) {
    return {};
  }
  return text.substr(first, text.find_last_not_of(" \t\n") + 1 - first);
}

std::optional<double> parse_number(std::string_view text) {
  constexpr std::string_view typeset_minus = "\u2212";
  text = trim(text);
  std::string plain;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const char letter = text[index];
    const bool after_digit = index > 0 && text[index - 1] >= '0' && text[index - 1] <= '9';
    if (text.substr(index).starts_with(typeset_minus)) {
      plain += '-';
      index += typeset_minus.size() - 1;
    } else if (letter == 'd' || letter == 'D') {
      plain += 'e';
    } else if (letter != '_' || !after_digit) {
      plain += letter;
    }
  }
  const char* begin = plain.data() + (plain.starts_with('+') && !plain.starts_with("+-") ? 1 : 0);
  const char* end = plain.data() + plain.size();
  double value = 0;
  const auto [stop, error] = std::from_chars(begin, end, value);
  if (error != std::errc() || stop != end || !std::isfinite(value)) {
    return std::nullopt;
  }
  return value;
}

std::string as_keyword(std::string_view text) {
  std::string keyword(trim(text));
  for (char& letter : keyword) {
    letter = letter == '-' ? '_' : std::tolower(static_cast<unsigned char>(letter));
  }
  return keyword;
}

std::string quote(std::string_view text) {
  std::size_t length = std::min(text.size(), longest_quote);
  while (length < text.size() && (text[length] & 0xc0) == 0x80) {  // inside a UTF-8 character
    ++length;
  }
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' '; }, ' ');
  return "'" + shown + (length < text.size() ? "...'" : "'");
}

std::string suggest(std::string_view word, const Names& known) {
  const std::string typed = as_keyword(word.substr(0, longest_quote));
  std::size_t least = std::min(typed.size(), typed.size() / 3 + 2);
  least = std::max<std::size_t>(least, 1);
  const std::string* nearest = nullptr;
  for (const std::string& name : known) {
    const std::size_t distance = edit_distance(typed, as_keyword(name));
    if (distance < least) {
      least = distance;
      nearest = &name;
    }
  }
  if (nearest != nullptr) {
    return "did you mean " + quote(*nearest) + "?";
  }
  constexpr std::size_t longest_list = 16;
  std::string list = "choose from";
  for (std::size_t index = 0; index < std::min(known.size(), longest_list); ++index) {
    list += (index == 0 ? " " : ", ") + quote(known[index]);
  }
  return known.empty() ? "define it" : list + (known.size() > longest_list ? ", ..." : "");
}

}  // namespace cometune::model
