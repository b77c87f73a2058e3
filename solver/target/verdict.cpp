#include "cometune/solver/target/verdict.hpp"

#include <cmath>

namespace cometune::target {

Verdict run_until_decided(monte_carlo::Audit& audit, const Claim& claim, const Progress& progress) {
  // An audit that has judged an earlier answer may have counted enough.
  if (!audit.is_mature()) {
    audit.count_more();
  }
  while (true) {
    const double difference = std::fabs(claim.k - audit.k());
    const double sigma = audit.sigma();
    const bool is_noise = difference < 3 * std::hypot(sigma, claim.sigma);
    // Giving up costs new responses, so it takes more than the luck of a short audit.
    constexpr double sure = 3.6;  // Student's t for 99.7% and 16 populations
    const double widest_passing = claim.target - 2 * claim.finest_audit_sigma();
    const Verdict verdict{.bound = std::max(difference + audit.bound(), 2 * claim.sigma),
                          .is_noise = is_noise,
                          .is_hopeless = difference - sure * sigma > widest_passing && !is_noise};
    const bool is_refuted = difference - 3 * sigma > claim.target && difference > 10 * sigma;
    const bool is_decided =
        verdict.bound <= claim.target || verdict.is_hopeless || sigma <= claim.finest_audit_sigma();
    if (is_refuted || (audit.is_mature() && is_decided)) {
      return verdict;
    }
    // The half-width falls as the root of the histories, and must fit beside the difference.
    const double room = std::max(claim.target - difference, 2 * claim.finest_audit_sigma());
    progress(std::pow(room / audit.bound(), 2));
    audit.count_more();
  }
}

}  // namespace cometune::target
