// Least absolute deviations, and other quantiles, at an exact vertex.
#pragma once

#include "base/columns.h"
#include "base/runtime.h"

namespace lmkit {

struct LadData {
  const Columns& x;  // Of full rank
  VectorView y;
  const double* weights;  // Null for equal weights
  MatrixView r;           // The triangle of x - shift, with the squares of the weights
  VectorView shift;
};

struct LadSolution {
  Vector coefficients;  // Of x - shift
  Indices rows;         // Those that the fit passes through
  bool found = false;   // False only if the arithmetic has broken down
  bool unique = false;  // False if another fit may be as good
};

// One solution for each quantile, each of which is between 0 and 1.
std::vector<LadSolution> solve_lad(const LadData& data, const VectorView& quantiles,
                                   Runtime& runtime);

}  // namespace lmkit
