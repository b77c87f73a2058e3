#include "cometune/kernels/user/kernel_file.hpp"

#include <cometune/kernel.h>
#include <elf.h>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "cometune/base/digest.hpp"

namespace cometune::kernels::user {
namespace {

std::string bytes_of(const std::filesystem::path& path) {
  std::error_code error;
  if (!is_regular_file(path, error)) {
    throw InputError(fmt::format("cannot read the kernel {}: {}", path.string(),
                                 error ? error.message() : "it is not a plain file"));
  }
  const std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw InputError(
        fmt::format("cannot read the kernel {}: {}", path.string(), std::strerror(errno)));
  }
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

/// An editor's byte-order mark and line ends must not make it another kernel.
std::string plain_text(std::string_view bytes) {
  bytes.remove_prefix(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if (bytes.substr(at, 2) != "\r\n") {
      text += bytes[at] == '\r' ? '\n' : bytes[at];
    }
  }
  return text;
}

/// Makes spaces of comments, and leaves each line where it is.
std::string without_comments(std::string text) {
  for (std::size_t at = 0; at < text.size();) {
    const bool is_block = text.compare(at, 2, "/*") == 0;
    if (is_block || text.compare(at, 2, "//") == 0) {
      const std::size_t close = std::min(text.find(is_block ? "*/" : "\n", at + 2), text.size());
      for (const std::size_t end = std::min(close + (is_block ? 2 : 0), text.size()); at < end;
           ++at) {
        text[at] = text[at] == '\n' ? '\n' : ' ';
      }
    } else {
      // A string's text opens no comment.
      const std::size_t last = text[at] == '"' ? text.find_first_of("\"\n", at + 1) : at;
      at = std::min(last, text.size()) + 1;
    }
  }
  return text;
}

std::vector<DescriptionLine> pragmas_in(const KernelFile& file) {
  std::vector<DescriptionLine> lines;
  std::istringstream text(without_comments(file.source));
  int number = 0;
  for (std::string line; std::getline(text, line);) {
    const int first = ++number;
    for (std::string next; line.ends_with('\\') && std::getline(text, next); ++number) {
      line.pop_back();
      line += next;
    }
    std::istringstream words(line);
    char hash = 0;
    std::string directive;
    std::string owner;
    words >> hash >> directive >> owner;
    if (hash == '#' && directive == "pragma" && owner == "cometune") {
      lines.push_back({fmt::format("{}:{}", file.path.string(), first)});
      std::getline(words, lines.back().text);
    }
  }
  return lines;
}

std::vector<DescriptionLine> description_in(const std::string& bytes, const std::string& name) {
  constexpr std::string_view mark = COMETUNE_KERNEL_MARK;
  const std::size_t start = bytes.find(mark);
  if (start == std::string::npos) {
    throw InputError(fmt::format("{} has no COMETUNE_KERNEL of <cometune/kernel.h>", name));
  }
  // The description ends at its string's zero.
  std::istringstream text(bytes.c_str() + start + mark.size());
  std::string version;
  std::getline(text, version);
  if (version != COMETUNE_KERNEL_TEXT(COMETUNE_KERNEL_VERSION)) {
    throw InputError(fmt::format(
        "{} was built with version {:.8} of <cometune/kernel.h>; build it again with version {}",
        name, version, COMETUNE_KERNEL_VERSION));
  }
  std::vector<DescriptionLine> lines;
  for (std::string line; std::getline(text, line);) {
    lines.push_back({fmt::format("{}, line {} of its description", name, lines.size() + 1), line});
  }
  return lines;
}

}  // namespace

KernelFile read_kernel_file(const std::filesystem::path& path) {
  const std::string bytes = bytes_of(path);
  KernelFile file{path};
  if (bytes.starts_with(ELFMAG)) {
    file.form = Form::shared_object;
    file.digest = Digest().add(bytes).hex();
    file.description = parse_description(description_in(bytes, path.string()), file.form, path);
    return file;
  }
  if (bytes.find('\0') != std::string::npos) {
    throw InputError(
        fmt::format("{} is neither a shared object nor a CUDA source in UTF-8", path.string()));
  }
  file.source = plain_text(bytes);
  file.digest = Digest().add(file.source).hex();
  file.description = parse_description(pragmas_in(file), file.form, path);
  return file;
}

}  // namespace cometune::kernels::user
