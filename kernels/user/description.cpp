#include "cometune/kernels/user/description.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <sstream>

namespace cometune::kernels::user {
namespace {

/// A search lists every combination of the knobs' values.
constexpr double most_settings = 100'000;

constexpr std::size_t longest_name = 40;

std::string trimmed(const std::string& text) {
  const std::size_t first = text.find_first_not_of(" \t");
  return first == std::string::npos ? ""
                                    : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

/// The text up to the first of these characters, and what follows that.
std::pair<std::string, std::string> split_at(const std::string& text, const char* characters) {
  const std::size_t end = text.find_first_of(characters);
  return {text.substr(0, end), end == std::string::npos ? "" : trimmed(text.substr(end + 1))};
}

std::vector<std::string> words_of(std::string text) {
  std::ranges::replace(text, ',', ' ');
  std::istringstream stream(text);
  std::vector<std::string> words;
  for (std::string word; stream >> word;) {
    words.push_back(word);
  }
  return words;
}

/// A name goes into rows' names, lists on the command line, tables and pictures as it is.
void require_plain_name(const std::string& name) {
  std::string word = name;
  std::ranges::replace(word, '-', '_');
  if (!is_identifier(word) || word[0] == '_' || word.size() > longest_name) {
    throw InputError(
        fmt::format("'{}' cannot name a kernel; give a 'name' of up to {} letters, "
                    "digits, '-' and '_' that starts with a letter",
                    name, longest_name));
  }
  if (name == "ours" || name == "tuned") {
    throw InputError(
        fmt::format("'{}' is the name of a row in reports; give another 'name'", name));
  }
}

Knob parse_knob(const std::string& text, const std::vector<std::string>& taken) {
  const auto [list, meaning] = split_at(text, ":");
  const std::vector<std::string> words = words_of(list);
  if (words.size() < 2 || !is_identifier(words[0])) {
    throw InputError("a knob needs a name and its values, as in 'knob THREADS 128 256'");
  }
  Knob knob{words[0], meaning.empty() ? "a user's knob" : meaning};
  // The harness acts on a knob that is called memory.
  if (std::ranges::count(taken, knob.name) > 0 || knob.name == "memory") {
    throw InputError(fmt::format("the name {} is taken", knob.name));
  }
  for (const std::string& word : std::span(words).subspan(1)) {
    std::int64_t value = 0;
    const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc() || stop != word.data() + word.size()) {
      throw InputError(fmt::format("a knob's values are whole numbers, and '{}' is none", word));
    }
    if (std::ranges::count(knob.values, value) > 0) {
      throw InputError(fmt::format("{} has the value {} twice", knob.name, value));
    }
    knob.values.push_back(value);
  }
  return knob;
}

std::vector<Numbers> parse_numbers(const std::string& text) {
  std::vector<Numbers> kinds;
  for (const std::string& word : text.empty() ? std::vector{text} : words_of(text)) {
    const auto* found = std::ranges::find(numbers_names, word);
    if (found == numbers_names.end()) {
      throw InputError(fmt::format("'{}' is no kind of number; there are {}", word,
                                   fmt::join(numbers_names, ", ")));
    }
    kinds.push_back(static_cast<Numbers>(found - numbers_names.begin()));
  }
  return kinds;
}

class DescriptionReader {
 public:
  explicit DescriptionReader(Form form) : form_(form) {
    description.device = form == Form::cuda_source ? DeviceKind::cuda : DeviceKind::cpu;
  }

  void read(const DescriptionLine& line) {
    const auto [key, rest] = split_at(line.text, " \t");
    if (!seen_.insert(key).second && key != "knob" && key != "require") {
      throw InputError(fmt::format("there is a '{}' already", key));
    }
    const bool is_source = form_ == Form::cuda_source;
    if (key == "name") {
      require_plain_name(rest);
      description.name = rest;
    } else if (key == "summary") {
      description.summary = rest;
    } else if (key == "numbers") {
      description.numbers = parse_numbers(rest);
    } else if (key == "knob") {
      variables_.push_back(description.knobs.emplace_back(parse_knob(rest, variables_)).name);
    } else if (key == "require") {
      description.limits.push_back(formula(line, rest, 1));
    } else if (key == "grid" && is_source) {
      description.grid = formula(line, rest, 3);
    } else if (key == "block" && is_source) {
      description.block = formula(line, rest, 3);
    } else if (key == "shared" && is_source) {
      description.shared = formula(line, rest, 1);
    } else if (key == "device" && !is_source) {
      if (rest != "cpu" && rest != "cuda") {
        throw InputError(fmt::format("the device is cpu or cuda, not '{}'", rest));
      }
      description.device = rest == "cpu" ? DeviceKind::cpu : DeviceKind::cuda;
    } else {
      throw InputError(
          fmt::format("'{}' is no entry here; there are name, summary, numbers, knob, require, {}",
                      key, is_source ? "grid, block and shared" : "and device"));
    }
  }

  void finish(const std::filesystem::path& file) {
    if (form_ == Form::cuda_source && !(seen_.contains("grid") && seen_.contains("block"))) {
      throw InputError(
          "a CUDA source needs '#pragma cometune grid' and '#pragma cometune block', and any other "
          "source must be built into a shared object");
    }
    if (description.name.empty()) {
      description.name = file.stem().string();
      require_plain_name(description.name);
    }
    double settings = 1;
    for (const Knob& knob : description.knobs) {
      settings *= static_cast<double>(knob.values.size());
    }
    if (settings > most_settings) {
      throw InputError(fmt::format("its knobs have {:.0f} combinations, and may have {:.0f}",
                                   settings, most_settings));
    }
  }

  Description description;

 private:
  Formula formula(const DescriptionLine& line, const std::string& text, std::size_t most) const {
    Formula read{line, parse_expressions(text, variables_)};
    if (read.expressions.size() > most) {
      throw InputError(
          fmt::format("it has {} expressions, and may have {}", read.expressions.size(), most));
    }
    return read;
  }

  Form form_;
  std::vector<std::string> variables_{size_names.begin(), size_names.end()};
  std::set<std::string> seen_;
};

}  // namespace

std::vector<std::int64_t> Formula::evaluate(std::span<const std::int64_t> values) const {
  std::vector<std::int64_t> results;
  try {
    for (const Expression& expression : expressions) {
      results.push_back(expression(values));
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: '{}': {}", line.place, line.text, error.what()));
  }
  return results;
}

std::vector<std::int64_t> Description::values_for(const Request& request,
                                                  const DirectedBatch& batch,
                                                  const Settings& settings) const {
  std::vector<std::int64_t> values{batch.outputs,
                                   batch.terms,
                                   batch.output_stride(),
                                   batch.term_stride(),
                                   static_cast<std::int64_t>(bytes_per_number(request.precision())),
                                   static_cast<std::int64_t>(request.vector_number_bytes()),
                                   static_cast<std::int64_t>(request.matrix_number_bytes()),
                                   batch.count,
                                   batch.vectors};
  for (const Knob& knob : knobs) {
    values.push_back(settings.at(knob.name));
  }
  return values;
}

Description parse_description(const std::vector<DescriptionLine>& lines, Form form,
                              const std::filesystem::path& file) {
  DescriptionReader reader(form);
  std::string place;
  try {
    for (const DescriptionLine& line : lines) {
      place = line.place;
      if (const std::string text = trimmed(line.text); !text.empty()) {
        reader.read({place, text});
      }
    }
    place = file.string();
    reader.finish(file);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", place, error.what()));
  }
  return std::move(reader.description);
}

}  // namespace cometune::kernels::user
