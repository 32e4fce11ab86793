// Least squares. Nothing here touches R, so any thread may call it.
#pragma once

#include <optional>
#include <vector>

#include "ols/solution.h"

namespace lmkit {

struct LeastSquares {
  Triangle triangle;  // Of [X Y]
  Basis basis;
  std::vector<Solution> solutions;  // One for each response
};

// Where the results for each row go: a column for each response.
struct RowResults {
  double* residuals;
  double* fitted;
};

// Fits each column of y. Some row must have weight. Empty if a value is not finite.
std::optional<LeastSquares> least_squares(const Design& x, const Design& y,
                                          const FoldOptions& options, RowResults out,
                                          Runtime& runtime);

// From a finite triangle alone, whose last column is the response. Without the rows there are no
// residuals and no refinement.
LeastSquares least_squares(Triangle triangle, bool intercept, Runtime& runtime);

// The same for rows that are invertible combinations of those behind `original`. That cannot change
// the rank, but it can magnify the noise of an aliased column, so the original's rank is kept.
LeastSquares transformed_least_squares(Triangle triangle, const Triangle& original, bool intercept,
                                       Runtime& runtime);

}  // namespace lmkit
