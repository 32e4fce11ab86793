// Least squares: fold the rows, find the rank, solve R b = Q'y, and refine where that gains digits.
#pragma once

#include <vector>

#include "linalg/rank.h"
#include "ols/coefficients.h"

namespace lmkit {

struct Solution {
  Coefficients coefficients;  // Of the kept columns
  Vector effects;             // Q'y for the unshifted response
  double residual_norm = 0;
  // The response is a combination of the columns, but for rounding. The residuals, and the
  // coefficients and effects that are only rounding error, are then exactly zero.
  bool exact = false;
};

struct LeastSquares {
  Basis basis;
  std::vector<Solution> solutions;  // One for each response
};

// The rows [X Y] behind a triangle, and where the results for each row go: a column per response.
struct Rows {
  const Design& data;
  const double* weights;
  double* residuals;
  double* fitted;
};

struct LeastSquaresOptions {
  Index predictors;  // The triangle's other columns are responses
  bool intercept;
  const Rows* rows = nullptr;  // Without them there are no residuals and no refinement
};

// The triangle must be finite and have at least one row.
LeastSquares solve_least_squares(const Triangle& triangle, const LeastSquaresOptions& options,
                                 Runtime& runtime);

}  // namespace lmkit
