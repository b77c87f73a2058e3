// A precedence-climbing parser. A search asks about thousands of settings, and a compiler would
// take a tenth of a second for each.
#include "cometune/kernels/user/expression.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "cometune/base/error.hpp"

namespace cometune::kernels::user {
namespace {

using Integer = std::int64_t;
using Values = std::span<const Integer>;

/// This bounds the depth of the recursion.
constexpr std::size_t longest_expression = 1000;

constexpr std::string_view word_characters =
    "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

void require_no_overflow(bool overflows) {
  if (overflows) {
    throw InputError("it overflows");
  }
}

Integer sum(Integer left, Integer right) {
  require_no_overflow(__builtin_add_overflow(left, right, &left));
  return left;
}

Integer difference(Integer left, Integer right) {
  require_no_overflow(__builtin_sub_overflow(left, right, &left));
  return left;
}

Integer product(Integer left, Integer right) {
  require_no_overflow(__builtin_mul_overflow(left, right, &left));
  return left;
}

Integer quotient(Integer left, Integer right) {
  if (right == 0) {
    throw InputError("it divides by zero");
  }
  return right == -1 ? difference(0, left) : left / right;
}

Integer remainder(Integer left, Integer right) {
  return left - quotient(left, right) * right;
}

Integer quotient_rounded_up(Integer left, Integer right) {
  return quotient(left, right) + (remainder(left, right) != 0 && (left < 0) == (right < 0));
}

Integer shift_of(Integer bits) {
  require_no_overflow(bits < 0 || bits > 62);
  return bits;
}

template <class Operation>
Integer plain(Integer left, Integer right) {
  return Operation()(left, right);
}

struct Operator {
  std::string_view symbol;
  int precedence;  ///< 0 for a function
  Integer (*apply)(Integer, Integer);
};

constexpr std::array<Operator, 21> operators{{
    {"||", 1, plain<std::logical_or<>>},
    {"&&", 2, plain<std::logical_and<>>},
    {"|", 3, plain<std::bit_or<>>},
    {"^", 4, plain<std::bit_xor<>>},
    {"&", 5, plain<std::bit_and<>>},
    {"==", 6, plain<std::equal_to<>>},
    {"!=", 6, plain<std::not_equal_to<>>},
    {"<", 7, plain<std::less<>>},
    {"<=", 7, plain<std::less_equal<>>},
    {">", 7, plain<std::greater<>>},
    {">=", 7, plain<std::greater_equal<>>},
    {"<<", 8,
     [](Integer left, Integer bits) { return product(left, Integer{1} << shift_of(bits)); }},
    {">>", 8, [](Integer left, Integer bits) { return left >> shift_of(bits); }},
    {"+", 9, sum},
    {"-", 9, difference},
    {"*", 10, product},
    {"/", 10, quotient},
    {"%", 10, remainder},
    {"min", 0, [](Integer left, Integer right) { return std::min(left, right); }},
    {"max", 0, [](Integer left, Integer right) { return std::max(left, right); }},
    {"divide_up", 0, quotient_rounded_up},
}};

const Operator* find_operator(std::string_view symbol) {
  const auto* found = std::ranges::find(operators, symbol, &Operator::symbol);
  return found == operators.end() ? nullptr : found;
}

Expression combine(const Operator& operation, Expression left, Expression right) {
  return [&operation, left = std::move(left), right = std::move(right)](Values values) {
    const Integer first = left(values);
    // As in C, the left side of these two may guard the right.
    const bool is_decided = operation.symbol == (first != 0 ? "||" : "&&");
    return operation.apply(first, is_decided ? 0 : right(values));
  };
}

class Parser {
 public:
  Parser(std::string_view text, const std::vector<std::string>& variables)
      : rest_(text), variables_(variables) {
    advance();
  }

  std::vector<Expression> list() {
    std::vector<Expression> all{conditional()};
    while (accept(",")) {
      all.push_back(conditional());
    }
    if (!token_.empty()) {
      fail("an operator");
    }
    return all;
  }

 private:
  Expression conditional() {
    Expression condition = binary(1);
    if (!accept("?")) {
      return condition;
    }
    Expression yes = conditional();
    expect(":");
    return [condition = std::move(condition), yes = std::move(yes), no = conditional()](
               Values values) { return condition(values) != 0 ? yes(values) : no(values); };
  }

  Expression binary(int least_precedence) {
    Expression left = operand();
    while (true) {
      const Operator* operation = find_operator(token_);
      if (operation == nullptr || operation->precedence < least_precedence) {
        return left;
      }
      advance();
      left = combine(*operation, std::move(left), binary(operation->precedence + 1));
    }
  }

  Expression operand() {
    if (accept("!")) {
      return [inner = operand()](Values values) { return Integer{inner(values) == 0}; };
    }
    if (accept("-")) {
      return [inner = operand()](Values values) { return difference(0, inner(values)); };
    }
    if (accept("(")) {
      Expression inner = conditional();
      expect(")");
      return inner;
    }
    return is_identifier(token_) ? variable_or_call() : number();
  }

  Expression variable_or_call() {
    const std::string_view name = token_;
    advance();
    if (const Operator* function = find_operator(name); function != nullptr && accept("(")) {
      Expression first = conditional();
      expect(",");
      Expression second = conditional();
      expect(")");
      return combine(*function, std::move(first), std::move(second));
    }
    const auto found = std::ranges::find(variables_, name);
    if (found == variables_.end()) {
      throw InputError(fmt::format("'{}' is neither a size nor a knob; there are {}", name,
                                   fmt::join(variables_, ", ")));
    }
    return [index = found - variables_.begin()](Values values) { return values[index]; };
  }

  Expression number() {
    Integer value = 0;
    const auto [stop, error] = std::from_chars(token_.data(), token_.data() + token_.size(), value);
    if (error != std::errc() || stop != token_.data() + token_.size()) {
      fail("a whole number or a name");
    }
    advance();
    return [value](Values /*values*/) { return value; };
  }

  void advance() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size()));
    std::size_t length = rest_.find_first_not_of(word_characters);
    if (length == 0) {
      length = find_operator(rest_.substr(0, 2)) != nullptr ? 2 : 1;
    }
    token_ = rest_.substr(0, length);
    rest_.remove_prefix(token_.size());
  }

  bool accept(std::string_view symbol) {
    const bool is_there = token_ == symbol;
    if (is_there) {
      advance();
    }
    return is_there;
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) {
      fail(fmt::format("'{}'", symbol));
    }
  }

  [[noreturn]] void fail(std::string_view wanted) const {
    throw InputError(token_.empty() ? fmt::format("expected {} at the end", wanted)
                                    : fmt::format("expected {} at '{}{}'", wanted, token_, rest_));
  }

  std::string_view token_;
  std::string_view rest_;
  const std::vector<std::string>& variables_;
};

}  // namespace

std::vector<Expression> parse_expressions(std::string_view text,
                                          const std::vector<std::string>& variables) {
  if (text.size() > longest_expression) {
    throw InputError(fmt::format("an expression may have {} characters", longest_expression));
  }
  return Parser(text, variables).list();
}

bool is_identifier(std::string_view text) {
  return !text.empty() && text.find_first_not_of(word_characters) == std::string_view::npos &&
         (text[0] < '0' || text[0] > '9');
}

}  // namespace cometune::kernels::user
