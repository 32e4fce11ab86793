#include "ols/fitted_check.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace lmkit {

FittedCheck::FittedCheck(const LinearPredictor& predictor, const double* fitted,
                         const Chunks& chunks)
    : predictor_(predictor),
      fitted_(fitted),
      gaps_(Vector::Zero(chunks.size())),
      spreads_(Vector::Zero(chunks.size())) {}

void FittedCheck::add(Index chunk, RowRange range) {
  using Values = Eigen::Map<const Eigen::ArrayXd>;
  std::array<double, kStreamRows> deviations;
  predictor_.deviations(range, deviations.data());
  const Values expected(fitted_ + range.begin, range.size);
  const double gap =
      (expected - predictor_.level().high - Values(deviations.data(), range.size)).abs().sum();
  // Writing only a new largest keeps the threads off each other's cache line.
  if (!(gap <= gaps_[chunk])) {
    gaps_[chunk] = std::isnan(gap) ? INFINITY : gap;
  }
  if (const double spread = expected.abs().sum(); spread > spreads_[chunk]) {
    spreads_[chunk] = spread;
  }
}

bool FittedCheck::passes(double condition, double size) const {
  const double allowed = 1e-9 + 1e3 * kEpsilon * condition;
  return gaps_.maxCoeff() <= allowed * (spreads_.maxCoeff() + size);
}

}  // namespace lmkit
