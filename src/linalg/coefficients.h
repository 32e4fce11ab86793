// Coefficients, and the fitted values that they give.
#pragma once

#include <vector>

#include "base/chunks.h"
#include "kernels/double_double.h"

namespace lmkit {

// In twice the working precision: with a large offset in a predictor, the intercept's last digit
// is worth more than the fitted values' last digit.
using Coefficients = std::vector<DoubleDouble>;

// Adds to b the coefficients `step` of the shifted columns.
void add_shifted(Coefficients& b, const VectorView& step, const VectorView& shift);

// The coefficients of the data as given, from those `b` of the shifted columns and response.
Coefficients unshifted(const VectorView& b, const VectorView& shift, double response_shift);

// X b, computed from the shifted columns.
class LinearPredictor {
 public:
  LinearPredictor(const Columns& x, const Coefficients& b, const VectorView& shift);

  // The fitted value at the shift, from which deviations() are taken.
  DoubleDouble level() const { return level_; }
  // Takes at most kStreamRows rows.
  void deviations(RowRange range, double* out) const;

  void predict(double* out, Runtime& runtime) const;

 private:
  const Columns& x_;
  Vector slopes_;
  Vector shift_;
  DoubleDouble level_;
};

}  // namespace lmkit
