#include "cometune/solver/model/text_file.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <optional>

#include "cometune/base/error.hpp"
#include "cometune/solver/model/limits.hpp"

namespace cometune::model {
namespace {

std::optional<std::string> recode(std::string text, const char* from, const char* to) {
  std::string result(2 * text.size() + 2, '\0');
  char* input = text.data();
  char* output = result.data();
  std::size_t input_left = text.size();
  std::size_t output_left = result.size();
  iconv_t converter = iconv_open(to, from);
  iconv(converter, &input, &input_left, &output, &output_left);
  iconv_close(converter);
  result.resize(result.size() - output_left);
  return input_left == 0 ? std::optional(std::move(result)) : std::nullopt;
}

/// Stops a little past the limit.
std::string read_bytes(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string bytes;
  std::string block(1 << 16, '\0');
  while (stream && bytes.size() <= limits::file_bytes) {
    stream.read(block.data(), static_cast<std::streamsize>(block.size()));
    bytes.append(block, 0, stream.gcount());
  }
  if (!stream && !stream.eof()) {
    throw InputError(fmt::format("{}: cannot read the file ({}); check the path", file.string(),
                                 std::strerror(errno)));
  }
  return bytes;
}

}  // namespace

std::string read_text_file(const std::filesystem::path& file) {
  return plain_text(read_bytes(file), file);
}

std::string plain_text(std::string bytes, const std::filesystem::path& file) {
  if (bytes.size() > limits::file_bytes) {
    throw InputError(fmt::format(
        "{}: the file is past the limit of {} MB; keep large cross sections in an .h5 library",
        file.string(), limits::file_bytes >> 20));
  }
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    bytes = recode(bytes, "UTF-16", "UTF-8").value_or(bytes);
  }
  std::string text;
  const auto end_line = [&text] {
    text.erase(text.find_last_not_of(" \t") + 1);
    text += '\n';
  };
  for (std::string_view rest = bytes; !rest.empty();) {
    std::size_t used = 1;
    const char letter = rest.front();
    if (rest.starts_with("\ufeff") || rest.starts_with("\u200b")) {  // these have no width
      used = 3;
    } else if (rest.starts_with("\u00a0")) {
      used = 2;
      text += ' ';
    } else if (letter == '\r' || letter == '\n') {
      used = rest.starts_with("\r\n") ? 2 : 1;
      end_line();
    } else if (static_cast<unsigned char>(letter) >= ' ' || letter == '\t') {
      text += letter;
    } else if (rest != "\x1a") {  // DOS's end of file
      throw InputError(
          fmt::format("{}:{}: this is not plain text (byte {:#04x}); give a YAML file in UTF-8",
                      file.string(), 1 + std::ranges::count(text, '\n'), int{letter}));
    }
    rest.remove_prefix(used);
  }
  end_line();
  return text;
}

bool is_utf8(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; }) ||
         recode(std::string(text), "UTF-8", "UTF-16").has_value();
}

}  // namespace cometune::model
