#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace cometune::cli {

/// Each of these reads one word of the command line, or throws InputError.
void read_word(const std::string& word, std::string& value);
void read_word(const std::string& word, std::filesystem::path& value);
void read_word(const std::string& word, double& value);  ///< finite
/// The integers are counts: whole, not negative, and "1e7" is as good as "10000000".
void read_word(const std::string& word, int& value);
void read_word(const std::string& word, std::int64_t& value);
void read_word(const std::string& word, std::uint64_t& value);

template <class Value>
void read_word(const std::string& word, std::optional<Value>& value) {
  read_word(word, value.emplace());
}

template <class Value>
void read_word(const std::string& word, std::vector<Value>& values) {
  read_word(word, values.emplace_back());
}

/// Throws InputError if an option was given that would have no effect. `reason` goes on from
/// "--budget has no effect", as in "without --tune".
void refuse_unused(bool is_given, const std::string& option, const std::string& reason);

/// Declares one command's arguments, and keeps CLI11 out of every other file. A value is any type
/// that `read_word` takes; it keeps what it held if its argument is not given.
class Arguments {
 public:
  explicit Arguments(CLI::App& command) : command_(&command) {}

  /// Such as option("-o,--output", "DIR", folder, "Where to write"). A vector's option may be
  /// repeated.
  template <class Value>
  void option(const std::string& names, const std::string& placeholder, Value& value,
              const std::string& help) {
    add({.names = names, .placeholder = placeholder, .help = help, .many = is_list<Value>},
        reader(value));
  }

  /// An option that must be given.
  template <class Value>
  void required(const std::string& names, const std::string& placeholder, Value& value,
                const std::string& help) {
    add({.names = names, .placeholder = placeholder, .help = help, .required = true},
        reader(value));
  }

  /// An option whose value is one of `choices`. A vector takes several, separated by commas.
  template <class Value>
  void choice(const std::string& names, const std::vector<std::string>& choices, Value& value,
              const std::string& help) {
    add({.names = names,
         .help = help,
         .choices = choices,
         .many = is_list<Value>,
         .commas = is_list<Value>},
        reader(value));
  }

  /// An option whose values are separated by commas.
  template <class Value>
  void list(const std::string& names, const std::string& placeholder, std::vector<Value>& values,
            const std::string& help) {
    add({.names = names, .placeholder = placeholder, .help = help, .many = true, .commas = true},
        reader(values));
  }

  /// Required, unless the value is a std::optional. A vector takes one or more.
  template <class Value>
  void positional(const std::string& name, Value& value, const std::string& help) {
    add({.names = name, .help = help, .many = is_list<Value>, .required = !is_optional<Value>},
        reader(value));
  }

  /// Takes any number of words, or none.
  void remaining(const std::string& name, std::vector<std::string>& words,
                 const std::string& help) {
    add({.names = name, .help = help, .many = true}, reader(words));
  }

  void flag(const std::string& names, bool& value, const std::string& help);

  /// Takes every word after the command's name as it is, `--help` too, for another program.
  void pass_through(std::vector<std::string>& words);

 private:
  struct Declaration {
    std::string names;
    std::string placeholder;
    std::string help;
    std::vector<std::string> choices;
    bool many = false;
    bool commas = false;
    bool required = false;
  };
  using Reader = std::function<void(const std::string&)>;

  template <class Value>
  static constexpr bool is_list = requires(Value value) { value.emplace_back(); };
  template <class Value>
  static constexpr bool is_optional = requires(Value value) { value.has_value(); };

  template <class Value>
  static Reader reader(Value& value) {
    return [&value](const std::string& word) { read_word(word, value); };
  }

  void add(const Declaration& declaration, const Reader& read);

  CLI::App* command_;
};

}  // namespace cometune::cli
