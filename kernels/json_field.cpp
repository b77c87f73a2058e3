#include "cometune/kernels/json_field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "cometune/kernels/error.hpp"

namespace cometune::kernels {
namespace {

using Json = nlohmann::json;

/// A first pass over the text, for what the parser would accept silently or report obscurely.
class SyntaxCheck final : public nlohmann::json_sax<Json> {
 public:
  explicit SyntaxCheck(const std::string& text) : text_(text) {}

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_array(std::size_t /*size*/) override { return true; }
  bool end_array() override { return true; }

  bool start_object(std::size_t /*size*/) override {
    open_objects_.emplace_back();
    return true;
  }

  bool end_object() override {
    open_objects_.pop_back();
    return true;
  }

  bool key(string_t& name) override {
    if (!open_objects_.back().insert(name).second) {
      throw InputError(fmt::format("an object has the key {} twice; keep one", json_string(name)));
    }
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string read = text_.substr(0, position > 0 ? position - 1 : 0);
    const std::size_t previous = read.find_last_not_of(" \t\r\n");
    const bool closes =
        read.size() < text_.size() && (text_[read.size()] == ']' || text_[read.size()] == '}');
    if (closes && previous != std::string::npos && read[previous] == ',') {
      throw InputError(fmt::format("line {}: a comma follows the last item; remove it",
                                   1 + std::count(read.begin(), read.begin() + previous, '\n')));
    }
    const std::string_view message = error.what();
    const std::size_t dash = message.find(" - ");
    const std::size_t cause = dash == std::string::npos ? message.find("] ") + 2 : dash + 3;
    // The library's message quotes the file, which may not be text at all.
    const std::string quoted = json_string(std::string(message.substr(cause, 160)));
    throw InputError(fmt::format("line {}: this is not valid JSON: {}",
                                 1 + std::ranges::count(read, '\n'),
                                 quoted.substr(1, quoted.size() - 2)));
  }

 private:
  const std::string& text_;
  std::vector<std::set<std::string>> open_objects_;
};

/// From 0 to 1: the share of two words' letters that they have in the same order.
double likeness(std::string_view typed, std::string_view known) {
  std::vector<int> common(known.size() + 1);
  for (const unsigned char letter : typed) {
    const std::vector<int> before = common;
    for (std::size_t index = 0; index < known.size(); ++index) {
      common[index + 1] = std::tolower(letter) == known[index]
                              ? before[index] + 1
                              : std::max(common[index], before[index + 1]);
    }
  }
  return 2.0 * common.back() / static_cast<double>(typed.size() + known.size());
}

std::string shown(const Json& value) {
  if (value.is_structured()) {
    return value.is_array() ? "a list" : "an object";
  }
  return value.is_string() ? json_string(value.get<std::string>().substr(0, 60)) : value.dump();
}

}  // namespace

std::string json_string(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

JsonField::JsonField(std::shared_ptr<const Json> value, std::string place)
    : value_(std::move(value)), place_(std::move(place)) {}

JsonField JsonField::read(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw InputError(fmt::format("cannot open it: {}", std::strerror(errno)));
  }
  if (std::filesystem::is_directory(path)) {
    throw InputError("this is a folder; name a file");
  }
  std::ostringstream content;
  content << file.rdbuf();
  const std::string text = content.str();
  if (text.find('\0') != std::string::npos) {
    throw InputError("this is not UTF-8 text (perhaps UTF-16); save it as UTF-8");
  }
  SyntaxCheck check(text);
  Json::sax_parse(text, &check, Json::input_format_t::json, true, true);
  return {std::make_shared<const Json>(Json::parse(text, nullptr, true, true)), ""};
}

JsonField JsonField::child(const Json& value, std::string place) const {
  return {std::shared_ptr<const Json>(value_, &value), std::move(place)};
}

void JsonField::refuse(const std::string& problem) const {
  throw InputError(fmt::format("{} {}", place_.empty() ? "the file" : place_, problem));
}

void JsonField::expect(bool holds, std::string_view what) const {
  if (!holds) {
    refuse(fmt::format("is {}; it must be {}", shown(*value_), what));
  }
}

void JsonField::allow_keys(const std::vector<std::string_view>& keys) const {
  expect(value_->is_object(), "an object, in { }");
  for (auto entry = value_->begin(); entry != value_->end(); ++entry) {
    if (std::ranges::find(keys, entry.key()) != keys.end()) {
      continue;
    }
    const std::string typed = entry.key().substr(0, 60);
    const std::string_view nearest =
        std::ranges::max(keys, {}, [&](std::string_view key) { return likeness(typed, key); });
    std::string remedy = fmt::format("did you mean \"{}\"?", nearest);
    if (likeness(typed, nearest) < 0.6) {
      remedy = "its keys are";
      for (const std::string_view key : keys) {
        remedy += fmt::format("{} {}", key == keys.front() ? "" : ",", key);
      }
    }
    refuse(fmt::format("has the unknown key {}; {}", json_string(typed), remedy));
  }
}

std::optional<JsonField> JsonField::find(const std::string& key) const {
  expect(value_->is_object(), "an object, in { }");
  const auto entry = value_->find(key);
  if (entry == value_->end()) {
    return std::nullopt;
  }
  return child(*entry, place_.empty() ? key : place_ + "." + key);
}

JsonField JsonField::at(const std::string& key) const {
  const std::optional<JsonField> field = find(key);
  if (!field) {
    refuse(fmt::format("needs the key \"{}\"", key));
  }
  return *field;
}

std::vector<JsonField> JsonField::items() const {
  expect(value_->is_array(), "a list, in [ ]");
  std::vector<JsonField> fields;
  for (const Json& item : *value_) {
    fields.push_back(child(item, fmt::format("{}[{}]", place_, fields.size())));
  }
  return fields;
}

std::string JsonField::text() const {
  expect(value_->is_string(), "text, in double quotes");
  return value_->get<std::string>();
}

double JsonField::number() const {
  if (value_->is_number()) {
    return value_->get<double>();
  }
  const Json unquoted = value_->is_string() ? Json::parse(text(), nullptr, false) : Json();
  expect(unquoted.is_number(), "a number, such as 1500 or 0.25");
  return unquoted.get<double>();
}

std::int64_t JsonField::whole_number(std::int64_t least, std::int64_t most) const {
  const double value = number();
  // In quotes, "1.000" could as well be a thousand.
  const bool ambiguous = value_->is_string() && text().find('.') != std::string::npos;
  expect(value == std::floor(value) && !ambiguous, "a whole number, without separators");
  if (value < static_cast<double>(least) || value > static_cast<double>(most)) {
    expect(false, fmt::format("from {} to {}", least, most));
  }
  return static_cast<std::int64_t>(value);
}

}  // namespace cometune::kernels
