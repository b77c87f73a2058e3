#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cometune/base/json_text.hpp"

namespace cometune {

/// A value in a JSON file that a person may have typed. It knows its place, such as
/// "matrices[2].rows", and every accessor throws InputError with the file, the line, that place and
/// the remedy.
class JsonField {
 public:
  /// The whole document. Comments are allowed; a key given twice is not.
  static JsonField read(const std::filesystem::path& path);

  [[noreturn]] void refuse(const std::string& problem) const;

  /// Refuses any other key, naming the nearest.
  void allow_keys(const std::vector<std::string_view>& keys) const;

  std::optional<JsonField> find(const std::string& key) const;
  JsonField at(const std::string& key) const;
  std::vector<JsonField> items() const;

  std::string text() const;
  double number() const;

  /// Also takes 64.0, 1e3 and "64".
  std::int64_t whole_number(std::int64_t least, std::int64_t most) const;

 private:
  JsonField(std::shared_ptr<const JsonText> source, std::shared_ptr<const nlohmann::json> value,
            std::string place);

  JsonField child(const nlohmann::json& value, std::string place) const;
  [[noreturn]] void refuse_at(const std::string& place, const std::string& problem) const;
  void expect(bool holds, std::string_view what) const;

  std::shared_ptr<const JsonText> source_;
  std::shared_ptr<const nlohmann::json> value_;  ///< shares ownership of the document
  std::string place_;
};

}  // namespace cometune
