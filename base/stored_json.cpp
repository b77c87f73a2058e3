#include "cometune/base/stored_json.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "cometune/base/error.hpp"

namespace cometune {

Json start_document(std::string_view format, int version) {
  return {{"format", format}, {"format_version", version}};
}

void require_format(const Json& document, std::string_view format, int version) {
  if (!document.contains("format") || document["format"] != format ||
      !document.contains("format_version") || !document["format_version"].is_number_integer()) {
    throw InputError(fmt::format("it is not a {} file", format));
  }
  if (document["format_version"] > version) {
    throw InputError(fmt::format("it has format version {}, and this Cometune reads up to {}",
                                 document["format_version"].dump(), version));
  }
}

Json read_document(const std::filesystem::path& path, std::string_view format, int version) {
  std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::is_directory(path)) {
    throw InputError(file ? "it is a folder" : std::strerror(errno));
  }
  Json document = Json::parse(file, nullptr, false);
  if (document.is_discarded()) {
    throw InputError("it is cut short, or is not JSON");
  }
  require_format(document, format, version);
  return document;
}

std::string dump_json(const Json& document, int indent) {
  return document.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace cometune
