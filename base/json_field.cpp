#include "cometune/base/json_field.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cometune/base/error.hpp"

namespace cometune {
namespace {

using Json = nlohmann::json;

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

JsonField::JsonField(std::shared_ptr<const JsonText> source, std::shared_ptr<const Json> value,
                     std::string place)
    : source_(std::move(source)), value_(std::move(value)), place_(std::move(place)) {}

JsonField JsonField::read(const std::filesystem::path& path) {
  const auto source = std::make_shared<const JsonText>(JsonText::read(path));
  return {source, std::make_shared<const Json>(Json::parse(source->text, nullptr, true, true)), ""};
}

JsonField JsonField::child(const Json& value, std::string place) const {
  return {source_, std::shared_ptr<const Json>(value_, &value), std::move(place)};
}

void JsonField::refuse(const std::string& problem) const {
  refuse_at(place_, problem);
}

void JsonField::refuse_at(const std::string& place, const std::string& problem) const {
  throw InputError(fmt::format("{}: {} {}", source_->locate(place),
                               place_.empty() ? "the file" : place_, problem));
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
    refuse_at(at(entry.key()).place_,
              fmt::format("has the unknown key {}; {}", json_string(typed), remedy));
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
  fields.reserve(value_->size());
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

}  // namespace cometune
