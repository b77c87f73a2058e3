#include "cometune/solver/model/geometry/cells.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cometune/base/digest.hpp"
#include "cometune/solver/model/geometry/region.hpp"
#include "cometune/solver/model/limits.hpp"

namespace cometune::model {
namespace {

using Kind = Expression::Kind;

/// Recursive descent. Under a complement the sides and operators are swapped as they are read.
class RegionParser {
 public:
  RegionParser(const Entry& entry, const std::map<std::string, Surface>& surfaces)
      : entry_(entry), surfaces_(surfaces), rest_(entry.scalar) {}

  Expression parse() {
    Expression region = read_union(false, 0);
    if (!rest_.empty()) {
      entry_.fail("the region has a ')' without a '('; match the brackets");
    }
    return region;
  }

 private:
  bool take(char wanted) {
    rest_ = trim(rest_);
    const bool found = rest_.starts_with(wanted);
    rest_.remove_prefix(found ? 1 : 0);
    return found;
  }

  static void join(Expression& whole, Expression term) {
    if (term.kind == whole.kind) {
      whole.terms.insert(whole.terms.end(), term.terms.begin(), term.terms.end());
    } else {
      whole.terms.push_back(std::move(term));
    }
  }

  static Expression simplest(Expression whole) {
    return whole.terms.size() == 1 ? std::move(whole.terms.front()) : std::move(whole);
  }

  Expression read_union(bool complement, int depth) {
    Expression whole{.kind = complement ? Kind::all : Kind::any};
    do {
      Expression intersection{.kind = complement ? Kind::any : Kind::all};
      do {
        join(intersection, read_term(complement, depth));
      } while (take('&') || (!rest_.empty() && rest_.front() != '|' && rest_.front() != ')'));
      join(whole, simplest(std::move(intersection)));
    } while (take('|'));
    return simplest(std::move(whole));
  }

  Expression read_term(bool complement, int depth) {
    if (depth > limits::nesting || ++terms_ > limits::region_terms) {
      entry_.fail(fmt::format("the region is past the limit of {} terms or {} levels; split it up",
                              limits::region_terms, limits::nesting));
    }
    if (take('~')) {
      return read_term(!complement, depth + 1);
    }
    if (take('(')) {
      Expression inner = read_union(complement, depth + 1);
      if (!take(')')) {
        entry_.fail("the region has a '(' without a ')'; match the brackets");
      }
      return inner;
    }
    const bool negative = !take('+') && take('-');
    const std::string name(rest_.substr(0, rest_.find_first_of(" \t\n()|~&")));
    rest_.remove_prefix(name.size());
    if (name.empty()) {
      entry_.fail("a surface is missing from the region; write it like '-a +b | ~(-c -d)'");
    }
    const auto found = surfaces_.find(name);
    if (found == surfaces_.end()) {
      Names known;
      for (const auto& [other, surface] : surfaces_) {
        known.push_back(other);
      }
      entry_.fail(fmt::format("there is no surface {}; {}", quote(name), suggest(name, known)));
    }
    return {negative != complement ? Kind::negative_side : Kind::positive_side, found->second};
  }

  const Entry& entry_;
  const std::map<std::string, Surface>& surfaces_;
  std::string_view rest_;
  int terms_ = 0;
};

}  // namespace

bool Expression::contains(Point point) const {
  if (!is_side()) {
    const auto inside = [point](const Expression& term) { return term.contains(point); };
    return kind == Kind::all ? std::ranges::all_of(terms, inside)
                             : std::ranges::any_of(terms, inside);
  }
  const Point offset = point - surface.point;
  if (surface.quadric) {
    return (surface.quadric->value(offset, 0) < surface.quadric->bound) ==
           (kind == Kind::negative_side);
  }
  const bool negative = surface.radius > 0 ? dot(offset, offset) < surface.radius * surface.radius
                                           : dot(offset, surface.normal) < 0;
  return negative == (kind == Kind::negative_side);
}

bool Expression::has_quadrics() const {
  return surface.quadric || std::ranges::any_of(terms, &Expression::has_quadrics);
}

int Expression::sides() const {
  int count = is_side() ? 1 : 0;
  for (const Expression& term : terms) {
    count += term.sides();
  }
  return count;
}

std::string canonicalise(Expression& expression) {
  Digest digest;
  const Surface& surface = expression.surface;
  digest.add(static_cast<int>(expression.kind));
  for (const double value :
       {surface.point.x, surface.point.y, surface.normal.x, surface.normal.y, surface.radius}) {
    digest.add(quantise(value, 1e-9));
  }
  if (surface.varies_along_z()) {
    for (const double value : {surface.z, surface.normal_z, surface.axis.x, surface.axis.y}) {
      digest.add(quantise(value, 1e-9));
    }
  }
  if (const auto& form = surface.quadric) {
    digest.add(std::vector{form->quadratic, form->more_yy, form->quadratic_z, form->xy,
                           form->with_z.x, form->with_z.y, form->linear.x, form->linear.y,
                           form->linear_z, form->bound});
    if (const TorusTerm& torus = form->torus; form->is_torus()) {
      digest.add(std::vector{torus.factor, torus.axis.x, torus.axis.y, torus.axis_z});
    }
  }
  std::map<std::string, Expression> sorted;
  for (Expression& term : expression.terms) {
    const std::string key = canonicalise(term);
    sorted.emplace(key, std::move(term));
  }
  expression.terms.clear();
  for (auto& [key, term] : sorted) {
    digest.add(key);
    expression.terms.push_back(std::move(term));
  }
  return digest.hex();
}

Expression read_region(const Entry& region, const std::map<std::string, Surface>& surfaces) {
  return RegionParser(region, surfaces).parse();
}

}  // namespace cometune::model
