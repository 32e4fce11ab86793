// The likelihood of a linear model with normal errors of a given covariance.
#pragma once

#include <cmath>

#include "base/types.h"

namespace lmkit {

// The least squares fit of the rows after they have been made uncorrelated, with equal variances.
struct WhitenedFit {
  MatrixView r;  // The triangle of the kept columns
  double residual_norm;
  double rows;
  double log_det;  // Of the covariance
};

// With sigma at its best value. `restricted` asks for REML.
inline double gls_likelihood(const WhitenedFit& fit, bool restricted) {
  constexpr double kTwoPi = 6.283185307179586;
  const double n = fit.rows - (restricted ? static_cast<double>(fit.r.cols()) : 0);
  const double restriction = restricted ? fit.r.diagonal().array().abs().log().sum() : 0;
  return -n / 2 * (1 + std::log(kTwoPi / n)) - n * std::log(fit.residual_norm) - fit.log_det / 2 -
         restriction;
}

}  // namespace lmkit
