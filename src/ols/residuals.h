// The second pass over the rows: residuals and fitted values.
#pragma once

#include "linalg/coefficients.h"

namespace lmkit {

// One response on the kept columns, and where its results for each row go.
struct Regression {
  const Design& x;
  Design y;  // One column
  const double* weights;
  double* residuals;
  double* fitted;
};

void write_residuals(const Regression& regression, const Coefficients& b, const VectorView& shift,
                     Runtime& runtime);

}  // namespace lmkit
