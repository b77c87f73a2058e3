#include "cometune/solver/comet/response/k_grid.hpp"

#include <gtest/gtest.h>

namespace cometune::response {
namespace {

// A mesh with one fission mode multiplies its neutrons by 1 / (k − bare k). Inverting the
// interpolated value gives the k that a solve would find, without noise.
TEST(KGrid, KeepsKWithinFivePcmOverATenthEitherWay) {
  for (const double reference : {0.3, 1.0, 2.6}) {
    for (const double bare_share : {0.05, 0.3, 0.6, 0.8, 0.849}) {
      const double bare_k = bare_share * reference;
      const KGrid grid = make_k_grid(reference, bare_k);
      for (int percent = -10; percent <= 10; ++percent) {
        const double k = reference * (1 + percent / 100.0);
        const std::vector<double> weights = grid.weights(k);
        double multiplication = 0;
        for (int node = 0; node < grid.size(); ++node) {
          multiplication += weights[node] / (grid.nodes[node] - bare_k);
        }
        EXPECT_NEAR((bare_k + 1 / multiplication) / k, 1, 5e-5) << bare_share << " " << percent;
      }
    }
  }
}

}  // namespace
}  // namespace cometune::response
