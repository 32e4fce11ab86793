// What rounding alone leaves of a column that is a combination of others. Every rule that takes a
// remainder for zero measures it against one of these.
#pragma once

#include <vector>

#include "linalg/triangle.h"

namespace lmkit {

struct ColumnSize {
  double norm;
  double shifted_norm;
  double text_error;  // The norm of what was lost if the values were kept as text with 15 digits
  bool whole;         // Whole numbers carry no rounding

  ColumnSize times(double scale) const {
    return {norm * scale, shifted_norm * scale, text_error * scale, whole};
  }
};

using ColumnSizes = std::vector<ColumnSize>;

ColumnSizes column_sizes(const Triangle& triangle);

// A column regressed on some others, all of them shifted.
struct Projection {
  Index column;
  const Indices& on;
  Vector coefficients;  // Of the first columns of `on`
  double left;          // The norm of the residuals

  // sum |c_j| size(x_j), with 1 for the column's own c: the size of the numbers that cancel.
  template <typename Size>
  double cancelled(const Size& size) const {
    double sum = size(column);
    for (Index k = 0; k < coefficients.size(); ++k) {
      sum += std::abs(coefficients[k]) * size(on[k]);
    }
    return sum;
  }
};

// The share of the numbers that cancel that can be left of a predictor. It is generous, because a
// predictor that is kept for its rounding ruins every coefficient.
double rank_tolerance(double rows);

// The norm of the residuals that a response can have and yet be fitted exactly. It is tight,
// because a fit that is wrongly called exact loses its standard errors.
double exact_fit_noise(const Projection& response, const ColumnSizes& sizes, double rows,
                       bool refined);

// The share of the shifted columns' norms that the fold's own arithmetic loses.
double fold_error(double rows);

// Small beside the response is not enough: a response with a large mean can vary in its last
// digits alone. So the fit must also explain all the variation, unless there is none.
inline bool is_exact_fit(double residual, double noise, double variation, double norm) {
  return residual <= noise && (residual <= 1e-3 * variation || variation <= kEpsilon * norm);
}

}  // namespace lmkit
