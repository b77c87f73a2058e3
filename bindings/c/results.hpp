#pragma once

#include <list>
#include <string>
#include <vector>

#include "cometune/cometune.h"
#include "cometune/solver/results/results.hpp"

/// The content of results.h5 and the two bounds, as a flat list. It needs no solver or problem.
struct cometune_results {
 public:
  explicit cometune_results(const cometune::results::Results& results);
  cometune_results(const cometune_results&) = delete;
  cometune_results& operator=(const cometune_results&) = delete;

  const std::vector<cometune_array>& arrays() const { return arrays_; }

  /// Throws InputError, naming those that there are.
  const cometune_array& find(const std::string& name) const;

 private:
  void add_group(const std::string& prefix, const cometune::storage::Tree& group);
  template <class Value>
  void add(std::string name, const Value* values, const cometune::storage::Extents& extents);

  cometune::storage::Tree tree_;
  std::vector<cometune_array> arrays_;
  /// What the arrays point to, beside the tree.
  std::list<std::string> names_;
  std::list<std::vector<const char*>> texts_;
};
