#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

/// What the stored JSON formats have in common.
namespace cometune {

/// Keeps its keys in the order in which they were added.
using Json = nlohmann::ordered_json;

/// Starts a document: {"format": format, "format_version": version}.
Json start_document(std::string_view format, int version);

/// Throws InputError unless the document is of this format, and of this version or an older one.
void require_format(const Json& document, std::string_view format, int version);

/// Reads a whole file. Throws InputError, saying what is wrong but not naming the file.
Json read_document(const std::filesystem::path& path, std::string_view format, int version);

/// Bytes that are not UTF-8, as a name or a command may hold, are replaced.
std::string dump_json(const Json& document, int indent);

}  // namespace cometune
