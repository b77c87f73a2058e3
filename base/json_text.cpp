#include "cometune/base/json_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <sstream>
#include <utility>
#include <vector>

#include "cometune/base/error.hpp"

namespace cometune {
namespace {

using Json = nlohmann::json;

// docs/formats/workload.md lists the same figures.
constexpr std::size_t most_bytes = 64 << 20;
constexpr int most_values = 4'000'000;
constexpr std::size_t deepest_nesting = 32;

/// A pass over the text, for what the parser would accept silently or report obscurely. The
/// parser's tree keeps no lines, so a pass is also how a value's line is found.
class Scan final : public nlohmann::json_sax<Json> {
 public:
  /// Stops at the value whose place is `wanted`, if one is.
  explicit Scan(const JsonText& source, std::optional<std::string> wanted = std::nullopt)
      : source_(source), stream_(source.text), wanted_(std::move(wanted)) {}

  void run() { Json::sax_parse(stream_, this, Json::input_format_t::json, true, true); }

  /// The parser may have read one character past a number.
  std::string here() {
    return at(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in) - std::streamoff{1});
  }

  bool null() override { return meet_value(); }
  bool boolean(bool /*value*/) override { return meet_value(); }
  bool number_integer(number_integer_t /*value*/) override { return meet_value(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return meet_value(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override {
    return meet_value();
  }
  bool string(string_t& /*value*/) override { return meet_value(); }
  bool binary(binary_t& /*value*/) override { return meet_value(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool end_array() override { return close(); }
  bool end_object() override { return close(); }

  bool key(string_t& name) override {
    if (!open_.back().keys.insert(name).second) {
      refuse(
          fmt::format("an object has the key {} twice; keep one", json_string(name.substr(0, 60))));
    }
    open_.back().key = name;
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string& text = source_.text;
    const std::string_view read = std::string_view(text).substr(0, position > 0 ? position - 1 : 0);
    const std::size_t previous = read.find_last_not_of(" \t\r\n");
    const bool closes = text[read.size()] == ']' || text[read.size()] == '}';
    if (closes && previous != std::string::npos && read[previous] == ',') {
      throw InputError(at(previous) + ": a comma follows the last item; remove it");
    }
    const std::string_view message = error.what();
    const std::size_t dash = message.find(" - ");
    const std::size_t cause = dash == std::string::npos ? message.find("] ") + 2 : dash + 3;
    // The library's message quotes the file, which may not be text at all.
    const std::string quoted = json_string(std::string(message.substr(cause, 160)));
    throw InputError(fmt::format("{}: this is not valid JSON: {}", at(read.size()),
                                 quoted.substr(1, quoted.size() - 2)));
  }

 private:
  struct Collection {
    std::set<std::string> keys;  ///< none in a list
    std::string key;
    int values = 0;
  };

  std::string at(std::size_t offset) const {
    const std::string_view before = std::string_view(source_.text).substr(0, offset);
    return fmt::format("{}:{}", source_.file, 1 + std::ranges::count(before, '\n'));
  }

  [[noreturn]] void refuse(const std::string& problem) {
    throw InputError(here() + ": " + problem);
  }

  std::string place() const {
    std::string place;
    for (const Collection& level : open_) {
      place += level.keys.empty() ? fmt::format("[{}]", level.values - 1)
                                  : (place.empty() ? "" : ".") + level.key;
    }
    return place;
  }

  bool meet_value() {
    if (++values_ > most_values) {
      refuse(fmt::format("the file is past the limit of {} values; join entries with \"count\"",
                         most_values));
    }
    if (!open_.empty()) {
      ++open_.back().values;
    }
    return !wanted_ || place() != *wanted_;
  }

  bool open() {
    if (open_.size() == deepest_nesting) {
      refuse(fmt::format("JSON nests past the limit of {} levels; check the brackets",
                         deepest_nesting));
    }
    const bool goes_on = meet_value();
    open_.emplace_back();
    return goes_on;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  const JsonText& source_;
  std::istringstream stream_;
  std::optional<std::string> wanted_;
  std::vector<Collection> open_;
  int values_ = 0;
};

}  // namespace

JsonText JsonText::read(const std::filesystem::path& path) {
  JsonText source{path.string()};
  const auto require = [&](bool holds, const std::string& problem) {
    if (!holds) {
      throw InputError(source.file + ": " + problem);
    }
  };
  std::ifstream stream(path, std::ios::binary);
  for (std::string block(1 << 16, '\0'); stream && source.text.size() <= most_bytes;) {
    stream.read(block.data(), std::ssize(block));
    source.text.append(block, 0, stream.gcount());
  }
  require(source.text.size() <= most_bytes,
          fmt::format("the file is past the limit of {} MB; join entries with \"count\"",
                      most_bytes >> 20));
  require(stream.eof(),
          fmt::format("cannot read the file ({}); check the path", std::strerror(errno)));
  require(source.text.find('\0') == std::string::npos,
          "this is not UTF-8 text (perhaps UTF-16); save it as UTF-8");
  Scan(source).run();
  return source;
}

std::string JsonText::locate(const std::string& place) const {
  Scan scan(*this, place);
  scan.run();
  return scan.here();
}

std::string json_string(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace cometune
