#include "gls/power.h"

#include <algorithm>
#include <cmath>

#include "gls/likelihood.h"
#include "linalg/rank.h"
#include "linalg/solve.h"

namespace lmkit {
namespace {

using Array = Eigen::ArrayXd;

struct WeightedFit {
  Array weights;
  Basis basis;
  Array residuals;
};

struct Solution {
  PowerLaw law;
  double likelihood;
};

Array centred(const Array& values) { return values - values.mean(); }

double weighted_mean(const Array& values, const Array& weights) {
  return (values * weights).sum() / weights.sum();
}

// Centred, so that the search does not depend on the unit of the response.
Array log_weights(const PowerLaw& law) { return -2 * law.power * centred(law.sizes); }

Array residuals_of(const Design& rows, const Triangle& triangle, const Basis& basis) {
  Vector multipliers(rows.cols());
  multipliers << -basis.effects, 1;
  back_substitute(basis.r, multipliers.head(basis.rank()));
  Array residuals = Array::Zero(rows.rows());
  Array scratch(rows.rows());
  for (Index j = 0; j < rows.cols(); ++j) {
    const Eigen::Map<const Array> column(rows.read(j, {0, rows.rows()}, scratch.data()),
                                         rows.rows());
    residuals += multipliers[j] * (column - triangle.shift[j]);
  }
  return residuals;
}

// Empty if the weights are so uneven that a column, or the residuals, are lost in rounding.
std::optional<WeightedFit> weighted_fit(const PowerData& data, const PowerLaw& law,
                                        Runtime& runtime) {
  Array weights = log_weights(law).exp();
  if (!(weights > 1e-300 && weights < 1e300).all()) {
    return {};
  }
  const Triangle triangle = fold(data.rows, {weights.data(), data.intercept}, runtime);
  if (!triangle.r.allFinite()) {
    return {};
  }
  // The rank has been decided, so only the shifted columns' arithmetic is in question.
  Basis basis = find_basis({triangle.r, 0 * triangle.shift, triangle.rows}, data.x.cols(), runtime);
  // Nearer to rounding error than this, the error itself can make the search stand still.
  constexpr double kLeastSignal = 1e3;
  const double noise = fold_error(triangle.rows) * basis.sizes.back().norm;
  if (basis.rank() < data.x.cols() || basis.residual_norms[0] <= kLeastSignal * noise) {
    return {};
  }
  basis.shift = triangle.shift.head(basis.rank());
  Array residuals = residuals_of(data.rows, triangle, basis);
  return WeightedFit{std::move(weights), std::move(basis), std::move(residuals)};
}

// A Newton step in the power. At the optimum, `sizes` has the same mean with the squared residuals
// as weights as with their expected values.
double power_step(const PowerData& data, const WeightedFit& fit, const Array& sizes,
                  Runtime& runtime) {
  Array variances = Array::Zero(sizes.size());
  if (data.restricted) {
    row_variances(data.x, fit.basis.r, fit.basis.shift, variances.data(), runtime);
  }
  const double expected = weighted_mean(sizes, 1 - fit.weights * variances);
  const Array shares = fit.weights * (fit.residuals / fit.basis.residual_norms[0]).square();
  const double centre = weighted_mean(sizes, shares);
  const double step = (centre - expected) / (2 * weighted_mean((sizes - centre).square(), shares));
  const double limit = 0.5 / std::sqrt(centred(sizes).square().mean());
  return std::isnan(step) ? 0 : std::clamp(step, -limit, limit);
}

bool is_near(const PowerLaw& a, const PowerLaw& b) {
  return std::abs(a.power - b.power) < 1e-3 && (a.sizes - b.sizes).lpNorm<Eigen::Infinity>() < 1e-3;
}

// Each round refits, and takes one step in the power. Empty if that does not settle, or is on its
// way to the `known` solution.
std::optional<Solution> settle(const PowerData& data, PowerLaw law,
                               const std::optional<Solution>& known, Runtime& runtime) {
  constexpr int kMaxRounds = 500;
  double pace = 1;
  Array last_change = Array::Zero(law.sizes.size());
  for (int round = 0; round < kMaxRounds && !(known && is_near(law, known->law)); ++round) {
    runtime.advance();
    const std::optional<WeightedFit> fit = weighted_fit(data, law, runtime);
    if (!fit) {
      break;
    }
    const Array moves = (data.response.array() - fit->residuals).abs().log() - law.sizes.array();
    if (!moves.allFinite()) {
      break;
    }
    const double step = power_step(data, *fit, law.sizes, runtime);
    const Array change = centred(-2 * (step * law.sizes.array() + law.power * moves));
    const Basis& basis = fit->basis;
    if (change.abs().maxCoeff() < 1e-9 * std::sqrt(basis.condition)) {
      const auto rows = static_cast<double>(moves.size());
      return Solution{law,
                      gls_likelihood({basis.r, basis.residual_norms[0], rows, 0}, data.restricted)};
    }
    // Changes that swing back and forth call for shorter steps.
    const bool swings = (change * last_change).sum() < -last_change.square().sum() / 2;
    pace = swings ? pace / 2 : std::min(1.0, pace * 1.2);
    last_change = change;
    law.power += pace * step;
    law.sizes += pace * moves.matrix();
  }
  return {};
}

// True of fitted values within a factor of e^2 of each other.
bool are_far_from_zero(const VectorView& sizes) { return sizes.maxCoeff() - sizes.minCoeff() < 2; }

// The responses stand in for the fitted values, but for those that are 0.
Vector response_sizes(const PowerData& data, const VectorView& fitted_sizes) {
  const Array sizes = data.response.array().abs().log();
  return sizes.isFinite().select(sizes, fitted_sizes.array());
}

}  // namespace

std::optional<PowerLaw> estimate_power(const PowerData& data, const VectorView& sizes,
                                       Runtime& runtime) {
  std::optional<Solution> best = settle(data, {0, sizes}, {}, runtime);
  if (best && are_far_from_zero(sizes) && are_far_from_zero(best->law.sizes)) {
    return best->law;
  }
  const Vector observed = response_sizes(data, sizes);
  for (const PowerLaw& start : {PowerLaw{2, sizes}, PowerLaw{1, observed}, PowerLaw{2, observed}}) {
    std::optional<Solution> other = settle(data, start, best, runtime);
    if (other && (!best || other->likelihood > best->likelihood)) {
      best = std::move(other);
    }
  }
  return best ? std::optional(best->law) : std::nullopt;
}

}  // namespace lmkit
