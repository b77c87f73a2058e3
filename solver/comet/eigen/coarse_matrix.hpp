#pragma once

#include <memory>
#include <vector>

namespace cometune::comet {

/// A sparse matrix A whose entries are positive, or nearly so, with its fundamental mode: A f = λ
/// f.
class CoarseMatrix {
 public:
  struct Entry {
    int row = 0;
    int column = 0;
    double value = 0;
  };

  CoarseMatrix(int size, const std::vector<Entry>& entries);
  ~CoarseMatrix();

  /// 1 − dominance ratio, roughly; 0 if the matrix has no mode that can be used.
  double gap() const { return gap_; }

  /// Of A, or of its transpose. The product of the two is 1.
  const std::vector<double>& mode(bool transposed) const { return transposed ? left_ : right_; }

  /// Applies (I − A / λ)⁻¹, or its transpose, to all but the mode, which is taken away.
  std::vector<double> solve(std::vector<double> values, bool transposed) const;

 private:
  struct Factors;

  std::vector<double> right_;
  std::vector<double> left_;
  double gap_ = 0;
  std::unique_ptr<Factors> factors_;
};

}  // namespace cometune::comet
