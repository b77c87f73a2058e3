#include "cometune/base/output_record.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <nlohmann/json.hpp>

#include "cometune/base/digest.hpp"
#include "cometune/base/error.hpp"
#include "cometune/base/staged_file.hpp"
#include "cometune/base/stored_json.hpp"

namespace cometune {
namespace {

constexpr std::string_view record_format = "cometune-record";
constexpr int record_version = 1;

}  // namespace

bool OutputRecord::has(const std::string& digest) const {
  return std::ranges::count(digests, digest) > 0;
}

std::string OutputRecord::to_json_text() const {
  Json document = start_document(record_format, record_version);
  document["command"] = command;
  document["source"] = source;
  document["digests"] = digests;
  return dump_json(document, 1);
}

std::filesystem::path record_path(const std::filesystem::path& file) {
  const std::filesystem::path target = follow_links(file);
  return target.parent_path() / ("." + target.filename().string() + ".cometune");
}

std::optional<OutputRecord> read_record(const std::filesystem::path& file) {
  try {
    const Json document = read_document(record_path(file), record_format, record_version);
    return OutputRecord{document.at("command"), document.at("source"), document.at("digests")};
  } catch (const InputError&) {
    return std::nullopt;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

std::string content_digest(const std::filesystem::path& file) {
  constexpr std::size_t word_bytes = sizeof(std::uint64_t);
  std::vector<std::uint64_t> block(1 << 13);
  std::ifstream stream(file, std::ios::binary);
  Digest digest;
  while (stream) {
    std::ranges::fill(block, 0);
    stream.read(reinterpret_cast<char*>(block.data()),
                static_cast<std::streamsize>(block.size() * word_bytes));
    digest.add(stream.gcount()).add_words(block);
  }
  return stream.eof() ? digest.hex() : "";
}

}  // namespace cometune
