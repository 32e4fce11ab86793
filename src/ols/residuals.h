// The second pass over the rows: residuals and fitted values, and refinement of the coefficients.
#pragma once

#include "linalg/rank.h"
#include "ols/coefficients.h"

namespace lmkit {

// One response on the kept columns, and where its results for each row go.
struct Regression {
  const Columns& x;
  const Columns& y;  // One column
  const double* weights;
  double* residuals;
  double* fitted;
};

void write_residuals(const Regression& regression, const Coefficients& b, const VectorView& shift,
                     Runtime& runtime);

// Repeats b += (R'R)^-1 X'W(y - Xb), with the residuals and their products in twice the working
// precision, until b stands still. Writes the residuals, and returns their weighted norm.
double refine(const Regression& regression, const Basis& basis, Coefficients& b, Runtime& runtime);

}  // namespace lmkit
