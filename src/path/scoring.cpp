#include "path/scoring.h"

#include "family/auc.h"

namespace lmkit {

Vector Scoring::row_errors(const Observations& rows, const double* eta) const {
  const Eigen::Map<const Eigen::ArrayXd> y(rows.y, rows.size);
  Eigen::ArrayXd mu = Eigen::Map<const Eigen::ArrayXd>(eta, rows.size);
  Eigen::ArrayXd errors(rows.size);
  if (family != nullptr) {
    family->inverse_link(rows.size, eta, mu.data(), errors.data());
  }
  if (measure == Measure::kDeviance && family != nullptr) {
    if (least_probability > 0) {
      mu = mu.max(least_probability).min(1 - least_probability);
    }
    family->deviances({rows.size, rows.y, nullptr}, mu.data(), errors.data());
  } else if (measure == Measure::kClass) {
    errors = (mu > 0.5).select(1 - y, y);
  } else if (measure == Measure::kAbsolute) {
    errors = (mu - y).abs();
  } else {
    errors = (mu - y).square();
  }
  if (rows.weights != nullptr) {
    const Eigen::Map<const Eigen::ArrayXd> weights(rows.weights, rows.size);
    errors = (weights > 0).select(weights * errors, 0);
  }
  return errors;
}

double Scoring::total(const Observations& rows, const double* eta) const {
  if (measure != Measure::kAuc) {
    return row_errors(rows, eta).sum();
  }
  double weight = 0;
  for (Index i = 0; i < rows.size; ++i) {
    weight += rows.weight(i);
  }
  return weight * area_under_curve(rows, eta);
}

}  // namespace lmkit
