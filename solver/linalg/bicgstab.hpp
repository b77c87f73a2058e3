#pragma once

#include <vector>

#include "cometune/solver/linalg/linear_operator.hpp"

namespace cometune::linalg {

/// Solves A x = b for any nonsingular A, or a singular one with b in its range, by BiCGSTAB
/// (van der Vorst, SIAM J. Sci. Stat. Comput. 13, 1992). With a preconditioner P ≈ A⁻¹ it solves
/// A P u = b and returns x = P u. It keeps its work vectors between solves of one size.
class Bicgstab {
 public:
  explicit Bicgstab(Vectors& vectors) : vectors_(vectors) {}

  /// Starts from x = 0, and turns `residual` from b into b − A x. The criterion is asked about
  /// ‖b − A x‖ / ‖b‖. A breakdown also ends the solve.
  void solve(const LinearOperator& matrix, Span residual, Span solution,
             const StoppingCriterion<double>& stop, const LinearOperator& preconditioner = {});

 private:
  Vectors& vectors_;
  std::vector<Vector> work_;
};

}  // namespace cometune::linalg
