// The penalty and the limits at one lambda, as they bear on one coefficient c at a time.
// The gradient g is z_j . residual.
#pragma once

#include <algorithm>
#include <cmath>

#include "path/accuracy.h"

namespace lmkit {

// Rounding can make the products of dependent columns indefinite, and the objective unbounded.
// This much ridge, which is of the size of that rounding, prevents it.
inline constexpr double kLeastRidge = 2e-14;

// Ridge has no mu at which all is zero, so glmnet starts its grid as if alpha were this.
inline constexpr double kSmallestAlpha = 1e-3;

class Penalty {
 public:
  Penalty(const Problem& problem, const Accuracy& accuracy, double mu)
      : problem_(problem),
        accuracy_(accuracy),
        mu_(mu),
        l1_(problem.alpha * mu),
        l2_((1 - problem.alpha) * mu) {}

  Penalty with_tolerance(double share) const {
    Penalty other = *this;
    other.tolerance_ = share;
    return other;
  }
  Penalty with_least_ridge(double ridge) const {
    Penalty other = *this;
    other.least_ridge_ = ridge;
    return other;
  }

  double mu() const { return mu_; }
  double l1(Index j) const { return l1_ * problem_.l1[j]; }
  double l2(Index j) const { return std::max(l2_ * problem_.l2[j], least_ridge_); }
  double l2_multiplier() const { return l2_; }

  // The best value while the others are held: soft thresholding, then the limits. `squares` is
  // the column's product with itself.
  double minimiser(Index j, double c, double g, double squares = 1) const {
    const double target = squares * c + g;
    const double shrunk = target - std::clamp(target, -l1(j), l1(j));
    return std::clamp(shrunk / (squares + l2(j)), problem_.lower[j], problem_.upper[j]);
  }

  // How steeply the objective falls along c, in the better direction.
  double violation(Index j, double c, double g) const {
    const double slope = g - l2(j) * c;
    const double up = c < problem_.upper[j] ? slope - (c >= 0 ? l1(j) : -l1(j)) : 0;
    const double down = c > problem_.lower[j] ? -slope - (c <= 0 ? l1(j) : -l1(j)) : 0;
    return std::max(up, down);
  }
  // An optimality condition counts as met when it is off by at most this.
  double tolerance(Index j) const { return tolerance_ * accuracy_.sizes()[j]; }

  // The objective is smooth in a free coefficient, from floor() to ceiling().
  bool is_free(Index j, double c) const {
    return c > problem_.lower[j] && c < problem_.upper[j] && (c != 0 || l1(j) == 0);
  }
  double floor(Index j, double c) const { return c > 0 && l1(j) > 0 ? 0 : problem_.lower[j]; }
  double ceiling(Index j, double c) const { return c < 0 && l1(j) > 0 ? 0 : problem_.upper[j]; }
  double free_slope(Index j, double c, double g) const {
    return g - l2(j) * c - std::copysign(l1(j), c);
  }

 private:
  const Problem& problem_;
  const Accuracy& accuracy_;
  double mu_;
  double l1_;
  double l2_;
  double least_ridge_ = kLeastRidge;
  double tolerance_ = kExactTolerance;
};

}  // namespace lmkit
